// Tables and results for programs: CSV and JSON.
#include "base/text.h"
#include "render/terminal/print.h"

#include <cJSON.h>
#include <inttypes.h>

#define QUINTILLION INT64_C(1000000000000000000)

// A large table is mostly integers, and printf would take most of its time.
static void print_integer(struct buffer *out, int64_t integer)
{
    char digits[sizeof "-9223372036854775808"], *end = digits + sizeof digits, *at = end;
    uint64_t rest = integer < 0 ? -(uint64_t)integer : (uint64_t)integer;
    do
        *--at = (char)('0' + rest % 10);
    while (rest /= 10);
    if (integer < 0)
        *--at = '-';
    buffer_add(out, at, end - at);
}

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
        buffer_printf(out, "%.*g", column->flags & COLUMN_ALL_DIGITS ? 15 : 10, cell.real);
        break;
    default:
        if (cell.carries)
            buffer_printf(out, "%" PRId64 "%018" PRId64, (int64_t)(cell_wide_value(cell) / QUINTILLION),
                          (int64_t)(cell_wide_value(cell) % QUINTILLION));
        else
            print_integer(out, cell.integer);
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

static void offer_to(struct drain *drain, struct buffer *out)
{
    enum {
        DRAINED_BYTES = 1 << 20
    };
    if (drain && out->size >= DRAINED_BYTES)
        drain->empty(drain, out);
}

static void print_csv_rows(struct buffer *out, const struct table *table, bool is_first, struct drain *drain)
{
    for (size_t i = 0; is_first && i < table->columns.count; i++) {
        print_csv_text(out, table->columns.items[i].is.key);
        buffer_text(out, i + 1 == table->columns.count ? "\n" : ",");
    }
    array_each (row, &table->rows) {
        array_each (column, &table->columns) {
            struct cell cell = column_cell(column, row);
            if (cell.known && column->is.type == COLUMN_TEXT)
                print_csv_text(out, cell.text);
            else if (cell.known)
                print_plain(out, &column->is, cell);
            buffer_text(out, column == array_last(&table->columns) ? "\n" : ",");
        }
        offer_to(drain, out);
    }
}

void print_csv(struct buffer *out, const struct table *table)
{
    print_csv_rows(out, table, true, NULL);
}

void print_csv_drained(struct buffer *out, const struct table *table, struct drain *drain)
{
    print_csv_rows(out, table, true, drain);
}

