// ccviz cores: the Cores View.
#include "analyzer/legend.h"
#include "cli/views.h"

static struct ccviz_error *run(struct arguments *arguments)
{
    AUTO_VIEW struct view view = {0};
    TRY(view_open(&view, arguments, NULL));
    TRY(model_require_switches(view.model));
    AUTO_RESULT struct result *legend = legend_query(view.model, &view.selection);
    return result_show(arguments, legend);
}

const struct command cores_command = {
    .name = "cores",
    .usage = "[TRACE] [OPTIONS]",
    .summary = "which thread ran on which core, and how often it crossed",
    .flags = {picture_flags, selection_flags, result_flags},
    .examples = {"ccviz cores trace.dat --zoom 2.0-3.5s"},
    .most_operands = 1,
    .run = run,
};
