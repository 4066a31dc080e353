// ccviz info: what a trace holds.
#include "analyzer/model/contents.h"
#include "views/view.h"

static struct ccviz_error *run(const struct question *question, struct result **result)
{
    *result = contents_query(question->model, question->selection);
    return NULL;
}

const struct view info_view = {
    .name = "info",
    .title = "Trace",
    .group = "Overview",
    .summary = "what a trace holds, and what it lacks",
    .details = "Says what a trace holds: its format, machine, span, threads and each kind of event; and what "
               "it lacks.",
    .examples = {"ccviz info trace.dat", "ccviz info perf.data --format json"},
    .needs = NEEDS_WHOLE_TRACE,
    .run = run,
};
