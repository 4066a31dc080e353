// ccviz threads: each thread's states, its waits for a core, and who caused them.
#include "cli/views.h"
#include "render/pictures/threads_picture.h"

static void split_table(struct result *result)
{
    AUTO_TABLE struct table *whole = result->tables.items[--result->tables.count];
    result_add_table(result, threads_table_half(whole, HALF_OF_STATES));
    result_add_table(result, threads_table_half(whole, HALF_OF_WAITS));
}

static struct ccviz_error *run(struct arguments *arguments)
{
    const char *picture_path;
    AUTO_VIEW struct view view = {0};
    TRY(picture_path_asked(arguments, "threads.svg", &picture_path));
    TRY(view_open(&view, arguments, NULL));
    TRY(model_require_switches(view.model));
    AUTO_RESULT struct result *result = threads_query(view.model, &view.selection);
    TRY(result_arrange(arguments, result));
    if (picture_path) {
        AUTO_CANVAS struct canvas canvas = {.theme = picture_theme_asked(arguments)};
        draw_threads_view(&canvas, view.model, &view.selection, result);
        TRY(picture_save(&canvas, picture_path));
    }
    if (view.format == FORMAT_TABLE && !flag_given(arguments, "columns"))
        split_table(result);
    return result_print(arguments, result);
}

const struct command threads_command = {
    .name = "threads",
    .usage = "[TRACE] [OPTIONS]",
    .summary = "the Threads View: states, waits for a core, wakers",
    .details =
        "Draws a row for each thread, to threads.svg unless -o says otherwise. The table gives its time in "
        "each state, how long it waited for a core, and who woke and preempted it most.",
    .flags = {picture_flags, selection_flags, result_flags},
    .examples = {"ccviz threads trace.dat --thread 'worker-*' --zoom 2.0-3.5s -o threads.png",
                 "ccviz threads trace.dat --sort p99 --top 10 --format json"},
    .most_operands = 1,
    .run = run,
};
