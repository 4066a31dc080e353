// The first look at a trace.
#include "analyzer/profile/summary.h"

#include "analyzer/cores/occupancy.h"
#include "analyzer/insights/insights.h"
#include "analyzer/model/cursors.h"
#include "analyzer/model/lifecycle.h"
#include "analyzer/profile/caveats.h"
#include "analyzer/profile/functions.h"
#include "analyzer/profile/hottest.h"
#include "analyzer/profile/node_table.h"

#include <math.h>

static struct cell count_samples(const struct model *model, const struct selection *selection,
                                 int64_t start_ns, int64_t end_ns)
{
    int64_t count = 0;
    each_row (sample, samples_in(model, (struct interval){start_ns, end_ns}))
        if (selection_has_sample(selection, sample))
            count += sample_weight(model, sample).samples;
    return cell_int_if(model->sample_count, count);
}

struct timeline_row {
    int64_t start_ns, end_ns;
    double utilization;
};

static void put_interval(struct row_writer *out, const struct model *model, const struct selection *selection,
                         const struct timeline_row *interval)
{
    PUT(out, cell_int(interval->start_ns), "start_ns", "Start", COLUMN_TIME, "of the interval");
    PUT(out, cell_int(interval->end_ns), "end_ns", "End", COLUMN_TIME, "of the interval");
    PUT(out, cell_real(100 * interval->utilization), "utilization_percent", "CPU Utilization", COLUMN_PERCENT,
        "running time ÷ (cores × interval)");
    PUT(out, count_samples(model, selection, interval->start_ns, interval->end_ns), "samples", "Samples",
        COLUMN_COUNT, "taken in the interval");
}

static struct table *timeline_table(const struct model *model, const struct selection *selection,
                                    size_t intervals)
{
    struct table *table = table_new("timeline", "Timeline", NULL, 0);
    put_interval(HEADING_OF(table), model, selection, NULL);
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
        put_interval(
            NEW_ROW_OF(table, 0), model, selection,
            &(struct timeline_row){start_ns, end_ns, occupancy.utilization ? occupancy.utilization[i] : NAN});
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
    result_add_table(*result, hot_path_table(&calls));
    hottest_describe(&profile, calls.mine, *result);
    if (!request->search)
        explain_leading_function(&profile, *result);
    return NULL;
}

struct ccviz_error *summary_query(const struct model *model, const struct selection *selection,
                                  const struct summary_request *request, struct result **result)
{
    if (model->sample_count) {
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
