// Below each core: how many threads of any process waited for it.
#include "analyzer/threads/thread_times.h"
#include "base/units.h"
#include "views/tracks/hovers.h"

#include <stdatomic.h>

struct waiting {
    const struct chart_builder *builder;
    _Atomic int64_t *ns; // by lane in sight, then by column
};

static void add_wait(void *context, uint32_t thread, const struct stretch *wait)
{
    const struct waiting *waiting = context;
    const struct chart_builder *builder = waiting->builder;
    const struct chart *chart = builder->chart;
    int64_t end_ns = MIN(wait->end_ns, chart->end_ns);
    for (int64_t at_ns = MAX(wait->start_ns, chart->start_ns); stretch_is_wait(wait) && at_ns < end_ns;) {
        struct queued queued = wait_place(builder->model, thread, wait, at_ns, end_ns);
        size_t lane = queued.core == NO_CORE ? SIZE_MAX : builder->lane_of[queued.core] - chart->first_lane;
        if (lane < chart->lanes.count)
            each_column_part (part, &builder->grid, queued.during.start_ns, queued.during.end_ns)
                atomic_fetch_add_explicit(&waiting->ns[lane * chart->columns + part.column], part.ns,
                                          memory_order_relaxed);
        at_ns = queued.during.end_ns;
    }
}

// An empty queue is not the same as a core that was not recorded.
static void leave_out_unknown(const struct track *lane, struct track *queue)
{
    for (size_t column = 0; column < lane->column_ends.count; column++) {
        struct column_bands bands = track_column(lane, column);
        if (bands.count > 1 || (bands.count && (!bands.items->is_resting || bands.items->kind == BAND_IDLE ||
                                                bands.items->id == OCCUPANT_UNWATCHED)))
            continue;
        queue->series.items[0].heights[column] = 0;
        queue->series.items[1].heights[column] = NAN;
    }
}

void add_run_queues(struct chart_builder *builder)
{
    struct chart *chart = builder->chart;
    size_t threads = builder->model->threads.count;
    AUTO_FREE _Atomic int64_t *ns = allocate(chart->lanes.count, chart->columns * sizeof *ns);
    AUTO_FREE bool *all = allocate(threads, sizeof *all);
    memset(all + FIRST_THREAD, true, threads - FIRST_THREAD);
    struct selection everyone = builder->selection;
    everyone.threads = all;
    states_visit(builder->model, &everyone, add_wait, &(struct waiting){builder, ns});

    double peak = 0;
    for (size_t i = 0; i < chart->lanes.count; i++) {
        struct track *track = counter_add(builder, &chart->lanes.items[i].parts, "run queue");
        double *lengths = track_add_series(track, chart, state_color(builder->theme, STATE_PREEMPTED));
        for (size_t column = 0; column < chart->columns; column++)
            lengths[column] =
                (double)ns[i * chart->columns + column] / (double)grid_column_ns(&builder->grid, column);
        leave_out_unknown(&chart->lanes.items[i], track);
        hover_counter(builder, track, lengths, 2, " waiting");
        peak = fmax(peak, counter_peak(chart, track));
    }
    array_each (lane, &chart->lanes) {
        counter_scale(chart, array_last(&lane->parts), scale_top(peak));
        array_last(&lane->parts)->top = string_copy(format_count((int64_t)scale_top(peak)).text);
    }
    if (!builder->model->has_wakes)
        chart_add_note(chart, "The trace has no wake-ups, so run queues count only preempted threads.");
}
