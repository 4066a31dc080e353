// What every chart has: the time axis, utilization and marks. Its lanes come from the files beside this one.
#include "analyzer/model/load.h"
#include "analyzer/profile/summary.h"
#include "base/units.h"
#include "render/pictures/timeline.h"
#include "viewer/server/answers/lanes.h"

#include <math.h>

enum {
    MOST_TICKS = 64,
    COLUMNS_FOR_A_BAR = 8, // of samples, which are too sparse for one each
    MOST_LANE_COLUMNS = 1 << 21,
};

void add_key_entry(cJSON *chart, const char *label, rgb color, bool hatched)
{
    cJSON *entry = json_object(cJSON_GetObjectItem(chart, "key"), NULL);
    json_text(entry, "label", label);
    json_color(entry, "color", color);
    json_bool(entry, "hatched", hatched);
}

static void add_axis(cJSON *chart, const struct scope *scope)
{
    struct interval axis = scope->axis;
    cJSON *range = json_object(chart, "range"), *list = json_array(chart, "ticks");
    json_integer(range, "start", axis.start_ns);
    json_integer(range, "end", axis.end_ns);
    json_integer(chart, "columns", scope->request->columns);
    json_real(chart, "trace_end", scope_column(scope, scope->model->end_ns + 1));
    struct tick ticks[MOST_TICKS];
    size_t count =
        timeline_ticks(axis.start_ns, axis.end_ns, (double)scope->request->columns, ticks, MOST_TICKS);
    for (size_t i = 0; i < count; i++) {
        cJSON *tick = json_object(list, NULL);
        json_real(tick, "at", scope_column(scope, ticks[i].time_ns));
        json_text(tick, "label", ticks[i].label);
    }
}

// At most one starts in each column, however many there are.
static void add_marks(cJSON *marks, const struct scope *scope)
{
    double taken_until = -1;
    array_each (each, &scope->model->marks) {
        if (each->start_ns >= scope->axis.end_ns)
            break;
        double from = scope_column(scope, MAX(each->start_ns, scope->axis.start_ns));
        if (each->end_ns < scope->axis.start_ns || from < taken_until)
            continue;
        taken_until = from + 1;
        cJSON *mark = json_object(marks, NULL);
        json_real(mark, "from", from);
        json_real(mark, "to", scope_column(scope, MIN(each->end_ns, scope->axis.end_ns)));
        json_text(mark, "name", model_text(scope->model, each->name));
    }
}

// One byte a bar: 0 to 255.
static void add_heights(cJSON *overview, const char *key, const double *shares, size_t count)
{
    AUTO_BUFFER struct buffer bytes = {0};
    for (size_t i = 0; i < count; i++)
        buffer_u8(&bytes, isnan(shares[i]) ? 0 : lround(CLAMP_TO(shares[i], 0, 1) * UINT8_MAX));
    json_bytes(overview, key, &bytes);
}

static void add_utilization(cJSON *overview, const struct scope *scope,
                            const struct occupancy *occupancy)
{
    double mean = selection_utilization(scope->model, &scope->selection);
    json_text(overview, "title", "CPU utilization");
    json_format(overview, "figure", isnan(mean) ? "–" : "%.1f%%", 100 * mean);
    json_text(overview, "top", "100%");
    add_heights(overview, "selected", occupancy->utilization, occupancy->columns);
    add_heights(overview, "all", occupancy->busy, occupancy->columns);
    AUTO_FREE double *unknown = allocate(occupancy->columns, sizeof *unknown);
    for (size_t i = 0; i < occupancy->columns; i++)
        unknown[i] = isnan(occupancy->utilization[i]) ? 1 : 0;
    add_heights(overview, "unknown", unknown, occupancy->columns);
}

// A trace with no switches shows when its samples fell instead.
static struct ccviz_error *add_samples(cJSON *overview, const struct scope *scope,
                                       const struct selection *axis)
{
    AUTO_RESULT struct result *summary = NULL;
    size_t bars = MAX(scope->request->columns / COLUMNS_FOR_A_BAR, 1);
    TRY(summary_query(scope->model, axis, &(struct summary_request){.intervals = bars}, &summary));
    const struct table *timeline = result_table(summary, "timeline");
    size_t count = timeline ? timeline->rows.count : 0;
    AUTO_FREE double *shares = allocate(count, sizeof *shares);
    int64_t most = 1;
    for (size_t i = 0; i < count; i++) {
        int64_t samples =
            table_get(timeline, &timeline->rows.items[i], table_find_column(timeline, "samples")).integer;
        shares[i] = (double)samples;
        most = MAX(most, samples);
    }
    for (size_t i = 0; i < count; i++)
        shares[i] /= (double)most;
    json_text(overview, "title", "Samples");
    json_text(overview, "figure", format_count(result_get(summary, "total_samples").integer).text);
    json_text(overview, "top", format_count(most).text);
    add_heights(overview, "selected", shares, count);
    add_heights(overview, "all", NULL, 0);
    add_heights(overview, "unknown", NULL, 0);
    return NULL;
}

struct ccviz_error *answer_chart(const struct scope *scope, cJSON *answer)
{
    const struct request *request = scope->request;
    bool of_cores = strcmp(request->view, "cores") == 0, of_threads = strcmp(request->view, "threads") == 0;
    if (!of_cores && !of_threads && strcmp(request->view, "summary"))
        return error_usage("there is no such chart");
    if (!request->columns || request->count * request->columns > MOST_LANE_COLUMNS)
        return error_usage("a chart has 1 to %d columns in all its lanes", MOST_LANE_COLUMNS);
    if (of_cores || of_threads)
        TRY(model_require_switches(scope->model));

    AUTO_RESULT struct result *about = selection_result(scope->model, &scope->selection);
    json_warnings(answer, about);
    add_axis(answer, scope);
    add_marks(json_array(answer, "marks"), scope);
    json_integer(answer, "first", request->first);
    json_array(answer, "lanes");
    json_array(answer, "hops");
    json_array(answer, "key");
    struct selection axis = scope->selection;
    axis.start_ns = scope->axis.start_ns;
    axis.end_ns = scope->axis.end_ns;
    cJSON *overview = json_object(answer, "overview");
    if (!of_cores && !of_threads)
        json_integer(answer, "total", 0);
    if (!scope->model->switch_count)
        return add_samples(overview, scope, &axis);

    struct core_set lanes = of_cores ? cores_in_sight(scope) : (struct core_set){0};
    AUTO_OCCUPANCY struct occupancy occupancy = {0};
    occupancy_query_lanes(scope->model, &axis, request->columns, &lanes, &occupancy);
    add_utilization(overview, scope, &occupancy);
    if (of_cores)
        add_core_lanes(answer, scope, &occupancy);
    return of_threads ? add_thread_lanes(answer, scope) : NULL;
}
