// The first look at a trace.
#include "analyzer/profile/summary.h"

#include "analyzer/cores/occupancy.h"
#include "analyzer/insights/insights.h"
#include "analyzer/model/load.h"
#include "analyzer/profile/functions.h"
#include "analyzer/profile/node_table.h"

#include <math.h>

static const struct column timeline_columns[] = {
    {"start_ns", "Start", COLUMN_TIME, "of the interval"},
    {"end_ns", "End", COLUMN_TIME, "of the interval"},
    {"utilization_percent", "CPU Utilization", COLUMN_PERCENT, "running time ÷ (cores × interval)"},
    {"samples", "Samples", COLUMN_COUNT, "taken in the interval"},
};

static struct cell count_samples(const struct model *model, const struct selection *selection,
                                 int64_t start_ns, int64_t end_ns)
{
    struct sample_range range = samples_between(model, start_ns, end_ns);
    int64_t count = 0;
    for (size_t i = range.first; i < range.end; i++)
        if (selection_has_sample(selection, &model->samples.items[i]))
            count += sample_weight(model, &model->samples.items[i]).samples;
    return cell_int_if(model->samples.count, count);
}

static struct table *timeline_table(const struct model *model, const struct selection *selection,
                                    size_t intervals)
{
    struct table *table = table_new("timeline", "Timeline", timeline_columns, COUNT_OF(timeline_columns));
    table->never_trimmed = true;
    if (model->facts.sampling.untimed)
        return table;
    intervals = MIN(intervals, (uint64_t)(selection->end_ns - selection->start_ns));
    AUTO_OCCUPANCY struct occupancy occupancy = {0};
    if (model->switch_count && intervals)
        occupancy_query(model, selection, intervals, &occupancy);
    for (size_t i = 0; i < intervals; i++) {
        int64_t start_ns = column_start_ns(selection->start_ns, selection->end_ns, intervals, i);
        int64_t end_ns = column_start_ns(selection->start_ns, selection->end_ns, intervals, i + 1);
        table_add(table, cell_int(start_ns), cell_int(end_ns),
                  cell_real(occupancy.utilization ? 100 * occupancy.utilization[i] : NAN),
                  count_samples(model, selection, start_ns, end_ns));
    }
    return table;
}

static struct ccviz_error *summarize_samples(const struct model *model, const struct selection *selection,
                                             const struct summary_request *request, struct result **result)
{
    AUTO_PROFILE struct profile profile = {0};
    TRY(profile_open(&profile, model, selection, PROFILE_CPU));
    AUTO_CALL_TREE struct call_tree calls = {0};
    call_tree_build(&calls, &profile, &request->shape);
    *result = profile_result(&profile);
    call_tree_describe(&calls, *result);
    result_add_table(*result, top_functions_table(&profile, request->functions, request->search));
    result_add_table(*result, hot_path_table(&calls, TREE_TOP));
    return NULL;
}

struct ccviz_error *summary_query(const struct model *model, const struct selection *selection,
                                  const struct summary_request *request, struct result **result)
{
    if (model->samples.count) {
        TRY(summarize_samples(model, selection, request, result));
    } else {
        TRY(model_require_switches(model));
        *result = selection_result(model, selection);
        result_set(*result, "total_samples", NULL, COLUMN_COUNT, cell_int(0));
        result_warn(*result, "%s has no CPU samples, so no hot path or functions. " HOW_TO_SAMPLE,
                    model->name);
    }
    struct cell utilization =
        cell_real(model->switch_count ? 100 * selection_utilization(model, selection) : NAN);
    result_set(*result, "utilization_percent", utilization.known ? "CPU utilization" : NULL, COLUMN_PERCENT,
               utilization);
    insights_add(*result, model, selection);
    result_add_table(*result, timeline_table(model, selection, request->intervals));
    return NULL;
}
