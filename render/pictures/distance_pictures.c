// The core-to-core matrix and the threads' residency as pictures.
#include "render/pictures/distance_pictures.h"

#include "render/pictures/heat_map.h"
#include "render/pictures/table_picture.h"
#include "render/terminal/print.h"

#include <math.h>

enum {
    CORE_LABEL_WIDTH = 64,
    MATRIX_WIDTH = 660,
    LARGEST_CELL = 76,
    THREAD_LABEL_WIDTH = 260,
    MOST_THREAD_ROWS = 64,
};

static void label_matrix(const struct heat_map *map)
{
    const struct theme *theme = map->canvas->theme;
    struct text_style title = {11, theme->muted_text}, number = {11, theme->text, ANCHOR_END};
    canvas_text(map->canvas, (struct point){PICTURE_MARGIN, map->cell.y - 9}, title, "from \\ to");
    size_t step = exp2(ceil(log2(fmax(1, 13 / map->cell.height))));
    for (size_t i = 0; i < map->rows.count; i += step) {
        AUTO_FREE char *text = string_format("%u", map->rows.items[i]->id);
        canvas_text(map->canvas, (struct point){map->cell.x - 8, map->cell.y + (i + 0.5) * map->cell.height},
                    number, text);
    }
}

static double draw_grid(struct canvas *canvas, double y, const struct trace_facts *facts,
                        const struct table *table, const char *unit, double *right)
{
    AUTO_HEAT_MAP struct heat_map map = heat_map_of(canvas, facts, table);
    map.rows_are_cores = true;
    array_each (core, &map.cores) {
        array_each (row, &table->rows) {
            if (row->id == core->core)
                array_push(&map.rows, row);
            map.most = fmax(map.most, heat_value(&map, row, core));
        }
    }
    double size = fmin(LARGEST_CELL, (double)MATRIX_WIDTH / MAX(map.cores.count, 1));
    size = size >= 4 ? floor(size) : size;
    map.cell = (struct box){PICTURE_MARGIN + CORE_LABEL_WIDTH, y + HEAT_HEADER_HEIGHT, size, size};
    label_matrix(&map);
    *right = map.cell.x + fmax(map.cores.count * size, MATRIX_WIDTH / 2.0) + 40;
    return draw_heat_map(&map, unit);
}

static void draw_grid_and_tables(struct canvas *canvas, double y, const struct trace_facts *facts,
                                 const struct result *matrix, const char *unit)
{
    double bottom = y, x = PICTURE_MARGIN;
    const struct table *grid = result_table(matrix, "matrix");
    if (grid)
        bottom = draw_grid(canvas, y, facts, grid, unit, &x);
    array_each (table, &matrix->tables)
        if (*table != grid)
            y = draw_table(canvas, (struct box){x, y + 16, PICTURE_WIDTH - PICTURE_MARGIN - x}, *table,
                           SIZE_MAX);
    canvas->height = fmax(y, bottom) + PICTURE_MARGIN;
}

void draw_matrix(struct canvas *canvas, double y, const struct trace_facts *facts,
                 const struct result *matrix)
{
    draw_grid_and_tables(canvas, y, facts, matrix, " switches");
}

void draw_calibration(struct canvas *canvas, const struct trace_facts *machine,
                      const struct result *calibration)
{
    struct heading heading = {"Calibration",
                              "The latency of a wake-up from core to core, and what a move costs"};
    draw_grid_and_tables(canvas, draw_heading(canvas, PICTURE_MARGIN, &heading, calibration), machine,
                         calibration, " ns");
}

static void label_threads(const struct heat_map *map)
{
    struct canvas *canvas = map->canvas;
    struct text_style name = {12, canvas->theme->text, .max_width = THREAD_LABEL_WIDTH - 130};
    struct text_style figure = {11, canvas->theme->muted_text, ANCHOR_END};
    double tid_x = map->cell.x - 76, run_x = map->cell.x - 10;
    int run_column = table_find_column(map->table, "run_ns"),
        name_column = table_find_column(map->table, "name");
    canvas_text(canvas, (struct point){tid_x, map->cell.y - 9}, figure, "TID");
    canvas_text(canvas, (struct point){run_x, map->cell.y - 9}, figure, run_column < 0 ? "" : "Running");
    for (size_t i = 0; i < map->rows.count; i++) {
        const struct row *row = map->rows.items[i];
        double y = map->cell.y + (i + 0.5) * map->cell.height;
        if (name_column >= 0)
            canvas_text(canvas, (struct point){PICTURE_MARGIN, y}, name,
                        table_get(map->table, row, name_column).text);
        canvas_text(canvas, (struct point){tid_x, y}, figure, heat_row_text(map, row, "tid").text);
        canvas_text(canvas, (struct point){run_x, y}, figure, heat_row_text(map, row, "run_ns").text);
    }
}

void draw_residency(struct canvas *canvas, double y, const struct trace_facts *facts,
                    const struct result *residency)
{
    const struct table *table = result_table(residency, "residency");
    AUTO_HEAT_MAP struct heat_map map = heat_map_of(canvas, facts, table);
    for (size_t i = 0; i < MIN(table->rows.count, MOST_THREAD_ROWS); i++)
        array_push(&map.rows, &table->rows.items[i]);
    double width =
        fmin(120, (PICTURE_WIDTH - 2.0 * PICTURE_MARGIN - THREAD_LABEL_WIDTH) / MAX(map.cores.count, 1));
    map.most = 100;
    map.cell = (struct box){PICTURE_MARGIN + THREAD_LABEL_WIDTH, y + HEAT_HEADER_HEIGHT,
                            width >= 8 ? floor(width) : width, map.rows.count <= 24 ? 26 : 18};
    label_threads(&map);
    size_t listed = table->rows.count + table->rows_left_out;
    AUTO_FREE char *title =
        map.rows.count == listed
            ? string_copy("% of the thread's running time")
            : string_format("%% of the thread's running time. These are the first %zu of %s threads.",
                            map.rows.count, format_count(listed).text);
    canvas->height = draw_heat_map(&map, title) + PICTURE_MARGIN;
}
