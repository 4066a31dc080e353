// The selected threads' moves from core to core.
#include "analyzer/cores/hops.h"

#include "analyzer/model/cursors.h"
#include "analyzer/model/tally.h"

enum {
    LARGE_TRACE_SWITCHES = 1 << 21,
    MOST_HOPS_A_COLUMN = 4, // in a large trace, more are not worth reading all of the range for
};

static bool has_more_stays(const struct model *model, uint32_t thread, struct interval range, size_t most)
{
    size_t count = 0;
    each_row (stay, thread_stays(model, thread, range))
        if (stay->slice.end_ns < range.end_ns && ++count > most)
            return true;
    return false;
}

// Where there are more stays than columns, only the first hop in each column is kept.
static void add_hops(const struct model *model, const struct selection *selection, uint32_t thread,
                     size_t columns, struct hops *hops)
{
    struct interval range = {selection->start_ns, selection->end_ns};
    int64_t column_ns = has_more_stays(model, thread, range, columns)
                            ? (range.end_ns - range.start_ns) / (int64_t)columns
                            : 0;
    int64_t next_column_ns = 0;
    struct stay_cursor stays = thread_stays(model, thread, (struct interval){range.start_ns, INT64_MAX});
    struct slice left = {.core = NO_CORE, .next_core = NO_CORE};
    for (const struct stay *stay; left.end_ns < range.end_ns && (stay = row_next(&stays));) {
        const struct slice *next = &stay->slice;
        // Where next_core is not the next stay's, a gap or a pause lies between.
        bool hopped = left.core != next->core && left.next_core == next->core &&
                      core_set_has(&selection->cores, left.core) &&
                      core_set_has(&selection->cores, next->core);
        if (hopped && left.end_ns < next_column_ns) {
            hops->thinned = true;
            stays = thread_stays(model, thread, (struct interval){next_column_ns, INT64_MAX});
            left.next_core = NO_CORE;
            continue;
        }
        if (hopped) {
            array_push(&hops->all, {thread, left.core, next->core, left.end_ns, next->start_ns});
            next_column_ns = left.end_ns + column_ns;
        }
        left = *next;
    }
}

void hops_query(const struct model *model, const struct selection *selection, size_t columns, bool is_hurried,
                struct hops *hops)
{
    *hops = (struct hops){0};
    size_t selected = 0;
    for (uint32_t thread = FIRST_THREAD; thread < model->threads.count; thread++)
        selected += selection->threads[thread];
    if (!selection->by_thread || selected > MOST_THREADS_WITH_HOPS)
        return;
    AUTO_FREE struct tally *tallies = tally_threads(model, selection);
    int64_t switches = 0;
    for (uint32_t thread = FIRST_THREAD; thread < model->threads.count; thread++)
        switches += tallies[thread].switches;
    for (uint32_t thread = FIRST_THREAD; thread < model->threads.count; thread++) {
        size_t count = selection->threads[thread] ? tally_cross_core(&tallies[thread]) : 0;
        if ((count > MOST_HOPS_A_COLUMN * columns && model->switch_count > LARGE_TRACE_SWITCHES) ||
            (count && is_hurried && switches > LARGE_TRACE_SWITCHES))
            hops->thinned = true;
        else if (count)
            add_hops(model, selection, thread, columns, hops);
    }
}

void hops_free(struct hops *hops)
{
    array_free(&hops->all);
}
