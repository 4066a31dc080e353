// ccviz summary: the first look at a trace.
#include "analyzer/profile/summary.h"
#include "cli/profiles.h"
#include "render/terminal/print_timeline.h"

enum {
    TOP_FUNCTIONS = 10,
    INTERVALS = 100,
    WIDEST_CHART = 120,
};

// The eye gets the timeline as a chart above all else, and the functions after the hot path.
static struct ccviz_error *lay_out_for_the_eye(struct result *result)
{
    AUTO_TABLE struct table *timeline = result->tables.items[--result->tables.count];
    struct table *hot_path = result_table(result, "hot_path");
    if (hot_path) {
        result->tables.items[1] = result->tables.items[0];
        result->tables.items[0] = hot_path;
    }
    AUTO_BUFFER struct buffer chart = {0};
    struct terminal terminal = console_terminal();
    print_timeline(&chart, timeline, &terminal);
    return console_write(&chart);
}

static struct ccviz_error *run(struct arguments *arguments)
{
    AUTO_PROFILE_VIEW struct profile_view opened = {0};
    TRY(view_open(&opened.view, arguments, NULL));
    bool for_the_eye = opened.view.format == FORMAT_TABLE && !flag_given(arguments, "table");
    size_t columns = CLAMP_TO(console_terminal().columns ?: 80, 40, WIDEST_CHART);
    struct summary_request request = {
        .search = flag_text(arguments, "search"),
        .functions = for_the_eye && !flag_given(arguments, "top") ? TOP_FUNCTIONS : SIZE_MAX,
        .intervals = for_the_eye ? columns - TIMELINE_LABEL_COLUMNS : INTERVALS,
    };
    TRY(tree_shape_asked(&opened, arguments, &request.shape));
    AUTO_RESULT struct result *result = NULL;
    TRY(summary_query(opened.view.model, &opened.view.selection, &request, &result));
    TRY(profile_arrange(&opened, arguments, result));
    if (for_the_eye)
        TRY(lay_out_for_the_eye(result));
    return result_print(arguments, result);
}

static const struct flag flags[] = {SEARCH_FLAG, MY_CODE_FLAGS, {0}};

const struct command summary_command = {
    .name = "summary",
    .usage = "[TRACE] [OPTIONS]",
    .summary = "utilization, hot path, top functions and insights",
    .details =
        "The first look at a trace: its CPU utilization over time, the Hot Path, the Functions Doing Most "
        "Individual Work, and Top Insights. Its tables are functions, hot_path, insights and timeline.",
    .flags = {flags, selection_flags, result_flags},
    .examples = {"ccviz summary trace.dat --zoom 2.0-3.5s",
                 "ccviz summary trace.dat --table timeline --format csv"},
    .most_operands = 1,
    .run = run,
};
