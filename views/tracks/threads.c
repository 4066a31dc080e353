// A lane for each thread: its states. And above the lanes, how many threads were runnable.
#include "analyzer/threads/detailed_states.h"
#include "analyzer/threads/threads_view.h"
#include "analyzer/waits/sites.h"
#include "base/parallel.h"
#include "base/units.h"
#include "views/tracks/hovers.h"

#include <math.h>

enum {
    NARROWEST_LABEL = 80 // columns
};

#define FOR(reason) (STATE_FOR_REASON + REASON_##reason)

// From the bottom of a column up, so that waiting lies next to running.
static const unsigned stacking[DETAILED_STATES] = {
    STATE_RUNNING, STATE_THROTTLED, STATE_PREEMPTED,
    STATE_WOKEN,   STATE_ELSEWHERE, FOR(LOCK),
    FOR(MEMORY),   FOR(DISK),       STATE_UNINTERRUPTIBLE,
    STATE_STOPPED, FOR(NETWORK),    FOR(PIPE),
    FOR(CHILD),    FOR(POLL),       FOR(TIMER),
    STATE_UNKNOWN, STATE_SLEEPING,
};

// The warm colours are the waits for a core, and stay distinct from running without red-green vision. Blocks
// are paler, and palest where an idle thread may be in them.
rgb state_color(const struct theme *theme, unsigned state)
{
    static const rgb colors[DETAILED_STATES][2] = {
        [STATE_RUNNING] = {0x3b78d8, 0x4f8df0},
        [STATE_PREEMPTED] = {0xdd4a3c, 0xf0614f},
        [STATE_WOKEN] = {0xf5b32e, 0xf7bf4a},
        [STATE_SLEEPING] = {0xe9edf2, 0x232a36},
        [STATE_UNINTERRUPTIBLE] = {0x1fa08a, 0x35c2a8},
        [STATE_STOPPED] = {0x3d4452, 0xc9d0db},
        [STATE_UNKNOWN] = {0xc5b5d8, 0x574a7a},
        [STATE_ELSEWHERE] = {0xa9b3c1, 0x566173},
        [STATE_THROTTLED] = {0x7d1528, 0xffa3ad},
        [FOR(LOCK)] = {0xd4a3e3, 0x8a4fa3},
        [FOR(DISK)] = {0x7fd3c1, 0x23806f},
        [FOR(NETWORK)] = {0xa9d98a, 0x4f7d33},
        [FOR(POLL)] = {0xdcecd3, 0x283a2c},
        [FOR(PIPE)] = {0xdcc39c, 0x7a6038},
        [FOR(TIMER)] = {0xc9e4f4, 0x203c52},
        [FOR(MEMORY)] = {0xf5a9bd, 0xa14a66},
        [FOR(CHILD)] = {0xdcd7cc, 0x45423b},
    };
    return colors[state][theme->dark];
}

static bool is_resting(unsigned state)
{
    return state == STATE_SLEEPING || state == STATE_UNKNOWN || state >= STATE_FOR_REASON;
}

static void describe_stretch(const struct chart_builder *builder, const struct track *track, uint32_t state,
                             int64_t time_ns, struct buffer *tooltip)
{
    const struct model *model = builder->model;
    struct stretch stretch;
    struct state_part part;
    tooltip_thread(tooltip, NULL, model, track->id);
    if (!state_part_at(&builder->stack_kinds, model, &builder->selection, track->id, time_ns, &stretch,
                       &part))
        return;
    tooltip_line(tooltip, detailed_state_title(state), "%s from %s",
                 format_duration(part.during.end_ns - part.during.start_ns).text,
                 format_seconds(part.during.start_ns).text);
    bool preempted = stretch.state == STATE_PREEMPTED;
    struct cell cause = cause_describe(model, stretch.cause, !preempted).name;
    if (stretch.state == STATE_RUNNING)
        tooltip_line(tooltip, NULL, "on core %u", stretch.core);
    else if (cause.known && state != STATE_THROTTLED)
        tooltip_line(tooltip, NULL, "%s by %s", preempted ? "preempted" : "woken", cause.text);
}

