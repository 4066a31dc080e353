// Tables and results for the eye.
#include "base/text.h"
#include "base/units.h"
#include "render/terminal/print.h"
#include "render/terminal/print_insights.h"

#include <inttypes.h>
#include <math.h>

enum {
    GUTTER = 2,
    NARROWEST_TEXT = 16,
    NARROWEST_LAST_TEXT = 8,
    MOST_HEADING_LINES = 5,
    PAGE_COLUMNS = 100,
    DEEPEST_INDENT = 40,
    WIDEST_ALIGNED = 100, // with no limit, a longer text overflows rather than widen every row
};

static void print_real(struct buffer *out, double value)
{
    if (fabs(value) >= 999.5 && fabs(value) < 1e18)
        buffer_text(out, format_count(llround(value)).text);
    else
        buffer_printf(out, fabs(value) >= 1 || value == 0 ? "%.2f" : "%.3g", value);
}

void print_cell(struct buffer *out, const struct column *column, struct cell cell)
{
    if (!cell.known) {
        buffer_text(out, "–");
        return;
    }
    bool is_real = column->type == COLUMN_PERCENT || column->type == COLUMN_REAL;
    if (column->flags & COLUMN_SIGNED && (is_real ? cell.real > 0 : cell.integer > 0))
        buffer_text(out, "+");
    switch (column->type) {
    case COLUMN_TEXT:
        text_add_printable(out, cell.text);
        break;
    case COLUMN_ID:
        buffer_printf(out, "%" PRId64, cell.integer);
        break;
    case COLUMN_COUNT:
        buffer_text(out, format_count(cell.integer).text);
        break;
    case COLUMN_DURATION:
        if (cell.carries)
            buffer_printf(out, "%.1f s", (double)cell_wide_value(cell) / NS_PER_S);
        else
            buffer_text(out, format_duration(cell.integer).text);
        break;
    case COLUMN_TIME:
        buffer_printf(out, "%.6f s", (double)cell.integer / NS_PER_S);
        break;
    case COLUMN_ADDRESS:
        buffer_printf(out, "0x%" PRIx64, (uint64_t)cell.integer);
        break;
    case COLUMN_BOOL:
        buffer_text(out, cell.integer ? "yes" : "no");
        break;
    case COLUMN_COLOR:
        buffer_text(out, "■");
        break;
    case COLUMN_PERCENT:
        buffer_printf(out, "%.2f%%", cell.real);
        break;
    case COLUMN_REAL:
        print_real(out, cell.real);
        break;
    }
}

struct shown_column {
    size_t index;
    const struct column *is;
    size_t width;
    size_t content_width;
    bool may_overflow;
};

typedef ARRAY(struct shown_column) shown_columns;

static char *cell_string(const struct table *table, const struct row *row, const struct shown_column *column)
{
    struct buffer text = {0};
    if (column->is->flags & COLUMN_TREE)
        buffer_fill(&text, ' ',
                    row->depth <= DEEPEST_INDENT / 2 ? 2 * row->depth
                                                     : DEEPEST_INDENT / 2 + MIN(row->depth, 200));
    print_cell(&text, column->is, table_get(table, row, column->index));
    return buffer_steal(&text);
}

static const char *heading(const struct column *column)
{
    return column->title && column->type != COLUMN_COLOR ? column->title : "";
}

// The part of a heading that fits one line, broken at spaces. *rest moves to the next line's.
static char *heading_line(const char **rest, size_t width)
{
    const char *start = *rest, *end = strchrnul(start, ' ');
    while (*end && (size_t)(strchrnul(end + 1, ' ') - start) <= width)
        end = strchrnul(end + 1, ' ');
    *rest = *end ? end + 1 : end;
    AUTO_FREE char *line = string_copy_part(start, end - start);
    return text_printable(line);
}

static size_t heading_lines(const struct column *column, size_t width, size_t *widest)
{
    size_t lines = 0;
    for (const char *rest = heading(column); *rest; lines++) {
        AUTO_FREE char *line = heading_line(&rest, width);
        *widest = MAX(*widest, text_columns(line));
    }
    return lines;
}

// As narrow as its cells and a heading of at most `most_lines` allow.
static void fit_heading(struct shown_column *column, size_t most_lines)
{
    for (size_t width = column->content_width;; width++) {
        column->width = column->content_width;
        if (heading_lines(column->is, width, &column->width) <= most_lines)
            return;
    }
}

static size_t total_width(const shown_columns *columns)
{
    size_t total = 0;
    array_each (column, columns)
        total += column->width + (total ? GUTTER : 0);
    return total;
}

static void lay_out(const struct table *table, size_t limit, bool color, shown_columns *columns)
{
    for (size_t i = 0; i < table->columns.count; i++) {
        struct shown_column column = {i, &table->columns.items[i].is, .content_width = 1,
                                      .may_overflow = !limit};
        if (column.is->flags & COLUMN_DETAIL || (column.is->type == COLUMN_COLOR && !color))
            continue;
        array_each (row, &table->rows) {
            AUTO_FREE char *text = cell_string(table, row, &column);
            size_t width = text_columns(text);
            column.content_width = MAX(column.content_width, limit ? width : MIN(width, WIDEST_ALIGNED));
        }
        array_push(columns, column);
    }
    for (size_t lines = 1;
         lines <= MOST_HEADING_LINES && (lines == 1 || (limit && total_width(columns) > limit)); lines++)
        array_each (column, columns)
            fit_heading(column, lines);
    while (limit && total_width(columns) > limit) {
        struct shown_column *widest = NULL;
        array_each (column, columns)
            if (column->is->type == COLUMN_TEXT && column->width > (widest ? widest->width : NARROWEST_TEXT))
                widest = column;
        if (!widest)
            break;
        widest->width--;
    }
    struct shown_column *last_text = NULL; // the first names the row, so it keeps its width
    array_each (column, columns)
        if (column->is->type == COLUMN_TEXT && column > columns->items + 1)
            last_text = column;
    while (table->fits_a_page && last_text && total_width(columns) > limit &&
           last_text->width > NARROWEST_LAST_TEXT)
        last_text->width--;
}

