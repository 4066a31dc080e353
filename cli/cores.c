// ccviz cores: the Cores View.
#include "analyzer/legend.h"
#include "analyzer/profile/hottest.h"
#include "cli/views.h"
#include "render/cores_picture.h"
#include "render/print_cores.h"

enum {
    TOP_FUNCTIONS = 5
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

static struct ccviz_error *run(struct arguments *arguments)
{
    const char *picture_path;
    AUTO_VIEW struct view view = {0};
    TRY(picture_path_asked(arguments, "cores.svg", &picture_path));
    TRY(view_open(&view, arguments, NULL));
    TRY(model_require_switches(view.model));
    AUTO_PALETTE struct palette palette;
    palette_init(&palette, view.model, picture_theme_asked(arguments));

    AUTO_RESULT struct result *legend = legend_query(view.model, &view.selection);
    palette_color_rows(&palette, legend->tables.items[0]);
    hottest_add_column(view.model, &view.selection, legend->tables.items[0]);
    TRY(result_arrange(arguments, legend));
    if (picture_path)
        TRY(save_picture(&view, &palette, legend, picture_path));
    TRY(print_chart(&view, &palette));
    return result_print(arguments, legend);
}

const struct command cores_command = {
    .name = "cores",
    .usage = "[TRACE] [OPTIONS]",
    .summary = "which thread ran on which core, and how often it crossed",
    .details = "Draws the Cores View, to cores.svg unless -o says otherwise, and prints its legend.",
    .flags = {picture_flags, selection_flags, result_flags},
    .examples = {"ccviz cores trace.dat --zoom 2.0-3.5s", "ccviz cores --thread 'worker-*' -o workers.png",
                 "ccviz cores --format json"},
    .most_operands = 1,
    .run = run,
};
