// ccviz locks: the locks that threads blocked on.
#include "analyzer/waits/queries.h"
#include "views/brief.h"

enum {
    BRIEF_ROWS = 10
};

static struct ccviz_error *run(const struct question *question, struct result **result)
{
    *result = locks_query(question->model, question->selection, question->most_rows);
    return NULL;
}

static void lay_out(const struct question *question, struct result *result, struct buffer *above)
{
    (void)above;
    make_brief(question, result, BRIEF_ROWS);
}

const struct view locks_view = {
    .name = "locks",
    .title = "Locks",
    .group = "Waits",
    .summary = "contended locks: who waited, and who released",
    .details =
        "Lists the locks that threads blocked on, by the time waited. Condition variables and barriers are "
        "left out. `record --why` gives names and releasers. Its tables are locks, waiters and releasers.",
    .examples = {"ccviz locks trace.dat", "ccviz locks trace.dat --table waiters --format csv"},
    .needs = NEEDS_SWITCHES,
    .run = run,
    .lay_out = lay_out,
};
