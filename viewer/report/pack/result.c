// Packs and unpacks a finished result, which the engine then sorts, searches and folds like any other.
#include "base/units.h"
#include "viewer/report/pack/pack.h"

enum {
    CELL_STREAM = CODEC_FIRST_FREE_STREAM
};

static void code_column(struct codec *codec, struct column *column)
{
    column->key = code_text(codec, column->key);
    column->title = code_text(codec, column->title);
    column->help = code_text(codec, column->help);
    CODE(codec, column->type);
    CODE(codec, column->flags);
}

// A real goes as the integer that shares its place.
static struct cell code_cell(struct codec *codec, enum column_type type, struct cell cell)
{
    unsigned head = code_unsigned(codec, CELL_STREAM, cell.known ? 1 + cell.subject_kind : 0);
    if (!head)
        return CELL_NULL;
    cell.known = true;
    cell.subject_kind = head - 1;
    if (cell.subject_kind)
        CODE(codec, cell.subject);
    if (type == COLUMN_TEXT)
        cell.text = code_text(codec, cell.text);
    else
        cell.integer = code_signed(codec, CELL_STREAM + 2, cell.integer);
    if (type == COLUMN_DURATION)
        CODE(codec, cell.carries);
    return cell;
}

static void code_row(struct codec *codec, struct row *row)
{
    CODE(codec, row->id);
    CODE(codec, row->depth);
    CODE(codec, row->highlighted);
}

static void pack_table(struct codec *codec, const struct table *table, size_t most_rows)
{
    code_text(codec, table->key);
    code_text(codec, table->title);
    size_t rows = code_unsigned(codec, 0, MIN(table->rows.count, most_rows));
    for (size_t row = 0; row < rows; row++)
        code_row(codec, &table->rows.items[row]);
    code_unsigned(codec, 0, table->columns.count);
    array_each (column, &table->columns) {
        code_column(codec, &column->is);
        for (size_t row = 0; row < rows; row++)
            code_cell(codec, column->is.type, column_cell(column, &table->rows.items[row]));
    }
}

static struct table *unpack_table(struct codec *codec)
{
    const char *key = code_text(codec, NULL);
    struct table *table = table_new(key, code_text(codec, NULL), NULL, 0);
    for (size_t rows = code_unsigned(codec, 0, 0); rows--;)
        code_row(codec, table_add_cells(table, NULL, 0));
    size_t columns = code_unsigned(codec, 0, 0);
    for (size_t index = 0; index < columns; index++) {
        struct column column = {0};
        code_column(codec, &column);
        table_insert_column(table, index, &column);
        array_each (row, &table->rows)
            table_set(table, row, index, code_cell(codec, column.type, CELL_NULL));
    }
    return table;
}

void pack_result(struct codec *codec, const struct result *result, size_t most_rows)
{
    pack_table(codec, result->fields, 1);
    code_unsigned(codec, 0, result->tables.count);
    array_each (table, &result->tables)
        pack_table(codec, *table, most_rows);
    code_text(codec, result->closing);
    array_each (warning, &result->warnings)
        code_text(codec, *warning);
    array_each (table, &result->tables) {
        size_t all_rows = (*table)->rows.count + (*table)->rows_left_out;
        if ((*table)->rows.count < most_rows || all_rows == most_rows)
            continue;
        AUTO_FREE char *warning = string_format("this report holds the first %s of %s rows of %s",
                                                format_count((int64_t)most_rows).text,
                                                format_count((int64_t)all_rows).text, (*table)->key);
        code_text(codec, warning);
    }
    code_text(codec, NULL);
}

struct result *unpack_result(struct codec *codec)
{
    struct result *result = result_new();
    table_free(result->fields);
    result->fields = unpack_table(codec);
    for (size_t tables = code_unsigned(codec, 0, 0); tables--;)
        result_add_table(result, unpack_table(codec));
    const char *text = code_text(codec, NULL);
    result->closing = text ? string_copy(text) : NULL;
    while ((text = code_text(codec, NULL)))
        result_warn(result, "%s", text);
    return result;
}
