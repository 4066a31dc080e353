// A lane for each thread: its states. And above the lanes, how many threads were runnable.
#include "analyzer/threads/threads_view.h"
#include "base/parallel.h"
#include "base/units.h"
#include "views/tracks/hovers.h"

#include <math.h>

// From the bottom of a column up, so that waiting lies next to running.
static const unsigned stacking[SHOWN_STATES] = {
    STATE_RUNNING,         STATE_PREEMPTED, STATE_WOKEN,   STATE_ELSEWHERE,
    STATE_UNINTERRUPTIBLE, STATE_STOPPED,   STATE_UNKNOWN, STATE_SLEEPING,
};

// The warm colours are the waits for a core. The set stays distinct without red-green vision.
rgb state_color(const struct theme *theme, unsigned state)
{
    static const rgb colors[SHOWN_STATES][2] = {
        [STATE_RUNNING] = {0x3b78d8, 0x4f8df0},         [STATE_PREEMPTED] = {0xdd4a3c, 0xf0614f},
        [STATE_WOKEN] = {0xf5b32e, 0xf7bf4a},           [STATE_SLEEPING] = {0xe9edf2, 0x232a36},
        [STATE_UNINTERRUPTIBLE] = {0x1fa08a, 0x35c2a8}, [STATE_STOPPED] = {0x3d4452, 0xc9d0db},
        [STATE_UNKNOWN] = {0xc5b5d8, 0x574a7a},         [STATE_ELSEWHERE] = {0xa9b3c1, 0x566173},
    };
    return colors[state][theme->dark];
}

static double column_ns(const struct chart *chart, size_t column)
{
    return (double)MAX(chart_time_of(chart, column + 1) - chart_time_of(chart, column), 1);
}

static void describe_stretch(const struct chart_builder *builder, const struct track *track, uint32_t state,
                             int64_t time_ns, struct buffer *tooltip)
{
    const struct model *model = builder->model;
    struct stretch stretch, last = {0};
    for (struct state_walk walk = state_walk(model, track->id, time_ns, time_ns + 1);
         state_next(&walk, &stretch);)
        last = stretch;
    tooltip_thread(tooltip, NULL, model, track->id);
    tooltip_line(tooltip, state_names[state].title, "%s from %s",
                 format_duration(last.end_ns - last.start_ns).text, format_seconds(last.start_ns).text);
    bool preempted = last.state == STATE_PREEMPTED;
    struct cell cause = cause_describe(model, last.cause, !preempted).name;
    if (last.state == STATE_RUNNING)
        tooltip_line(tooltip, NULL, "on core %u", last.core);
    else if (cause.known)
        tooltip_line(tooltip, NULL, "%s by %s", preempted ? "preempted" : "woken", cause.text);
}

static void describe_share(const struct chart_builder *builder, const struct track *track, uint32_t state,
                           double share, struct buffer *tooltip)
{
    if (!tooltip->size)
        tooltip_thread(tooltip, NULL, builder->model, track->id);
    tooltip_line(tooltip, state_names[state].title, "%.1f%%", 100 * share);
}

struct lanes_job {
    const struct chart_builder *builder;
    const struct state_column *columns;
};

static void fill_lane(void *context, size_t index)
{
    const struct lanes_job *job = context;
    const struct chart *chart = job->builder->chart;
    struct track *track = &chart->lanes.items[index];
    const struct state_column *columns = job->columns + index * chart->columns;
    for (size_t column = 0; column < chart->columns; column++) {
        double whole_ns = column_ns(chart, column);
        for (const unsigned *state = stacking; state < stacking + COUNT_OF(stacking); state++)
            if (columns[column].ns[*state])
                array_push(&track->bands,
                           {*state, state_color(job->builder->theme, *state),
                            (float)((double)columns[column].ns[*state] / whole_ns),
                            *state == STATE_UNKNOWN ? BAND_HATCHED : BAND_PLAIN,
                            .is_resting = *state == STATE_SLEEPING || *state == STATE_UNKNOWN});
        track_end_column(track);
    }
    hover_bands(job->builder, track, (struct band_describer){describe_stretch, describe_share});
}

static void add_state_key(const struct chart_builder *builder, unsigned state)
{
    chart_add_key(builder->chart, state_names[state].title, state_color(builder->theme, state),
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

void add_thread_lanes(struct chart_builder *builder, const uint32_t *threads, size_t count)
{
    const struct chart_request *request = builder->request;
    struct chart *chart = builder->chart;
    size_t known = builder->model->threads.count, first = MIN(request->first_lane, count);
    chart->lane_count = count;
    builder->lane_of = memset(allocate(known, sizeof(uint32_t)), 0xff, known * sizeof(uint32_t));
    for (size_t i = 0; i < count; i++) {
        builder->lane_of[threads[i]] = i;
        if (i >= first && i - first < request->most_lanes)
            start_lane(builder, threads[i]);
    }
    if (!chart->lanes.count)
        return;
    AUTO_FREE struct state_column *columns = state_columns_query(
        builder->model, &builder->selection, threads + first, chart->lanes.count, chart->columns);
    parallel_for(chart->lanes.count, fill_lane, &(struct lanes_job){builder, columns});
    bool seen[COUNT_OF(stacking)] = {0};
    array_each (lane, &chart->lanes)
        array_each (band, &lane->bands)
            seen[band->id] = true;
    for (const unsigned *state = stacking; state < stacking + COUNT_OF(stacking); state++)
        if (seen[*state])
            add_state_key(builder, *state);
}

// Of all the selected threads, whether or not they have a lane.
void add_runnable(struct chart_builder *builder)
{
    static const unsigned back_to_front[] = {STATE_WOKEN, STATE_PREEMPTED, STATE_RUNNING};
    struct chart *chart = builder->chart;
    AUTO_FREE struct state_column *totals =
        state_totals_query(builder->model, &builder->selection, chart->columns);
    struct track *track = counter_add(builder, &chart->header, "Runnable threads");
    for (size_t i = 0; i < COUNT_OF(back_to_front); i++) {
        double *heights = track_add_series(track, chart, state_color(builder->theme, back_to_front[i]));
        int64_t own_ns = 0;
        for (size_t column = 0; column < chart->columns; column++) {
            own_ns += totals[column].ns[back_to_front[i]];
            for (size_t below = i; below < COUNT_OF(back_to_front); below++)
                heights[column] += (double)totals[column].ns[back_to_front[below]] / column_ns(chart, column);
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