static void describe_share(const struct chart_builder *builder, const struct track *track, uint32_t state,
                           double share, struct buffer *tooltip)
{
    if (!tooltip->size)
        tooltip_thread(tooltip, NULL, builder->model, track->id);
    tooltip_line(tooltip, detailed_state_title(state), "%.1f%%", 100 * share);
}

struct lanes_job {
    const struct chart_builder *builder;
    const struct detailed_column *columns;
};

static void fill_lane(void *context, size_t index)
{
    const struct lanes_job *job = context;
    const struct chart *chart = job->builder->chart;
    struct track *track = &chart->lanes.items[index];
    const struct detailed_column *columns = job->columns + index * chart->columns;
    for (size_t column = 0; column < chart->columns; column++) {
        double whole_ns = (double)grid_column_ns(&job->builder->state_columns.grid, column);
        for (const unsigned *state = stacking; state < stacking + COUNT_OF(stacking); state++)
            if (columns[column].ns[*state])
                array_push(&track->bands, {*state, state_color(job->builder->theme, *state),
                                           (float)((double)columns[column].ns[*state] / whole_ns),
                                           *state == STATE_UNKNOWN ? BAND_HATCHED : BAND_PLAIN,
                                           .is_resting = is_resting(*state)});
        track_end_column(track);
    }
    hover_bands(job->builder, track, (struct band_describer){describe_stretch, describe_share});
}

// A long block is named by its reason and its place in the user's code: "Lock in lookup".
static void label_blocks(const struct chart_builder *builder, const struct wait_lookup *lookup,
                         struct track *lane)
{
    track_each_run (run, lane) {
        const struct band *band = track_column(lane, run.from).items;
        struct stretch block;
        struct state_part part;
        if (!band || run.to - run.from < NARROWEST_LABEL || band->id < STATE_THROTTLED ||
            !state_part_at(NULL, builder->model, &builder->selection, lane->id,
                           chart_time_of(builder->chart, (run.from + run.to) / 2), &block, &part))
            continue;
        uint32_t stack = stretch_is_block(&block) ? block_stack(builder->model, lane->id, &block) : NO_STACK;
        struct cell function = site_function(builder->model, stack_site(lookup, stack));
        array_push(&lane->labels,
                   {run.from, run.to, band->id, rgb_mix(rgb_text_on(band->color), band->color, 0.2),
                    string_format("%s%s%s", detailed_state_title(band->id), function.known ? " in " : "",
                                  function.known ? function.text : "")});
    }
}

static void add_state_key(const struct chart_builder *builder, unsigned state)
{
    chart_add_key(builder->chart, detailed_state_title(state), state_color(builder->theme, state),
                  state == STATE_UNKNOWN);
}

static void start_lane(const struct chart_builder *builder, uint32_t thread)
{
    struct track *track =
        track_add(&builder->chart->lanes, "threads", TRACK_BANDS, thread_name(builder->model, thread));
    track->id = thread;
    track->figure = string_format("%d", builder->model->threads.items[thread].tid);
    track->has_color = true;
    track->color = builder->request->palette->colors[thread];
}

