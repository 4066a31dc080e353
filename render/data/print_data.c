// Tables and results for programs: CSV and JSON.
#include "base/text.h"
#include "render/terminal/print.h"

#include <cJSON.h>
#include <inttypes.h>

// Integers go out as text of our own making, since cJSON would pass them through a double.
static void print_plain(struct buffer *out, const struct column *column, struct cell cell)
{
    switch (column->type) {
    case COLUMN_TEXT:
        text_add_valid(out, cell.text);
        break;
    case COLUMN_ADDRESS:
        print_cell(out, column, cell);
        break;
    case COLUMN_BOOL:
        buffer_text(out, cell.integer ? "true" : "false");
        break;
    case COLUMN_COLOR:
        buffer_printf(out, "#%06x", (unsigned)cell.integer & 0xffffff);
        break;
    case COLUMN_PERCENT:
        buffer_printf(out, "%.2f", cell.real);
        break;
    case COLUMN_REAL:
        buffer_printf(out, "%.10g", cell.real);
        break;
    default:
        buffer_printf(out, "%" PRId64, cell.integer);
    }
}

void print_csv_text(struct buffer *out, const char *text)
{
    AUTO_FREE char *printable = text_printable(text);
    char first = printable[strspn(printable, " ")];
    bool formula = first && strchr("=+-@", first);
    bool quoted = formula || strpbrk(printable, ",;\"") || *printable == ' ' || ends_with(printable, " ");
    buffer_text(out, formula ? "\"'" : quoted ? "\"" : "");
    for (const char *at = printable; *at; at++)
        buffer_fill(out, *at, *at == '"' ? 2 : 1);
    buffer_text(out, quoted ? "\"" : "");
}

void print_csv(struct buffer *out, const struct table *table)
{
    print_csv_batch(out, table, true);
}

void print_csv_batch(struct buffer *out, const struct table *table, bool is_first)
{
    for (size_t i = 0; is_first && i < table->columns.count; i++) {
        print_csv_text(out, table->columns.items[i].is.key);
        buffer_text(out, i + 1 == table->columns.count ? "\n" : ",");
    }
    array_each (row, &table->rows) {
        array_each (column, &table->columns) {
            struct cell cell = column->cells.items[row->slot];
            if (cell.known && column->is.type == COLUMN_TEXT)
                print_csv_text(out, cell.text);
            else if (cell.known)
                print_plain(out, &column->is, cell);
            buffer_text(out, column == array_last(&table->columns) ? "\n" : ",");
        }
    }
}

static cJSON *made(cJSON *value)
{
    if (!value)
        out_of_memory();
    return value;
}

static cJSON *put(cJSON *object, const char *key, cJSON *value)
{
    return made(cJSON_AddItemToObject(object, key, value) ? value : NULL);
}

cJSON *json_of_cell(const struct column *column, struct cell cell)
{
    if (!cell.known)
        return made(cJSON_CreateNull());
    AUTO_BUFFER struct buffer text = {0};
    print_plain(&text, column, cell);
    bool is_string =
        column->type == COLUMN_TEXT || column->type == COLUMN_ADDRESS || column->type == COLUMN_COLOR;
    is_string &= !(column->flags & COLUMN_JSON);
    return made((is_string ? cJSON_CreateString : cJSON_CreateRaw)(buffer_string(&text)));
}

static void put_cells(cJSON *object, const struct table *table, const struct row *row)
{
    array_each (column, &table->columns) {
        cJSON *parent = object;
        const char *key = column->is.key;
        for (const char *dot; !(column->is.flags & COLUMN_FLAT_KEY) && (dot = strchr(key, '.'));
             key = dot + 1) {
            AUTO_FREE char *group = string_copy_part(key, dot - key);
            parent =
                cJSON_GetObjectItemCaseSensitive(parent, group) ?: put(parent, group, cJSON_CreateObject());
        }
        put(parent, key, json_of_cell(&column->is, column->cells.items[row->slot]));
    }
}

cJSON *json_of_result(const struct result *result)
{
    cJSON *root = made(cJSON_CreateObject());
    put_cells(root, result->fields, result->fields->rows.items);
    array_each (each, &result->tables) {
        const struct table *table = *each;
        cJSON *rows = put(root, table->key, cJSON_CreateArray());
        array_each (row, &table->rows) {
            cJSON *object = made(cJSON_CreateObject());
            put_cells(object, table, row);
            cJSON_AddItemToArray(rows, object);
        }
        if (table->rows_left_out) {
            AUTO_FREE char *key = string_format("%s_left_out", table->key);
            put(root, key, cJSON_CreateNumber((double)table->rows_left_out));
        }
    }
    cJSON *warnings = put(root, "warnings", cJSON_CreateArray());
    array_each (warning, &result->warnings)
        cJSON_AddItemToArray(warnings,
                             json_of_cell(&(struct column){.type = COLUMN_TEXT}, cell_text(*warning)));
    return root;
}

void print_json_value(struct buffer *out, cJSON *value)
{
    AUTO_FREE char *text = cJSON_PrintUnformatted(value);
    cJSON_Delete(value);
    if (!text)
        out_of_memory();
    // JSON allows DEL and the C1 controls as they are, but a terminal would act on them.
    for (const char *at = text; *at;) {
        const char *start = at;
        while (*at && *at != '\x7f' && *at != '\xc2')
            at++;
        buffer_add(out, start, at - start);
        uint32_t point = *at ? utf8_next(&at) : 0;
        if (point >= 0xa0)
            utf8_add(out, point);
        else if (point)
            buffer_printf(out, "\\u%04x", point);
    }
    buffer_text(out, "\n");
}

void print_json(struct buffer *out, const struct result *result)
{
    print_json_value(out, json_of_result(result));
}

void print_json_batch(struct buffer *out, const struct table *table, bool is_first, const struct result *rest)
{
    if (is_first)
        buffer_printf(out, "{\"%s\":[", table->key);
    array_each (row, &table->rows) {
        cJSON *object = made(cJSON_CreateObject());
        put_cells(object, table, row);
        buffer_text(out, is_first && row == table->rows.items ? "" : ",");
        print_json_value(out, object);
    }
    if (!rest)
        return;
    AUTO_BUFFER struct buffer object = {0};
    print_json(&object, rest);
    buffer_printf(out, "],%s", object.bytes + strlen("{"));
}
