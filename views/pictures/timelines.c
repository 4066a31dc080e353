// The pictures of the Cores and Threads Views.
#include "views/pictures/timelines.h"

#include "analyzer/profile/hottest.h"
#include "analyzer/threads/threads_view.h"

enum {
    LEGEND_ROWS = 20,
    TOP_FUNCTIONS = 5,
    OTHER_TABLE_ROWS = 10,
    MOST_THREAD_LANES = 64,
    THREADS_TABLE_ROWS = 12,
};

void draw_cores_view(const struct question *question, struct result *legend, struct canvas *canvas)
{
    static const struct column figures[] = {
        {"utilization_percent", "CPU utilization", COLUMN_PERCENT},
        {"totals.cross_core_percent", "cross cores", COLUMN_PERCENT},
        {"totals.total_switches", "context switches", COLUMN_COUNT},
        {"totals.threads", "threads", COLUMN_COUNT},
    };
    struct chart_request chart = picture_chart(question, LANES_OF_CORES);
    double y = draw_view_heading(canvas, PICTURE_MARGIN, question,
                                 (struct heading){"Cores View", NULL, figures, COUNT_OF(figures)}, legend);
    struct table *functions = hottest_functions_table(question->model, question->selection, TOP_FUNCTIONS);
    if (functions) // in the picture only
        result_add_table(legend, functions);
    draw_view_tables(canvas, draw_view_chart(canvas, y, &chart), legend, LEGEND_ROWS, OTHER_TABLE_ROWS);
    result_remove_table(legend, functions);
}

void draw_threads_view(const struct question *question, struct result *threads, struct canvas *canvas)
{
    static const struct column figures[] = {
        {"latency.p99_ns", "p99 wait", COLUMN_DURATION},
        {"latency.median_ns", "median wait", COLUMN_DURATION},
        {"waited_ns", "waiting for a core", COLUMN_DURATION},
        {"run_ns", "running", COLUMN_DURATION},
    };
    const struct table *table = result_table(threads, "threads");
    AUTO_FREE uint32_t *lanes = allocate(table->rows.count, sizeof *lanes);
    for (size_t i = 0; i < table->rows.count; i++)
        lanes[i] = table->rows.items[i].id;
    struct chart_request chart = picture_chart(question, LANES_OF_THREADS);
    chart.threads = lanes;
    chart.thread_count = table->rows.count;
    chart.threads_left_out = table->rows_left_out;
    chart.most_lanes = MOST_THREAD_LANES;

    AUTO_RESULT struct result *parts = result_new();
    for (enum threads_part which = 0; which < THREADS_PARTS; which++) {
        struct table *part = threads_table_part(table, which);
        if (part)
            result_add_table(parts, part);
    }
    double y = draw_view_heading(canvas, PICTURE_MARGIN, question,
                                 (struct heading){"Threads View", NULL, figures, COUNT_OF(figures)}, threads);
    draw_view_tables(canvas, draw_view_chart(canvas, y, &chart), parts, THREADS_TABLE_ROWS,
                     THREADS_TABLE_ROWS);
}

// The chart shows the segments and the parallelism, so their tables are left out.
static void draw_trail(const struct question *question, const struct result *result, struct canvas *canvas,
                       struct heading heading, enum chart_lanes lanes)
{
    struct chart_request chart = picture_chart(question, lanes);
    double y = draw_view_heading(canvas, PICTURE_MARGIN, question, heading, result);
    // The way may cover less than the range: it ends with its thread, and starts with the program.
    struct interval followed = {result_get(result, "range.start_ns").integer,
                                result_get(result, "range.end_ns").integer};
    if (followed.end_ns > followed.start_ns)
        chart.axis = followed;
    if (result->closing)
        y = draw_conclusion(canvas, y, result->closing, canvas->theme->accent) + 14;
    struct result shown = {0};
    array_each (table, &result->tables)
        if (strcmp((*table)->key, "segments") != 0 && strcmp((*table)->key, "parallelism") != 0)
            array_push(&shown.tables, *table);
    draw_view_tables(canvas, draw_view_chart(canvas, y, &chart), &shown, LEGEND_ROWS, OTHER_TABLE_ROWS);
    array_free(&shown.tables);
}

static const struct column trail_figures[] = {
    {"blocked_ns", "blocked", COLUMN_DURATION},
    {"waiting_ns", "waiting for a core", COLUMN_DURATION},
    {"running_ns", "running", COLUMN_DURATION},
};

void draw_why_view(const struct question *question, struct result *why, struct canvas *canvas)
{
    draw_trail(question, why, canvas, (struct heading){"Why", NULL, trail_figures, COUNT_OF(trail_figures)},
               LANES_OF_ACCOUNT);
}

void draw_path_view(const struct question *question, struct result *path, struct canvas *canvas)
{
    draw_trail(question, path, canvas,
               (struct heading){"Critical Path", NULL, trail_figures, COUNT_OF(trail_figures)},
               LANES_OF_PATH);
}
