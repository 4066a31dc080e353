// What the builders of tracks share.
#include "views/tracks/kinds.h"

#include <math.h>
#include <stdio.h>

const struct occupancy *chart_occupancy(struct chart_builder *builder)
{
    if (!builder->occupancy.columns)
        occupancy_query_lanes(builder->model, &builder->selection, builder->chart->columns,
                              &builder->cores_in_sight, builder->request->overview, &builder->occupancy);
    return &builder->occupancy;
}

rgb kind_color(const struct chart_builder *builder)
{
    return builder->kind->color ?: builder->theme->accent;
}

struct track *counter_add(const struct chart_builder *builder, track_list *list, const char *name)
{
    const struct chart *chart = builder->chart;
    struct track *track = track_add(list, builder->kind->name, TRACK_COUNTER, name);
    double *backdrop = track_add_series(track, chart, builder->theme->panel);
    for (size_t column = 0; column < chart->columns; column++)
        backdrop[column] = chart_time_of(chart, column) < chart->trace_end_ns;
    return track;
}

double counter_peak(const struct chart *chart, const struct track *track)
{
    double peak = 0;
    for (size_t i = 1; i < track->series.count; i++)
        for (size_t column = 0; column < chart->columns; column++)
            peak = fmax(peak, track->series.items[i].heights[column]);
    return peak;
}

void counter_scale(const struct chart *chart, struct track *track, double top)
{
    for (size_t i = 1; i < track->series.count; i++)
        for (size_t column = 0; column < chart->columns; column++)
            track->series.items[i].heights[column] /= top;
}

struct short_text format_scale(double value)
{
    static const char *const prefixes[] = {"", "k", "M", "G", "T", "P", "E"};
    size_t prefix = 0;
    for (; fabs(value) >= 999.5 && prefix + 1 < COUNT_OF(prefixes); prefix++)
        value /= 1000;
    struct short_text text;
    snprintf(text.text, sizeof text.text, "%.3g%s", value, prefixes[prefix]);
    return text;
}

double scale_top(double peak)
{
    double power = exp2(ceil(log2(fmax(peak - 1e-9, 1))));
    return power >= 4 && peak <= 0.75 * power ? 0.75 * power : power;
}

void track_add_gaps(const struct chart_builder *builder, struct track *track, unsigned core)
{
    array_each (gap, &builder->model->gaps)
        if ((core == NO_CORE || gap->core == core) && gap->end_ns >= builder->range.start_ns &&
            gap->start_ns < builder->range.end_ns)
            track_add_gap(track, chart_columns_of(builder->chart, gap->start_ns, gap->end_ns));
}
