// A table's columns for cores as a grid of shaded cells.
#include "render/pictures/heat_map.h"

#include "events/core_labels.h"
#include "render/core_rows.h"
#include "render/terminal/print.h"

#include <math.h>
#include <stdio.h>

enum {
    MOST_SHAPES = 5000, // more cells become an image, which bounds an SVG's size
    MOST_PIXELS_A_SIDE = 2048,
    SCALE_WIDTH = 160,
};

struct heat_map heat_map_of(struct canvas *canvas, const struct trace_facts *facts, const struct table *table)
{
    struct heat_map map = {canvas, facts, table};
    struct core_set cores = {0};
    AUTO_FREE size_t *columns = allocate(MAX_CORES, sizeof *columns);
    for (size_t column = 0; column < table->columns.count; column++) {
        unsigned core = core_of_column(&table->columns.items[column].is);
        if (core != NO_CORE) {
            core_set_add(&cores, core);
            columns[core] = column;
        }
    }
    AUTO_ARRAY core_rows order = core_rows_of(&facts->topology, &cores);
    array_each (row, &order)
        array_push(&map.cores, {row->core, columns[row->core]});
    return map;
}

void heat_map_free(struct heat_map *map)
{
    array_free(&map->cores);
    array_free(&map->rows);
}

double heat_value(const struct heat_map *map, const struct row *row, const struct heat_core *core)
{
    struct cell cell = table_get(map->table, row, core->column);
    return map->rows_are_cores ? (double)cell.integer : cell.real;
}

struct short_text heat_row_text(const struct heat_map *map, const struct row *row, const char *key)
{
    struct short_text text = {""};
    AUTO_BUFFER struct buffer printed = {0};
    int column = table_find_column(map->table, key);
    if (column >= 0)
        print_cell(&printed, &map->table->columns.items[column].is, table_get(map->table, row, column));
    snprintf(text.text, sizeof text.text, "%s", buffer_string(&printed));
    return text;
}

// By the square root, so that rare routes do not vanish beside a busy one.
static rgb heat_color(const struct theme *theme, double share)
{
    double heat = share > 0 ? 0.06 + 0.94 * sqrt(share) : 0;
    rgb hottest = theme->dark ? 0xcfe3ff : 0x12306b;
    return heat < 0.7 ? rgb_mix(theme->panel, theme->accent, heat / 0.7)
                      : rgb_mix(theme->accent, hottest, (heat - 0.7) / 0.3);
}

static rgb cell_color(const struct heat_map *map, const struct row *row, const struct heat_core *core)
{
    if (map->rows_are_cores && row->id == core->core)
        return map->canvas->theme->background;
    return heat_color(map->canvas->theme, map->most > 0 ? heat_value(map, row, core) / map->most : 0);
}

static void draw_cell(const struct heat_map *map, struct box box, const struct row *row,
                      const struct heat_core *core)
{
    rgb color = cell_color(map, row, core);
    struct shape *shape =
        canvas_rect(map->canvas, (struct box){box.x, box.y, box.width - 1, box.height - 1}, color);
    double value = heat_value(map, row, core);
    if (value <= 0)
        return;
    AUTO_BUFFER struct buffer text = {0};
    print_cell(&text, &map->table->columns.items[core->column].is, table_get(map->table, row, core->column));
    if (map->rows_are_cores) {
        shape_tooltip(shape, "core %u to %u (%s): %s", row->id, core->core,
                      distance_names[topology_distance(&map->facts->topology, row->id, core->core)],
                      text.bytes);
    } else {
        shape_tooltip(shape, "%s on core %u: %s", heat_row_text(map, row, "tid").text, core->core,
                      text.bytes);
        buffer_clear(&text);
        buffer_printf(&text, value < 1 ? "<1%%" : value > 99 && value < 100 ? ">99%%" : "%.0f%%", value);
    }
    struct text_style style = {box.width >= 52 ? 12 : 9, rgb_text_on(color), ANCHOR_MIDDLE};
    if (box.width >= 20 && text_width(text.bytes, style) <= box.width - 2)
        canvas_text(map->canvas, (struct point){box.x + (box.width - 1) / 2, box.y + (box.height - 1) / 2},
                    style, text.bytes)
            ->is_label = true;
}

// Where several cells share a pixel, it shows the hottest.
static void draw_image(const struct heat_map *map, struct box grid)
{
    size_t columns = map->cores.count, rows = map->rows.count;
    size_t width = MIN(columns, MOST_PIXELS_A_SIDE), height = MIN(rows, MOST_PIXELS_A_SIDE);
    struct shape *image = canvas_image(map->canvas, grid, width, height);
    for (size_t x = 0; x < width; x++) {
        for (size_t y = 0; y < height; y++) {
            size_t hottest_row = y * rows / height, hottest_column = x * columns / width;
            double most = 0;
            for (size_t column = x * columns / width; column < (x + 1) * columns / width; column++) {
                for (size_t row = y * rows / height; row < (y + 1) * rows / height; row++) {
                    double value = heat_value(map, map->rows.items[row], &map->cores.items[column]);
                    if (value > most) {
                        most = value;
                        hottest_row = row;
                        hottest_column = column;
                    }
                }
            }
            image->pixels[y * width + x] =
                cell_color(map, map->rows.items[hottest_row], &map->cores.items[hottest_column]);
        }
    }
}

