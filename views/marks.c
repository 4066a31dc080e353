// ccviz marks: a program's marks, summed by name.
#include "analyzer/marks/marks.h"

#include "views/view.h"

static struct ccviz_error *run(const struct question *question, struct result **result)
{
    *result = marks_query(question->model, question->selection);
    return NULL;
}

const struct view marks_view = {
    .name = "marks",
    .title = "Marks",
    .group = "Waits",
    .summary = "each marked span's count and percentiles",
    .details =
        "Sums the spans and moments that the program marked, by name. A span counts where it began, and is "
        "taken whole.",
    .examples = {"ccviz marks trace.dat", "ccviz marks trace.dat --thread 'worker-*' --sort p99"},
    .run = run,
};
