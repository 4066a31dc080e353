// Lists each relation's columns.
#include "views/sql/schema.h"

#include "views/sql/database.h"

// `column` is NULL on the relation's own row.
static void put_entry(struct row_writer *out, const struct relation *relation, const struct column *column)
{
    PUT(out, cell_text(relation->name), "table", "Table", COLUMN_TEXT, "its name in SQL", COLUMN_DETAIL);
    PUT(out, cell_text(column ? column->key : relation->name), "name", "Name", COLUMN_TEXT,
        "of the table or column", COLUMN_TREE);
    PUT(out,
        cell_text(column           ? sql_type_of(column->type)
                  : relation->view ? "function"
                                   : "table"),
        "type", "Type", COLUMN_TEXT, "a function is a view, called as NAME(start_ns, end_ns)");
    PUT(out, cell_text(column ? column->help : relation->help), "meaning", "Meaning", COLUMN_TEXT,
        "what it holds");
}

struct ccviz_error *schema_query(const struct question *question, struct result **result)
{
    AUTO_DATABASE struct database database = {0};
    TRY(database_open(&database, question, ""));
    *result = result_new();
    struct table *table = result_add_table(*result, table_new("columns", NULL, NULL, 0));
    table->never_trimmed = true;
    put_entry(HEADING_OF(table), NULL, NULL);
    array_each (relation, &database.relations) {
        AUTO_ARRAY column_list columns = {0};
        AUTO_ERROR struct ccviz_error *unavailable =
            relation_columns(relation, question, &database.names, &columns);
        if (unavailable) // on this trace, as `functions` is with no samples
            continue;
        put_entry(NEW_ROW_OF(table, UINT32_MAX), relation, NULL);
        array_each (column, &columns) {
            put_entry(NEW_ROW_OF(table, UINT32_MAX), relation, column);
            array_last(&table->rows)->depth = 1;
        }
    }
    return NULL;
}
