// When, within the range, a cost arose.
#include "analyzer/cores/occupancy.h"
#include "analyzer/insights/rules.h"

struct interval window_interval(const struct analysis *analysis, size_t first, size_t count)
{
    int64_t start_ns = analysis->selection->start_ns, end_ns = analysis->selection->end_ns;
    return (struct interval){column_start_ns(start_ns, end_ns, WINDOWS, first),
                             column_start_ns(start_ns, end_ns, WINDOWS, first + count)};
}

// The inverse of column_start_ns.
static size_t window_at(const struct selection *selection, int64_t time_ns)
{
    __int128 within_ns = CLAMP_TO(time_ns, selection->start_ns, selection->end_ns - 1) - selection->start_ns;
    return ((within_ns + 1) * WINDOWS - 1) / (selection->end_ns - selection->start_ns);
}

void history_add(struct history *history, const struct analysis *analysis, struct interval during,
                 int64_t cost_ns)
{
    size_t first = window_at(analysis->selection, during.start_ns);
    size_t last = window_at(analysis->selection, MAX(during.start_ns, during.end_ns - 1));
    for (size_t window = first; window <= last; window++)
        history->ns[window] += cost_ns / (int64_t)(last - first + 1);
    history->total_ns = add_capped(history->total_ns, cost_ns);
}

// The run of windows that stands highest above half the mean: all of a steady cost, and just the burst of one
// that is not.
struct interval history_worst(const struct history *history, const struct analysis *analysis)
{
    int64_t floor_ns = history->total_ns / WINDOWS / 2, sum_ns = 0, best_ns = 0;
    struct interval best = window_interval(analysis, 0, WINDOWS);
    for (size_t window = 0, first = 0; window < WINDOWS; window++) {
        if (sum_ns <= 0) {
            sum_ns = 0;
            first = window;
        }
        sum_ns += history->ns[window] - floor_ns;
        if (sum_ns > best_ns) {
            best_ns = sum_ns;
            best = window_interval(analysis, first, window + 1 - first);
        }
    }
    return best;
}
