// ccviz cores: the Cores View.
#include "analyzer/cores/distances.h"
#include "analyzer/cores/legend.h"
#include "analyzer/profile/hottest.h"
#include "cli/views.h"
#include "render/pictures/cores_picture.h"
#include "render/pictures/distance_pictures.h"
#include "render/terminal/print_cores.h"

enum {
    TOP_FUNCTIONS = 5,
    UNGROUPED = -1,
};

static struct ccviz_error *save_picture(const struct view *view, const struct palette *palette,
                                        struct result *legend, const char *path)
{
    AUTO_TABLE struct table *functions =
        hottest_functions_table(view->model, &view->selection, TOP_FUNCTIONS);
    AUTO_CANVAS struct canvas canvas = {palette->theme};
    if (functions) // in the picture only
        result_add_table(legend, functions);
    draw_cores_view(&canvas, view->model, &view->selection, palette, legend);
    legend->tables.count -= functions != NULL;
    return picture_save(&canvas, path);
}

static struct ccviz_error *print_chart(const struct view *view, const struct palette *palette)
{
    struct terminal terminal = console_terminal();
    AUTO_BUFFER struct buffer chart = {0};
    if (view->format == FORMAT_TABLE && terminal.columns)
        print_cores_chart(&chart, view->model, &view->selection, palette, &terminal);
    return console_write(&chart);
}

// Each thread takes its group's colour, so that the chart and the legend agree.
static struct result *group_legend(const struct view *view, enum grouping grouping, struct palette *palette)
{
    AUTO_FREE uint32_t *leaders = allocate(view->model->threads.count, sizeof *leaders);
    struct result *legend = groups_query(view->model, &view->selection, grouping, leaders);
    for (size_t thread = 0; thread < view->model->threads.count; thread++)
        palette->colors[thread] = palette->colors[leaders[thread]];
    return legend;
}

static void show_distances(struct result *legend)
{
    table_show_columns(legend->tables.items[0], "distance.");
    table_show_columns(legend->tables.items[0], "cross_node");
}

static struct ccviz_error *show_legend(const struct arguments *arguments, const struct view *view,
                                       int grouping, const char *picture_path)
{
    AUTO_PALETTE struct palette palette;
    palette_init(&palette, view->model, picture_theme_asked(arguments));
    AUTO_RESULT struct result *legend = grouping == UNGROUPED ? legend_query(view->model, &view->selection)
                                                              : group_legend(view, grouping, &palette);
    palette_color_rows(&palette, legend->tables.items[0]);
    if (flag_given(arguments, "distance"))
        show_distances(legend);
    if (flag_given(arguments, "distance") || view->model->facts.topology.path)
        warn_of_missing_topology(view->model, legend, "distances are unknown");
    bool too_wide = view->format == FORMAT_TABLE && flag_given(arguments, "distance");
    if (grouping == UNGROUPED && !too_wide)
        hottest_add_column(view->model, &view->selection, legend->tables.items[0]);
    TRY(result_arrange(arguments, legend));
    if (picture_path)
        TRY(save_picture(view, &palette, legend, picture_path));
    TRY(print_chart(view, &palette));
    return result_print(arguments, legend);
}

static struct ccviz_error *show_heat_map(const struct arguments *arguments, const struct view *view,
                                         const char *picture_path)
{
    bool is_matrix = flag_given(arguments, "matrix");
    AUTO_RESULT struct result *result =
        (is_matrix ? matrix_query : residency_query)(view->model, &view->selection);
    TRY(result_arrange(arguments, result));
    if (picture_path) {
        AUTO_CANVAS struct canvas canvas = {picture_theme_asked(arguments)};
        (is_matrix ? draw_matrix_view : draw_residency_view)(&canvas, view->model, &view->selection, result);
        TRY(picture_save(&canvas, picture_path));
    }
    if (is_matrix && view->format == FORMAT_TABLE && result->tables.count > 1 &&
        core_set_count(&view->model->rows) > MOST_CORES_FOR_THE_EYE && !flag_given(arguments, "columns")) {
        table_free(result->tables.items[0]);
        memmove(result->tables.items, result->tables.items + 1,
                --result->tables.count * sizeof(struct table *));
        console_note(
            "The matrix is too wide to print: see the picture, or give --table matrix or --format csv");
    }
    return result_print(arguments, result);
}

static const struct flag flags[] = {
    {"distance", NULL, "split the cross-core switches by what the cores share"},
    {"by", "process|name", "a row for each process, or each pool such as worker-*"},
    {"matrix", NULL, "instead, the switches from each core to each other"},
    {"residency", NULL, "instead, each thread's share of time on each core"},
    {0},
};

static struct ccviz_error *run(struct arguments *arguments)
{
    bool matrix = flag_given(arguments, "matrix"), residency = flag_given(arguments, "residency");
    int grouping = UNGROUPED;
    TRY(flag_choice(arguments, "by", "process|name", &grouping));
    if (matrix + residency + (grouping != UNGROUPED) > 1)
        return error_usage("--matrix, --residency and --by are different views; give one at a time");
    const char *picture_path;
    AUTO_VIEW struct view view = {0};
    TRY(picture_path_asked(arguments,
                           matrix      ? "matrix.svg"
                           : residency ? "residency.svg"
                                       : "cores.svg",
                           &picture_path));
    TRY(view_open(&view, arguments, NULL));
    TRY(model_require_switches(view.model));
    return matrix || residency ? show_heat_map(arguments, &view, picture_path)
                               : show_legend(arguments, &view, grouping, picture_path);
}

const struct command cores_command = {
    .name = "cores",
    .usage = "[TRACE] [OPTIONS]",
    .summary = "which thread ran on which core, and how often it crossed",
    .details = "Draws the Cores View, to cores.svg unless -o says otherwise, and prints its legend.",
    .flags = {flags, picture_flags, selection_flags, result_flags},
    .examples = {"ccviz cores trace.dat --zoom 2.0-3.5s", "ccviz cores --thread 'worker-*' -o workers.png",
                 "ccviz cores --by name --distance", "ccviz cores --matrix --format json"},
    .most_operands = 1,
    .run = run,
};
