// The library's results, and their tables.
#include "api/c_locale.h"
#include "api/objects.h"
#include "render/terminal/print.h"

void ccviz_result_free(struct ccviz_result *result)
{
    result_free(inner_result(result));
}

bool ccviz_result_is_complete(const struct ccviz_result *result)
{
    return result_get(inner_result(result), "complete").integer;
}

const char *ccviz_result_warning(const struct ccviz_result *result, size_t index)
{
    const struct result *inner = inner_result(result);
    return index < inner->warnings.count ? inner->warnings.items[index] : NULL;
}

const struct ccviz_table *ccviz_result_table(const struct ccviz_result *result, const char *key)
{
    return public_table(result_table(inner_result(result), key));
}

const struct ccviz_table *ccviz_result_fields(const struct ccviz_result *result)
{
    return public_table(inner_result(result)->fields);
}

char *ccviz_result_json(const struct ccviz_result *result)
{
    USE_C_LOCALE;
    struct buffer json = {0};
    print_json(&json, inner_result(result));
    return buffer_steal(&json);
}

size_t ccviz_table_row_count(const struct ccviz_table *table)
{
    return inner_table(table)->rows.count;
}

const char *ccviz_table_key(const struct ccviz_table *table, size_t index)
{
    const struct table *inner = inner_table(table);
    return index < inner->columns.count ? inner->columns.items[index].is.key : NULL;
}

struct place {
    const struct column *column; // NULL, and the cell null, where there is no such place
    struct cell cell;
};

// By the exact key: table_find_column also takes titles, which may change.
static struct place find_place(const struct ccviz_table *table, size_t row, const char *key)
{
    const struct table *inner = inner_table(table);
    for (size_t i = 0; row < inner->rows.count && i < inner->columns.count; i++)
        if (strcmp(inner->columns.items[i].is.key, key) == 0)
            return (struct place){&inner->columns.items[i].is, table_get(inner, &inner->rows.items[row], i)};
    return (struct place){0};
}

static bool is_real(const struct column *column)
{
    return column->type == COLUMN_PERCENT || column->type == COLUMN_REAL;
}

bool ccviz_table_integer(const struct ccviz_table *table, size_t row, const char *key, int64_t *value)
{
    struct place place = find_place(table, row, key);
    if (!place.cell.known || place.column->type == COLUMN_TEXT || is_real(place.column))
        return false;
    *value = place.cell.carries ? INT64_MAX : place.cell.integer;
    return true;
}

bool ccviz_table_real(const struct ccviz_table *table, size_t row, const char *key, double *value)
{
    struct place place = find_place(table, row, key);
    if (!place.cell.known || place.column->type == COLUMN_TEXT)
        return false;
    *value = is_real(place.column) ? place.cell.real : (double)cell_wide_value(place.cell);
    return true;
}

const char *ccviz_table_text(const struct ccviz_table *table, size_t row, const char *key)
{
    struct place place = find_place(table, row, key);
    return place.cell.known && place.column->type == COLUMN_TEXT ? place.cell.text : NULL;
}

char *ccviz_table_format(const struct ccviz_table *table, size_t row, const char *key)
{
    USE_C_LOCALE;
    struct place place = find_place(table, row, key);
    if (!place.column)
        return NULL;
    struct buffer text = {0};
    print_cell(&text, place.column, place.cell);
    return buffer_steal(&text);
}
