// ccviz why: one thread's time, followed through those that it waited for.
#include "analyzer/waits/queries.h"
#include "views/brief.h"
#include "views/pictures/timelines.h"

enum {
    BRIEF_ROWS = 6,
    LEAST_RUNNING_PERCENT = 20, // below which the functions that ran are beside the point
};

static struct ccviz_error *run(const struct question *question, struct result **result)
{
    TRY(tracks_check(question, LANES_OF_ACCOUNT));
    struct segment_limits listed = {wants_brief(question) ? 0 : MOST_LISTED_SEGMENTS, question->most_rows};
    return why_query(question->model, question->selection, listed, result);
}

static void lay_out(const struct question *question, struct result *result, struct buffer *above)
{
    (void)above;
    double running_percent = 100.0 * (double)result_get(result, "running_ns").integer /
                             (double)result_get(result, "time_ns").integer;
    if (wants_brief(question) && running_percent < LEAST_RUNNING_PERCENT)
        result_remove_table(result, result_table(result, "functions"));
    make_brief(question, result, BRIEF_ROWS);
}

static const struct flag flags[] = {TRACKS_FLAG, {0}};

const struct view why_view = {
    .name = "why",
    .title = "Why",
    .group = "Waits",
    .summary = "follow a thread's waits to their cause",
    .details =
        "Accounts for one thread's time. While it is blocked, the time goes to the thread that woke it, "
        "and so on down the chain. Name the thread with --thread, or zoom to a mark's span. Its tables are "
        "chain, causes, functions and segments.",
    .examples = {"ccviz why trace.dat --zoom 'mark:request#slowest'",
                 "ccviz why trace.dat --thread worker-0 --zoom 1.2-1.6s --table segments"},
    .needs = NEEDS_SWITCHES,
    .flags = {flags},
    .run = run,
    .draw = draw_why_view,
    .lay_out = lay_out,
};
