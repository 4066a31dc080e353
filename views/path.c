// ccviz path: the critical path.
#include "analyzer/waits/queries.h"
#include "render/terminal/print_timeline.h"
#include "views/brief.h"
#include "views/pictures/timelines.h"

enum {
    BRIEF_ROWS = 8,
    INTERVALS = 100,
    WIDEST_CHART = 120,
};

static struct ccviz_error *run(const struct question *question, struct result **result)
{
    TRY(tracks_check(question, LANES_OF_PATH));
    if (!wants_brief(question))
        return path_query(question->model, question->selection,
                          (struct segment_limits){MOST_LISTED_SEGMENTS, question->most_rows}, INTERVALS,
                          result);
    size_t columns = CLAMP_TO(question->terminal->columns ?: 80, 40, WIDEST_CHART);
    return path_query(question->model, question->selection, (struct segment_limits){0},
                      columns - TIMELINE_LABEL_COLUMNS, result);
}

static void lay_out(const struct question *question, struct result *result, struct buffer *above)
{
    if (!wants_brief(question))
        return;
    struct table *parallelism = result_table(result, "parallelism");
    print_timeline(above, parallelism, question->terminal);
    result_remove_table(result, parallelism);
    make_brief(question, result, BRIEF_ROWS);
}

static const struct flag flags[] = {TRACKS_FLAG, {0}};

const struct view path_view = {
    .name = "path",
    .title = "Path",
    .group = "Waits",
    .summary = "the critical path: what limits wall time",
    .details =
        "Goes back from the range's end, moving to the waker at the end of each block. It starts from "
        "--thread, a mark's thread, or the thread that ran last. Its tables are causes, functions, segments "
        "and parallelism; `calltree --on-path` and `flame --on-path` show its samples.",
    .examples = {"ccviz path trace.dat", "ccviz path trace.dat --zoom mark:frame#3 --table functions"},
    .needs = NEEDS_SWITCHES,
    .flags = {flags},
    .run = run,
    .draw = draw_path_view,
    .lay_out = lay_out,
};
