// A table within a picture.
#include "render/pictures/table_picture.h"

#include "base/units.h"
#include "render/terminal/print.h"

#include <math.h>

enum {
    ROW_HEIGHT = 22,
    HEADING_LINE_HEIGHT = 14,
    PADDING = 9, // on each side of a column
    SWATCH = 12,
    INDENT = 12,
    NARROWEST_TEXT = 60,
};

struct placed_column {
    size_t index;
    const struct column *is;
    double x, width;
    char *heading[2];
};

typedef ARRAY(struct placed_column) placed_columns;

static void placed_columns_free(placed_columns *columns)
{
    array_each (column, columns) {
        free(column->heading[0]);
        free(column->heading[1]);
    }
    array_free(columns);
}

static const struct text_style heading_style = {11, .bold = true}, cell_style = {12};

// On two lines of about equal length, where one would be wider than the cells.
static void break_heading(struct placed_column *column)
{
    const char *title = column->is->type == COLUMN_COLOR ? "" : column->is->title ?: "", *best = NULL;
    size_t length = strlen(title);
    for (const char *space = title;
         text_width(title, heading_style) > fmax(column->width, 96) && (space = strchr(space + 1, ' '));)
        if (!best || labs(2 * (space - title) - (long)length) < labs(2 * (best - title) - (long)length))
            best = space;
    column->heading[0] = string_copy_part(title, best ? best - title : 0);
    column->heading[1] = string_copy(best ? best + 1 : title);
    for (int line = 0; line < 2; line++)
        column->width = fmax(column->width, text_width(column->heading[line], heading_style));
}

static char *cell_string(const struct table *table, const struct row *row, const struct placed_column *column)
{
    struct buffer text = {0};
    print_cell(&text, column->is, table_get(table, row, column->index));
    return buffer_steal(&text);
}

static double indent_of(const struct row *row, const struct placed_column *column)
{
    return column->is->flags & COLUMN_TREE ? INDENT * MIN(row->depth, 16) : 0;
}

// Spare room is shared out; a lack of it is taken from the widest texts.
static void fit_columns(placed_columns *columns, struct box place)
{
    double spare = place.width;
    size_t stretchable = 0;
    array_each (column, columns) {
        spare -= column->width + 2 * PADDING;
        stretchable += column->is->type != COLUMN_COLOR;
    }
    while (spare < 0) {
        struct placed_column *widest = NULL;
        array_each (column, columns)
            if (column->is->type == COLUMN_TEXT && column->width > (widest ? widest->width : NARROWEST_TEXT))
                widest = column;
        if (!widest)
            break;
        double cut = fmin(fmax(widest->width / 10, 1), -spare);
        widest->width -= cut;
        spare += cut;
    }
    double x = place.x + PADDING;
    array_each (column, columns) {
        bool is_swatch = column->is->type == COLUMN_COLOR;
        column->x = x;
        column->width += is_swatch || !stretchable ? 0 : fmax(spare, 0) / stretchable;
        x += column->width + (is_swatch ? PADDING : 2 * PADDING);
        if (x - 2 * PADDING > place.x + place.width + 1) { // what cannot fit is left to the printed table
            column->width = 0;
        }
    }
}

static void place_columns(const struct table *table, size_t rows, struct box place, placed_columns *columns)
{
    for (size_t i = 0; i < table->columns.count; i++) {
        struct placed_column column = {i, &table->columns.items[i].is, .width = SWATCH};
        if (column.is->flags & COLUMN_DETAIL)
            continue;
        for (size_t row = 0; row < rows && column.is->type != COLUMN_COLOR; row++) {
            AUTO_FREE char *text = cell_string(table, &table->rows.items[row], &column);
            column.width = fmax(column.width,
                                indent_of(&table->rows.items[row], &column) + text_width(text, cell_style));
        }
        break_heading(&column);
        array_push(columns, column);
    }
    fit_columns(columns, place);
}

static void draw_in_column(struct canvas *canvas, const struct placed_column *column, struct point offset,
                           struct text_style style, const char *text)
{
    bool left = column->is->type == COLUMN_TEXT || column->is->type == COLUMN_BOOL;
    style.anchor = left ? ANCHOR_START : ANCHOR_END;
    style.max_width = fmax(column->width - offset.x, 1);
    if (!*text || column->width <= 0)
        return;
    struct shape *shape = canvas_text(
        canvas, (struct point){column->x + (left ? offset.x : column->width), offset.y}, style, text);
    if (strcmp(shape->text, text) != 0)
        shape_tooltip(shape, "%.1000s", text);
}

static double draw_headings(struct canvas *canvas, struct box place, const placed_columns *columns)
{
    struct text_style style = heading_style;
    style.color = canvas->theme->muted_text;
    bool two_lines = false;
    array_each (column, columns)
        two_lines |= *column->heading[0] != '\0';
    double y = place.y + (two_lines ? 1.5 : 0.5) * HEADING_LINE_HEIGHT;
    array_each (column, columns) {
        draw_in_column(canvas, column, (struct point){0, y - HEADING_LINE_HEIGHT}, style, column->heading[0]);
        draw_in_column(canvas, column, (struct point){0, y}, style, column->heading[1]);
    }
    canvas_rect(canvas, (struct box){place.x, y + 12, place.width, 1}, canvas->theme->grid);
    return y + 13;
}

static void draw_row(struct canvas *canvas, double y, const struct table *table, const struct row *row,
                     const placed_columns *columns)
{
    struct text_style style = cell_style;
    style.color = row->highlighted ? canvas->theme->accent : canvas->theme->text;
    array_each (column, columns) {
        struct cell cell = table_get(table, row, column->index);
        if (column->is->type != COLUMN_COLOR) {
            AUTO_FREE char *text = cell_string(table, row, column);
            draw_in_column(canvas, column, (struct point){indent_of(row, column), y + ROW_HEIGHT / 2.0},
                           style, text);
        } else if (cell.known) {
            canvas_rect(canvas, (struct box){column->x, y + (ROW_HEIGHT - SWATCH) / 2.0, SWATCH, SWATCH},
                        cell.integer)
                ->radius = 3;
        }
    }
}

double draw_table(struct canvas *canvas, struct box place, const struct table *table, size_t most_rows)
{
    const struct theme *theme = canvas->theme;
    if (table->title) {
        canvas_text(canvas, (struct point){place.x, place.y + 8},
                    (struct text_style){14, theme->text, .bold = true, .max_width = place.width},
                    table->title);
        place.y += 26;
    }
    size_t rows = MIN(table->rows.count, most_rows),
           left_out = table->rows.count - rows + table->rows_left_out;
    AUTO(placed_columns_free) placed_columns columns = {0};
    place_columns(table, rows, place, &columns);
    double y = draw_headings(canvas, place, &columns);
    for (size_t row = 0; row < rows; row++, y += ROW_HEIGHT) {
        if (row % 2)
            canvas_rect(canvas, (struct box){place.x, y, place.width, ROW_HEIGHT}, theme->panel);
        draw_row(canvas, y, table, &table->rows.items[row], &columns);
    }
    if (rows && !left_out)
        return y;
    AUTO_FREE char *rest = left_out ? string_format("… and %s more", format_count(left_out).text)
                                    : string_copy("None in this range");
    canvas_text(canvas, (struct point){place.x + PADDING, y + ROW_HEIGHT / 2.0},
                (struct text_style){12, theme->muted_text}, rest);
    return y + ROW_HEIGHT;
}