static void draw_cells(const struct heat_map *map, struct box grid)
{
    size_t columns = map->cores.count, rows = map->rows.count;
    if (rows * columns > MOST_SHAPES) {
        draw_image(map, grid);
        return;
    }
    for (size_t i = 0; i < rows * columns; i++) {
        size_t row = i / columns, column = i % columns;
        struct box box = {grid.x + column * map->cell.width, grid.y + row * map->cell.height, map->cell.width,
                          map->cell.height};
        draw_cell(map, box, map->rows.items[row], &map->cores.items[column]);
    }
}

// A bar over each run of cores with one label.
static void draw_bands(const struct heat_map *map, double y,
                       struct short_text (*label_of)(const struct trace_facts *, unsigned core))
{
    struct canvas *canvas = map->canvas;
    for (size_t first = 0, end; first < map->cores.count; first = end) {
        struct short_text label = label_of(map->facts, map->cores.items[first].core);
        for (end = first + 1; end < map->cores.count &&
                              strcmp(label_of(map->facts, map->cores.items[end].core).text, label.text) == 0;)
            end++;
        double x = map->cell.x + first * map->cell.width, width = (end - first) * map->cell.width;
        struct text_style style = {10, canvas->theme->muted_text, ANCHOR_MIDDLE};
        if (*label.text && width > 4)
            canvas_rect(canvas, (struct box){x + 1, y + 8, width - 3, 1.5}, canvas->theme->other_threads);
        if (*label.text && text_width(label.text, style) <= width)
            canvas_text(canvas, (struct point){x + width / 2, y}, style, label.text);
    }
}

static struct short_text socket_label(const struct trace_facts *facts, unsigned core)
{
    const struct core_place *place = topology_find(&facts->topology, core);
    struct short_text label = {""};
    if (place && place->socket >= 0)
        snprintf(label.text, sizeof label.text, "socket %d", place->socket);
    return label;
}

static size_t label_step(const struct heat_map *map)
{
    return exp2(ceil(log2(fmax(1, (map->cores.count > 100 ? 28 : 16) / map->cell.width))));
}

static void draw_header(const struct heat_map *map)
{
    bool hybrid = map->cores.count && *core_kind(map->facts, map->cores.items[0].core).text;
    draw_bands(map, map->cell.y - (hybrid ? 46 : 28), socket_label);
    draw_bands(map, map->cell.y - 28, core_kind);
    struct text_style style = {11, map->canvas->theme->text, ANCHOR_MIDDLE};
    for (size_t i = 0; i < map->cores.count; i += label_step(map)) {
        AUTO_FREE char *number = string_format("%u", map->cores.items[i].core);
        canvas_text(map->canvas, (struct point){map->cell.x + (i + 0.5) * map->cell.width, map->cell.y - 9},
                    style, number);
    }
}

static double draw_scale(const struct heat_map *map, double y, const char *title)
{
    struct canvas *canvas = map->canvas;
    struct text_style style = {11, canvas->theme->muted_text};
    double x = map->cell.x + 14;
    canvas_text(canvas, (struct point){map->cell.x, y + 5}, style, "0");
    struct shape *bar = canvas_image(canvas, (struct box){x, y, SCALE_WIDTH, 10}, SCALE_WIDTH, 1);
    for (size_t i = 0; i < SCALE_WIDTH; i++)
        bar->pixels[i] = heat_color(canvas->theme, i / (SCALE_WIDTH - 1.0));
    AUTO_FREE char *label = string_format("%s%s", format_count(map->most).text, title);
    canvas_text(canvas, (struct point){x + SCALE_WIDTH + 6, y + 5}, style, label);
    return y + 10;
}

// An axis that labels only some cores would pass for one in numerical order.
static double explain_order(const struct heat_map *map, double y)
{
    const struct heat_core *cores = map->cores.items;
    if (label_step(map) == 1 || map->cores.count < 4 || cores[1].core < cores[2].core)
        return y;
    AUTO_FREE char *note =
        string_format("Cores that share hardware stand side by side: %u, %u, %u, %u and so on.",
                      cores[0].core, cores[1].core, cores[2].core, cores[3].core);
    canvas_text(map->canvas, (struct point){map->cell.x, y + 15},
                (struct text_style){11, map->canvas->theme->muted_text}, note);
    return y + 20;
}

double draw_heat_map(const struct heat_map *map, const char *scale_title)
{
    struct box grid = {map->cell.x, map->cell.y, map->cores.count * map->cell.width,
                       map->rows.count * map->cell.height};
    draw_header(map);
    draw_cells(map, grid);
    return explain_order(map, draw_scale(map, grid.y + grid.height + 14, scale_title));
}
