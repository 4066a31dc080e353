// Shortens a result of several tables to what a person takes in at once.
#include "views/brief.h"

bool wants_brief(const struct question *question)
{
    return question->terminal && !flag_given(question->arguments, "table") &&
           !flag_given(question->arguments, "columns");
}

// Gives whether the table is a tree.
static bool hide_empty_columns(struct table *table)
{
    bool is_tree = false;
    array_each (column, &table->columns) {
        bool has_value = false;
        array_each (row, &table->rows)
            has_value |= column_cell(column, row).known;
        if (!has_value)
            column->is.flags |= COLUMN_DETAIL;
        is_tree |= (column->is.flags & COLUMN_TREE) != 0;
    }
    return is_tree;
}

void make_brief(const struct question *question, struct result *result, size_t rows)
{
    if (!wants_brief(question))
        return;
    for (size_t i = result->tables.count; i--;) {
        struct table *table = result->tables.items[i];
        if (!hide_empty_columns(table) && !flag_given(question->arguments, "top"))
            table_keep_rows(table, 0, rows);
        if (!table->rows.count)
            result_remove_table(result, table);
    }
}
