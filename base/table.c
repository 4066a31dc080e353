// A table's columns and rows.
#include "base/table.h"

#include "base/text.h"

#include <assert.h>

static const char *keep(struct table *table, const char *text)
{
    return text ? strings_text(&table->texts, strings_intern(&table->texts, text)) : NULL;
}

struct table *table_new(const char *key, const char *title, const struct column *columns, size_t count)
{
    struct table *table = allocate(1, sizeof *table);
    table->key = keep(table, key);
    table->title = keep(table, title);
    for (size_t i = 0; i < count; i++)
        table_insert_column(table, i, &columns[i]);
    return table;
}

void table_column_free(struct table_column *column)
{
    array_free(&column->cells);
    array_free(&column->slots);
}

void table_free(struct table *table)
{
    if (!table)
        return;
    array_each (column, &table->columns)
        table_column_free(column);
    array_free(&table->columns);
    array_free(&table->rows);
    strings_free(&table->texts);
    free(table);
}

void table_release(struct table **table)
{
    table_free(STEAL(*table));
}

void table_insert_column(struct table *table, size_t position, const struct column *column)
{
    struct table_column added = {*column};
    added.is.key = keep(table, column->key);
    added.is.title = keep(table, column->title);
    added.is.help = keep(table, column->help);
    array_extend(&added.cells, table->slots);
    array_extend(&table->columns, 1);
    struct table_column *place = &table->columns.items[position];
    memmove(place + 1, place, (table->columns.count - 1 - position) * sizeof *place);
    *place = added;
}

void table_set(struct table *table, const struct row *row, size_t column, struct cell cell)
{
    if (cell.known && table->columns.items[column].is.type == COLUMN_TEXT)
        cell.text = keep(table, cell.text);
    struct table_column *cells = &table->columns.items[column];
    if (!cells->is_sparse) {
        cells->cells.items[row->slot] = cell;
        return;
    }
    assert(!cells->slots.count || array_last(&cells->slots)->slot < row->slot);
    array_push(&cells->slots, {row->slot});
    array_push(&cells->cells, cell);
}

void table_add_sparse_column(struct table *table, const struct column *column)
{
    table_insert_column(table, table->columns.count, column);
    array_free(&array_last(&table->columns)->cells);
    array_last(&table->columns)->is_sparse = true;
}

struct cell sparse_cell(const struct table_column *column, uint32_t slot)
{
    size_t found = first_at_least(column->slots.items, column->slots.count, slot, slot);
    return found < column->slots.count && column->slots.items[found].slot == slot ? column->cells.items[found]
                                                                                  : cell_int(0);
}

struct row *table_add_cells(struct table *table, const struct cell *cells, size_t count)
{
    assert(count <= table->columns.count);
    struct row *row = array_extend(&table->rows, 1);
    row->slot = table->slots++;
    array_each (column, &table->columns)
        if (!column->is_sparse)
            array_push(&column->cells, CELL_NULL);
    for (size_t i = 0; i < count; i++)
        table_set(table, row, i, cells[i]);
    return row;
}

void table_reserve_rows(struct table *table, size_t more)
{
    array_reserve(&table->rows, more);
    array_each (column, &table->columns)
        if (!column->is_sparse)
            array_reserve(&column->cells, more);
}

struct row *table_add_row(struct table *table, uint32_t id)
{
    struct row *row = table_add_cells(table, NULL, 0);
    row->id = id;
    return row;
}

void table_show_columns(struct table *table, const char *key_prefix)
{
    array_each (column, &table->columns)
        if (starts_with(column->is.key, key_prefix))
            column->is.flags &= ~COLUMN_DETAIL;
}

void table_keep_rows(struct table *table, size_t first, size_t count)
{
    first = MIN(first, table->rows.count);
    count = MIN(count, table->rows.count - first);
    if (count)
        memmove(table->rows.items, table->rows.items + first, count * sizeof(struct row));
    table->rows_left_out += table->rows.count - count;
    table->rows.count = count;
}
