// ccviz summary: the first look at a trace.
#include "analyzer/profile/summary.h"

#include "render/terminal/print_timeline.h"
#include "views/profiles.h"

enum {
    TOP_FUNCTIONS = 10,
    INTERVALS = 100,
    WIDEST_CHART = 120,
};

static bool prints_chart(const struct question *question)
{
    return question->terminal && !flag_given(question->arguments, "table");
}

static struct ccviz_error *run(const struct question *question, struct result **result)
{
    struct summary_request request = {
        .search = flag_text(question->arguments, "search"),
        .functions = SIZE_MAX,
        .intervals = INTERVALS,
    };
    if (prints_chart(question)) {
        request.intervals =
            CLAMP_TO(question->terminal->columns ?: 80, 40, WIDEST_CHART) - TIMELINE_LABEL_COLUMNS;
        if (!flag_given(question->arguments, "top"))
            request.functions = TOP_FUNCTIONS;
    }
    AUTO_ASKED_PROFILE struct asked_profile asked = {0};
    TRY(tree_shape_asked(&asked, question, &request.shape));
    return summary_query(question->model, question->selection, &request, result);
}

// The timeline as a chart above all else, and the functions after the hot path.
static void lay_out(const struct question *question, struct result *result, struct buffer *above)
{
    if (!prints_chart(question))
        return;
    struct table *timeline = result_table(result, "timeline"), *hot_path = result_table(result, "hot_path");
    print_timeline(above, timeline, question->terminal);
    result_remove_table(result, timeline);
    if (hot_path)
        result_lead_with(result, hot_path);
}

static const struct flag flags[] = {SEARCH_FLAG, MY_CODE_FLAGS, {0}};

const struct view summary_view = {
    .name = "summary",
    .title = "Summary",
    .group = "Overview",
    .summary = "utilization, hot path, top functions and insights",
    .details =
        "The first look at a trace: its CPU utilization over time, the Hot Path, the Functions Doing Most "
        "Individual Work, and Top Insights. Its tables are functions, hot_path, insights and timeline.",
    .examples = {"ccviz summary trace.dat --zoom 2.0-3.5s",
                 "ccviz summary trace.dat --table timeline --format csv"},
    .flags = {flags},
    .run = run,
    .lay_out = lay_out,
    .order_meant = cost_order_meant,
};