static void print_padded(struct buffer *out, const struct shown_column *column, const char *text)
{
    AUTO_FREE char *fitted = text_shorten(text, column->may_overflow ? SIZE_MAX : column->width);
    size_t padding = column->width - MIN(column->width, text_columns(fitted));
    bool left = column->is->type == COLUMN_TEXT || column->is->type == COLUMN_BOOL;
    buffer_fill(out, ' ', left ? 0 : padding);
    buffer_text(out, fitted);
    buffer_fill(out, ' ', GUTTER + (left ? padding : 0));
}

static void end_line(struct buffer *out, bool styled)
{
    while (out->size && out->bytes[out->size - 1] == ' ')
        out->size--;
    buffer_text(out, styled ? "\033[0m\n" : "\n");
}

static void print_headings(struct buffer *out, const shown_columns *columns, bool color)
{
    size_t most = 0, widest = 0;
    array_each (column, columns) {
        size_t lines = heading_lines(column->is, column->width, &widest);
        most = MAX(most, lines);
    }
    for (size_t remaining = most; remaining; remaining--) {
        buffer_text(out, color ? "\033[1m" : "");
        array_each (column, columns) {
            // Headings end on the same line.
            AUTO_FREE char *line = string_copy("");
            const char *rest = heading(column->is);
            for (size_t lines = heading_lines(column->is, column->width, &widest); lines >= remaining;
                 lines--) {
                free(line);
                line = heading_line(&rest, column->width);
            }
            print_padded(out, column, line);
        }
        end_line(out, color);
    }
}

static void print_row(struct buffer *out, const struct table *table, const struct row *row,
                      const shown_columns *columns, bool color)
{
    const char *style = color && row->highlighted ? "\033[1;38;5;202m" : "";
    buffer_text(out, style);
    array_each (column, columns) {
        struct cell cell = table_get(table, row, column->index);
        bool swatch = column->is->type == COLUMN_COLOR && cell.known;
        if (swatch)
            print_color(out, cell.integer, false);
        AUTO_FREE char *text = cell_string(table, row, column);
        print_padded(out, column, text);
        if (swatch)
            buffer_printf(out, "\033[0m%s", style);
    }
    if (row->highlighted && !color)
        buffer_text(out, "◄");
    end_line(out, *style);
}

void print_color(struct buffer *out, uint32_t rgb, bool background)
{
    buffer_printf(out, "\033[%d;2;%u;%u;%um", background ? 48 : 38, rgb >> 16 & 0xff, rgb >> 8 & 0xff,
                  rgb & 0xff);
}

void print_table(struct buffer *out, const struct table *table, const struct terminal *terminal)
{
    if (table->title) {
        buffer_text(out, terminal->color ? "\033[1;4m" : "");
        text_add_printable(out, table->title);
        end_line(out, terminal->color);
    }
    AUTO_ARRAY shown_columns columns = {0};
    lay_out(table, terminal->columns ?: table->fits_a_page ? PAGE_COLUMNS : 0, terminal->color, &columns);
    print_headings(out, &columns, terminal->color);
    array_each (row, &table->rows)
        print_row(out, table, row, &columns, terminal->color);
    if (table->rows_left_out)
        buffer_printf(out, "… and %s more row%s (--top N shows more)\n",
                      format_count(table->rows_left_out).text, plural(table->rows_left_out));
    else if (!table->rows.count)
        buffer_text(out, "(none)\n");
}

static void print_fields(struct buffer *out, const struct table *fields)
{
    size_t width = 0;
    array_each (field, &fields->columns)
        width = MAX(width, text_columns(heading(&field->is)));
    array_each (field, &fields->columns) {
        if (field->is.flags & COLUMN_DETAIL)
            continue;
        text_add_printable(out, field->is.title);
        buffer_fill(out, ' ', width + GUTTER - text_columns(field->is.title));
        print_cell(out, &field->is, field->cells.items[0]);
        end_line(out, false);
    }
}

void print_result(struct buffer *out, const struct result *result, const struct terminal *terminal)
{
    size_t start = out->size;
    print_fields(out, result->fields);
    array_each (table, &result->tables) {
        buffer_text(out, out->size > start ? "\n" : "");
        (strcmp((*table)->key, "insights") == 0 ? print_insights : print_table)(out, *table, terminal);
    }
    if (result->closing) {
        buffer_text(out, out->size > start ? "\n" : "");
        print_wrapped(out, result->closing, 0, terminal->columns ?: PAGE_COLUMNS);
    }
}

void print_wrapped(struct buffer *out, const char *text, size_t indent, size_t columns)
{
    size_t used = indent;
    for (const char *at = text; *at; at += *at != '\0') {
        size_t length = strcspn(at, " \n");
        AUTO_FREE char *raw = string_copy_part(at, length), *word = text_printable(raw);
        bool follows_word = at > text && at[-1] == ' ';
        bool breaks = at > text && (!follows_word || used + 1 + text_columns(word) > columns);
        buffer_text(out, breaks ? "\n" : follows_word ? " " : "");
        buffer_fill(out, ' ', breaks ? indent : 0);
        used = (breaks ? indent : used + follows_word) + text_columns(word);
        buffer_text(out, word);
        at += length;
    }
    buffer_text(out, "\n");
}
