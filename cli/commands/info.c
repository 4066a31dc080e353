// ccviz info: what a trace holds.
#include "analyzer/model/contents.h"
#include "cli/views.h"

static struct ccviz_error *run(struct arguments *arguments)
{
    AUTO_VIEW struct view view = {0};
    TRY(view_open(&view, arguments, NULL));
    AUTO_RESULT struct result *contents = contents_query(view.model, &view.selection);
    return result_show(arguments, contents);
}

const struct command info_command = {
    .name = "info",
    .usage = "[TRACE] [OPTIONS]",
    .summary = "what a trace holds, and what it lacks",
    .details = "Says what a trace holds: its format, machine, span, threads and each kind of event; and what "
               "it lacks.",
    .flags = {reading_flags, result_flags},
    .examples = {"ccviz info trace.dat", "ccviz info perf.data --format json"},
    .most_operands = 1,
    .run = run,
};
