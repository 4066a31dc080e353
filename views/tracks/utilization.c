// How busy the cores were, and for a trace with no switches, when its samples fell.
#include "analyzer/profile/summary.h"
#include "base/units.h"
#include "views/tracks/hovers.h"

#include <math.h>

enum {
    COLUMNS_FOR_A_BAR = 8 // of samples, which are too sparse for one each
};

static rgb area_color(const struct theme *theme)
{
    return rgb_mix(theme->accent, theme->background, 0.25);
}

void add_utilization(struct chart_builder *builder)
{
    const struct occupancy *occupancy = chart_occupancy(builder);
    struct chart *chart = builder->chart;
    struct track *track = counter_add(builder, &chart->header, "CPU utilization");
    double mean = selection_utilization(builder->model, builder->request->selection);
    track->figure = isnan(mean) ? string_copy("–") : string_format("%.1f%%", 100 * mean);
    track->top = string_copy("100%");
    double *busy = track_add_series(track, chart, builder->theme->other_threads);
    double *selected = track_add_series(track, chart, area_color(builder->theme));
    for (size_t column = 0; column < chart->columns; column++) {
        track->series.items[0].heights[column] = !isnan(occupancy->utilization[column]);
        busy[column] = 100 * occupancy->busy[column];
        selected[column] = 100 * occupancy->utilization[column];
    }
    hover_counter(builder, track, selected, 1, "%");
    counter_scale(chart, track, 100);
}

void add_samples(struct chart_builder *builder)
{
    struct chart *chart = builder->chart;
    AUTO_RESULT struct result *summary = NULL;
    struct summary_request request = {.intervals = MAX(chart->columns / COLUMNS_FOR_A_BAR, 1)};
    AUTO_ERROR struct ccviz_error *error =
        summary_query(builder->model, &builder->selection, &request, &summary);
    const struct table *bars = error ? NULL : result_table(summary, "timeline");
    if (!bars || !bars->rows.count)
        return;
    int samples = table_find_column(bars, "samples");
    int64_t most = 1;
    array_each (row, &bars->rows)
        most = MAX(most, table_get(bars, row, samples).integer);
    struct track *track = counter_add(builder, &chart->header, "Samples");
    track->figure = string_copy(format_count(result_get(summary, "total_samples").integer).text);
    track->top = string_copy(format_count(most).text);
    double *heights = track_add_series(track, chart, area_color(builder->theme));
    for (size_t column = 0; column < chart->columns; column++) {
        const struct row *bar = &bars->rows.items[column * bars->rows.count / chart->columns];
        heights[column] = (double)table_get(bars, bar, samples).integer / (double)most;
    }
}