void print_csv_batch(struct buffer *out, const struct table *table, bool is_first)
{
    print_csv_rows(out, table, is_first, NULL);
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

static bool is_string(const struct column *column)
{
    return !(column->flags & COLUMN_JSON) &&
           (column->type == COLUMN_TEXT || column->type == COLUMN_ADDRESS || column->type == COLUMN_COLOR);
}

cJSON *json_of_cell(const struct column *column, struct cell cell)
{
    if (!cell.known)
        return made(cJSON_CreateNull());
    AUTO_BUFFER struct buffer text = {0};
    print_plain(&text, column, cell);
    return made((is_string(column) ? cJSON_CreateString : cJSON_CreateRaw)(buffer_string(&text)));
}

static void put_under_key(cJSON *parent, const struct column *column, cJSON *value)
{
    const char *key = column->key;
    for (const char *dot; !(column->flags & COLUMN_FLAT_KEY) && (dot = strchr(key, '.')); key = dot + 1) {
        AUTO_FREE char *group = string_copy_part(key, dot - key);
        parent = cJSON_GetObjectItemCaseSensitive(parent, group) ?: put(parent, group, cJSON_CreateObject());
    }
    put(parent, key, value);
}

static cJSON *json_of_row(const struct table *table, const struct row *row)
{
    cJSON *object = made(cJSON_CreateObject());
    array_each (column, &table->columns)
        put_under_key(object, &column->is, json_of_cell(&column->is, column_cell(column, row)));
    return object;
}

static cJSON *json_of_warnings(const struct result *result)
{
    cJSON *warnings = made(cJSON_CreateArray());
    array_each (warning, &result->warnings)
        cJSON_AddItemToArray(warnings,
                             json_of_cell(&(struct column){.type = COLUMN_TEXT}, cell_text(*warning)));
    return warnings;
}

cJSON *json_of_result(const struct result *result)
{
    cJSON *root = json_of_row(result->fields, result->fields->rows.items);
    array_each (each, &result->tables) {
        const struct table *table = *each;
        cJSON *rows = put(root, table->key, cJSON_CreateArray());
        array_each (row, &table->rows)
            cJSON_AddItemToArray(rows, json_of_row(table, row));
        if (table->rows_left_out) {
            AUTO_FREE char *key = string_format("%s_left_out", table->key);
            put(root, key, cJSON_CreateNumber((double)table->rows_left_out));
        }
    }
    put(root, "warnings", json_of_warnings(result));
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

// Without its newline, and without that many of the brackets that close it.
static void print_json_open(struct buffer *out, cJSON *value, size_t brackets)
{
    print_json_value(out, value);
    out->size -= strlen("\n") + brackets;
}

static void print_json_key(struct buffer *out, const char *key, bool is_first)
{
    buffer_text(out, is_first ? "" : ",");
    print_json_open(out, made(cJSON_CreateString(key)), 0);
    buffer_text(out, ":");
}

// What all rows of a table have in common, as cJSON prints it: the text before each cell, and after the last.
struct row_form {
    struct buffer text;
    ARRAY(struct blank {
        const char *before;
        size_t before_size;
        const struct table_column *column; // NULL for the last
    }) blanks;
};

// cJSON escapes this character in a key, so it can mark the cells' places.
#define BLANK_MARK "\1"

static struct row_form row_form_of(const struct table *table)
{
    struct row_form form = {0};
    cJSON *object = made(cJSON_CreateObject());
    for (size_t i = 0; i < table->columns.count; i++) {
        AUTO_FREE char *mark = string_format(BLANK_MARK "%zu", i);
        put_under_key(object, &table->columns.items[i].is, cJSON_CreateRaw(mark));
    }
    print_json_open(&form.text, object, 0);
    char *at = form.text.bytes, *end = at + form.text.size;
    for (char *mark; (mark = strstr(at, BLANK_MARK));) {
        struct blank blank = {at, mark - at};
        blank.column = &table->columns.items[strtoul(mark + 1, &at, 10)];
        array_push(&form.blanks, blank);
    }
    array_push(&form.blanks, {at, end - at});
    return form;
}

static void row_form_free(struct row_form *form)
{
    buffer_free(&form->text);
    array_free(&form->blanks);
}

static bool needs_no_escape(const char *text)
{
    while (*text >= ' ' && *text <= '~' && *text != '"' && *text != '\\')
        text++;
    return !*text;
}

static void print_json_cell(struct buffer *out, const struct column *column, struct cell cell)
{
    if (!cell.known) {
        buffer_add(out, "null", strlen("null"));
    } else if (!is_string(column) && column->type != COLUMN_TEXT) {
        print_plain(out, column, cell);
    } else if (is_string(column) && column->type == COLUMN_TEXT && needs_no_escape(cell.text)) {
        buffer_u8(out, '"');
        buffer_text(out, cell.text);
        buffer_u8(out, '"');
    } else {
        print_json_open(out, json_of_cell(column, cell), 0);
    }
}

static void print_json_row(struct buffer *out, const struct row_form *form, const struct row *row)
{
    array_each (blank, &form->blanks) {
        buffer_add(out, blank->before, blank->before_size);
        if (blank->column)
            print_json_cell(out, &blank->column->is, column_cell(blank->column, row));
    }
}

// What json_of_result gives, with no cJSON for each row.
void print_json_drained(struct buffer *out, const struct result *result, struct drain *drain)
{
    print_json_open(out, json_of_row(result->fields, result->fields->rows.items), 1);
    bool is_first = !result->fields->columns.count;
    array_each (each, &result->tables) {
        const struct table *table = *each;
        print_json_key(out, table->key, is_first);
        is_first = false;
        buffer_text(out, "[");
        AUTO(row_form_free) struct row_form form = row_form_of(table);
        array_each (row, &table->rows) {
            buffer_text(out, row == table->rows.items ? "" : ",");
            offer_to(drain, out);
            print_json_row(out, &form, row);
        }
        buffer_text(out, "]");
        if (table->rows_left_out) {
            AUTO_FREE char *key = string_format("%s_left_out", table->key);
            print_json_key(out, key, false);
            buffer_printf(out, "%zu", table->rows_left_out);
        }
    }
    print_json_key(out, "warnings", is_first);
    print_json_open(out, json_of_warnings(result), 0);
    buffer_text(out, "}\n");
}

void print_json(struct buffer *out, const struct result *result)
{
    print_json_drained(out, result, NULL);
}

void print_json_batch(struct buffer *out, const struct table *table, bool is_first, const struct result *rest)
{
    if (is_first)
        buffer_printf(out, "{\"%s\":[", table->key);
    AUTO(row_form_free) struct row_form form = row_form_of(table);
    array_each (row, &table->rows) {
        buffer_text(out, is_first && row == table->rows.items ? "" : ",");
        print_json_row(out, &form, row);
        buffer_text(out, "\n");
    }
    if (!rest)
        return;
    AUTO_BUFFER struct buffer object = {0};
    print_json(&object, rest);
    buffer_printf(out, "],%s", object.bytes + strlen("{"));
}