void add_thread_lanes(struct chart_builder *builder, const thread_list *threads)
{
    const struct chart_request *request = builder->request;
    struct chart *chart = builder->chart;
    size_t known = builder->model->threads.count;
    builder->lane_of = memset(allocate(known, sizeof(uint32_t)), 0xff, known * sizeof(uint32_t));
    array_each (thread, threads) {
        if (builder->lane_of[*thread] != NO_LANE)
            continue;
        size_t lane = builder->lane_of[*thread] = chart->lane_count++;
        array_push(&chart->lane_ids, *thread);
        if (lane >= request->first_lane && lane - request->first_lane < request->most_lanes)
            start_lane(builder, *thread);
    }
    if (!chart->lanes.count)
        return;
    AUTO_FREE struct detailed_column *columns = detailed_columns_query(
        builder->is_detailed ? &builder->stack_kinds : NULL, builder->model, &builder->selection,
        chart->lane_ids.items + request->first_lane, chart->lanes.count, &builder->state_columns);
    parallel_for(chart->lanes.count, fill_lane, &(struct lanes_job){builder, columns});
    if (builder->is_detailed) {
        AUTO_WAIT_LOOKUP struct wait_lookup lookup = wait_lookup_new(builder->model);
        array_each (lane, &chart->lanes)
            label_blocks(builder, &lookup, lane);
    }
    bool seen[COUNT_OF(stacking)] = {0};
    array_each (lane, &chart->lanes)
        array_each (band, &lane->bands)
            seen[band->id] = true;
    for (const unsigned *state = stacking; state < stacking + COUNT_OF(stacking); state++)
        if (seen[*state])
            add_state_key(builder, *state);
}

// The first call makes it.
static const struct runnable_times *chart_runnable(struct chart_builder *builder)
{
    if (!builder->runnable.totals)
        builder->runnable = runnable_query(builder->is_detailed ? &builder->stack_kinds : NULL,
                                           builder->model, &builder->selection, &builder->state_columns);
    return &builder->runnable;
}

void rank_threads(struct chart_builder *builder, thread_list *threads)
{
    const int64_t *runnable_ns = chart_runnable(builder)->threads_ns;
    AUTO_FREE struct tally *tallies = NULL; // a slice may have no length
    AUTO_ARRAY ARRAY(struct ranked_thread) order = {0};
    for (uint32_t thread = FIRST_THREAD; thread < builder->model->threads.count; thread++) {
        if (!builder->selection.threads[thread])
            continue;
        if (!runnable_ns[thread] && !tallies)
            tallies = tally_threads(builder->model, builder->request->selection);
        if (runnable_ns[thread] || tally_ran(&tallies[thread]))
            array_push(&order, {runnable_ns[thread], thread});
    }
    array_sort(&order, compare_by_runnable_time);
    array_each (ranked, &order)
        array_push(threads, ranked->thread);
}

// Of all the selected threads, whether or not they have a lane.
void add_runnable(struct chart_builder *builder)
{
    static const unsigned back_to_front[] = {STATE_WOKEN, STATE_PREEMPTED, STATE_THROTTLED, STATE_RUNNING};
    struct chart *chart = builder->chart;
    const struct detailed_column *totals = chart_runnable(builder)->totals;
    struct track *track = counter_add(builder, &chart->header, "Runnable threads");
    for (size_t i = 0; i < COUNT_OF(back_to_front); i++) {
        double *heights = track_add_series(track, chart, state_color(builder->theme, back_to_front[i]));
        int64_t own_ns = 0;
        for (size_t column = 0; column < chart->columns; column++) {
            own_ns += totals[column].ns[back_to_front[i]];
            for (size_t below = i; below < COUNT_OF(back_to_front); below++)
                heights[column] += (double)totals[column].ns[back_to_front[below]] /
                                   (double)grid_column_ns(&builder->state_columns.grid, column);
        }
        if (own_ns)
            add_state_key(builder, back_to_front[i]);
    }
    hover_counter(builder, track, track->series.items[1].heights, 2, "");
    double top = scale_top(counter_peak(chart, track)), cores = core_set_count(&builder->selection.cores);
    counter_scale(chart, track, top);
    track->top = string_copy(format_count((int64_t)top).text);
    if (cores < top) {
        track->level = cores / top;
        track->level_name = string_format("%.0f core%s", cores, plural((uint64_t)cores));
    }
    track_add_gaps(builder, track, NO_CORE);
}
