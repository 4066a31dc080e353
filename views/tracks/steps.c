// Counters from events that each set a value until the next: a core's frequency and idle state, and atrace's.
#include "analyzer/events/spans.h"
#include "views/tracks/hovers.h"

enum {
    MOST_NAMED_COUNTERS = 16
};

// Each column's mean over the time in which the value is known; NAN where it is not.
static void mean_by_column(const struct chart_builder *builder, const struct span_lane *steps, double *means)
{
    const struct track_kind *kind = builder->kind;
    AUTO_FREE int64_t *known_ns = allocate(builder->grid.columns, sizeof *known_ns);
    for (size_t i = span_lane_find(steps, builder->range.start_ns);
         i < steps->spans.count && steps->spans.items[i].start_ns < builder->range.end_ns; i++) {
        const struct span *step = &steps->spans.items[i];
        double value = kind->value_of ? kind->value_of(step->value) : (double)step->value;
        each_column_part (part, &builder->grid, step->start_ns, step->end_ns) {
            means[part.column] += value * (double)part.ns;
            known_ns[part.column] += part.ns;
        }
    }
    for (size_t column = 0; column < builder->grid.columns; column++)
        means[column] = known_ns[column] ? means[column] / (double)known_ns[column] : NAN;
}

// Its backdrop is left out where the value is not known. The caller scales it.
static struct track *add_counter(struct chart_builder *builder, track_list *list, const char *name,
                                 const struct span_lane *steps)
{
    const struct track_kind *kind = builder->kind;
    struct track *track = counter_add(builder, list, name);
    double *means = track_add_series(track, builder->chart, kind_color(builder));
    mean_by_column(builder, steps, means);
    for (size_t column = 0; column < builder->chart->columns; column++)
        track->series.items[0].heights[column] = !isnan(means[column]);
    hover_counter(builder, track, means, 2, kind->unit ?: "");
    return track;
}

static void scale(const struct chart_builder *builder, struct track *track, double top)
{
    double *means = track->series.items[1].heights, bottom = 0;
    for (size_t column = 0; column < builder->chart->columns; column++)
        bottom = fmin(bottom, means[column]);
    for (size_t column = 0; column < builder->chart->columns; column++)
        means[column] -= bottom;
    counter_scale(builder->chart, track, top > bottom ? top - bottom : 1);
    track->top =
        string_format("%s%s%s%s", bottom < 0 ? format_scale(bottom).text : "", bottom < 0 ? " to " : "",
                      format_scale(top).text, builder->kind->scale_unit ?: "");
}

// All cores share a scale.
void add_core_steps(struct chart_builder *builder)
{
    const struct span_set *set = event_spans(builder->model, builder->kind->rule);
    double peak = 0;
    array_each (lane, &builder->chart->lanes) {
        const struct span_lane *steps = span_set_lane(set, lane->id);
        if (steps)
            peak = fmax(peak, counter_peak(builder->chart,
                                           add_counter(builder, &lane->parts, builder->kind->name, steps)));
    }
    array_each (lane, &builder->chart->lanes)
        if (span_set_lane(set, lane->id))
            scale(builder, array_last(&lane->parts), peak);
}

struct ranked_counter {
    const struct span_lane *steps;
    size_t changes;
};

static int compare_busiest_first(const void *left, const void *right)
{
    const struct ranked_counter *a = left, *b = right;
    return COMPARE(b->changes, a->changes) ?: COMPARE(a->steps, b->steps);
}

// The counters that change most often in the whole trace, so that zooming keeps them and their order.
void add_named_steps(struct chart_builder *builder)
{
    const struct span_set *set = event_spans(builder->model, builder->kind->rule);
    AUTO_ARRAY ARRAY(struct ranked_counter) ranked = {0};
    array_each (steps, &set->lanes)
        if (steps->spans.count)
            array_push(&ranked, {steps, steps->spans.count});
    array_sort(&ranked, compare_busiest_first);
    for (size_t i = 0; i < MIN(ranked.count, MOST_NAMED_COUNTERS); i++) {
        const struct span_lane *steps = ranked.items[i].steps;
        struct track *track = add_counter(builder, &builder->chart->header,
                                          strings_text(&set->labels, steps->spans.items[0].label), steps);
        track->id = i;
        scale(builder, track, counter_peak(builder->chart, track));
    }
    if (!ranked.count)
        chart_add_note(builder->chart, "The trace has no counters.");
    if (ranked.count > MOST_NAMED_COUNTERS)
        chart_add_note(builder->chart, "Of %zu counters, the %d that change most often are drawn.",
                       ranked.count, MOST_NAMED_COUNTERS);
}
