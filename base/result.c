// What a query answers.
#include "base/result.h"

struct result *result_new(void)
{
    struct result *result = allocate(1, sizeof *result);
    result->fields = table_new("fields", NULL, NULL, 0);
    table_add_cells(result->fields, NULL, 0);
    return result;
}

void result_free(struct result *result)
{
    if (!result)
        return;
    table_free(result->fields);
    array_each (table, &result->tables)
        table_free(*table);
    array_free(&result->tables);
    array_each (warning, &result->warnings)
        free(*warning);
    array_free(&result->warnings);
    free(result->closing);
    free(result);
}

void result_release(struct result **result)
{
    result_free(STEAL(*result));
}

static size_t find_field(const struct table *fields, const char *key)
{
    size_t index = 0;
    while (index < fields->columns.count && strcmp(fields->columns.items[index].is.key, key) != 0)
        index++;
    return index;
}

void result_set(struct result *result, const char *key, const char *title, enum column_type type,
                struct cell value)
{
    struct table *fields = result->fields;
    size_t index = find_field(fields, key);
    if (index == fields->columns.count)
        table_insert_column(fields, index,
                            &(struct column){key, title, type, NULL, title ? 0 : COLUMN_DETAIL});
    table_set(fields, fields->rows.items, index, value);
}

struct cell result_get(const struct result *result, const char *key)
{
    const struct table *fields = result->fields;
    size_t index = find_field(fields, key);
    return index < fields->columns.count ? table_get(fields, fields->rows.items, index) : CELL_NULL;
}

struct table *result_add_table(struct result *result, struct table *table)
{
    array_push(&result->tables, table);
    return table;
}

struct table *result_table(const struct result *result, const char *key)
{
    array_each (table, &result->tables)
        if (strcmp((*table)->key, key) == 0)
            return *table;
    return NULL;
}

void result_warn(struct result *result, const char *format, ...)
{
    array_push(&result->warnings, FORMATTED(format));
}

void result_lead_with(struct result *result, struct table *table)
{
    struct table **tables = result->tables.items;
    for (size_t i = result->tables.count; i-- > 1;)
        if (tables[i] == table) {
            tables[i] = tables[i - 1];
            tables[i - 1] = table;
        }
}

void result_remove_table(struct result *result, struct table *table)
{
    size_t kept = 0;
    array_each (each, &result->tables)
        if (*each != table)
            result->tables.items[kept++] = *each;
    result->tables.count = kept;
    table_free(table);
}
