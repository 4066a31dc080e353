// ccviz cores: the Cores View.
#include "analyzer/cores/distances.h"
#include "analyzer/cores/legend.h"
#include "analyzer/profile/hottest.h"
#include "render/pictures/distance_pictures.h"
#include "views/pictures/timelines.h"

#define GROUPINGS "process|name"

enum {
    UNGROUPED = -1
};

static struct ccviz_error *check(const struct arguments *arguments)
{
    if (flag_given(arguments, "matrix") + flag_given(arguments, "residency") + flag_given(arguments, "by") >
        1)
        return error_usage("--matrix, --residency and --by are different views; give one at a time");
    return flag_choice(arguments, "by", GROUPINGS, &(int){0});
}

// Each thread takes its group's colour, so that the chart and the legend agree.
static struct result *group_legend(const struct question *question, enum grouping grouping)
{
    size_t count = question->model->threads.count;
    AUTO_FREE uint32_t *leaders = allocate(count, sizeof *leaders);
    struct result *legend = groups_query(question->model, question->selection, grouping, leaders);
    for (size_t thread = 0; thread < count; thread++)
        question->palette->colors[thread] = question->palette->colors[leaders[thread]];
    return legend;
}

static struct ccviz_error *run_legend(const struct question *question, struct result **result)
{
    const struct model *model = question->model;
    int grouping = UNGROUPED;
    TRY(tracks_check(question, LANES_OF_CORES));
    TRY(flag_choice(question->arguments, "by", GROUPINGS, &grouping));
    *result =
        grouping == UNGROUPED ? legend_query(model, question->selection) : group_legend(question, grouping);
    struct table *table = (*result)->tables.items[0];
    table->fits_a_page = !flag_given(question->arguments, "columns");
    palette_color_rows(question->palette, table);
    bool by_distance = flag_given(question->arguments, "distance");
    if (by_distance) {
        table_show_columns(table, "distance.");
        table_show_columns(table, "cross_node");
    }
    if (by_distance || model->facts.topology.path)
        warn_of_missing_topology(model, *result, "distances are unknown");
    bool too_wide = question->terminal && by_distance;
    if (grouping == UNGROUPED && !too_wide)
        hottest_add_columns(model, question->selection, table);
    return NULL;
}

static struct ccviz_error *run(const struct question *question, struct result **result)
{
    if (flag_given(question->arguments, "matrix"))
        *result = matrix_query(question->model, question->selection);
    else if (flag_given(question->arguments, "residency"))
        *result = residency_query(question->model, question->selection);
    else
        return run_legend(question, result);
    return NULL;
}

static const char *picture_name(const struct arguments *arguments)
{
    if (flag_given(arguments, "matrix"))
        return "matrix";
    return flag_given(arguments, "residency") ? "residency" : "cores";
}

static void draw(const struct question *question, struct result *result, struct canvas *canvas)
{
    bool is_matrix = flag_given(question->arguments, "matrix");
    if (!is_matrix && !flag_given(question->arguments, "residency")) {
        draw_cores_view(question, result, canvas);
        return;
    }
    struct heading heading = {is_matrix ? "Cross-Core Switches" : "Residency"};
    double y = draw_view_heading(canvas, PICTURE_MARGIN, question, heading, result);
    (is_matrix ? draw_matrix : draw_residency)(canvas, y, &question->model->facts, result);
}

static void leave_out_wide_matrix(const struct question *question, struct result *result)
{
    if (result->tables.count < 2 || core_set_count(&question->model->rows) <= MOST_CORES_FOR_THE_EYE ||
        flag_given(question->arguments, "columns"))
        return;
    result_remove_table(result, result->tables.items[0]);
    result_warn(result,
                "the matrix is too wide to print: see the picture, or give --table matrix or --format csv");
}

static void lay_out(const struct question *question, struct result *result, struct buffer *above)
{
    if (flag_given(question->arguments, "matrix"))
        leave_out_wide_matrix(question, result);
    else if (!flag_given(question->arguments, "residency") && question->terminal->columns)
        print_view_chart(above, question, LANES_OF_CORES);
}

static const struct flag flags[] = {
    {"distance", NULL, "split the cross-core switches by what the cores share"},
    {"by", GROUPINGS, "a row for each process, or each pool such as worker-*"},
    {"matrix", NULL, "instead, the switches from each core to each other"},
    {"residency", NULL, "instead, each thread's share of time on each core"},
    TRACKS_FLAG,
    {0},
};

const struct view cores_view = {
    .name = "cores",
    .title = "Cores",
    .group = "Cores",
    .summary = "which thread ran on which core, and how often it crossed",
    .details = "Draws the Cores View, to cores.svg unless -o says otherwise, and prints its legend.",
    .examples = {"ccviz cores trace.dat --zoom 2.0-3.5s", "ccviz cores --thread 'worker-*' -o workers.png",
                 "ccviz cores --by name --distance", "ccviz cores --matrix --format json"},
    .needs = NEEDS_SWITCHES,
    .flags = {flags},
    .run = run,
    .check = check,
    .draw = draw,
    .picture_name = picture_name,
    .lay_out = lay_out,
};
