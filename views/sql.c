// The view that answers a query in SQL.
#include "base/units.h"
#include "views/sql/schema.h"
#include "views/sql/statement.h"

enum {
    MOST_ROWS = 1000000
};

static struct ccviz_error *run(const struct question *question, struct result **result)
{
    if (flag_given(question->arguments, "schema"))
        return schema_query(question, result);
    AUTO_STATEMENT struct statement statement = {0};
    TRY(statement_open(&statement, question, flag_text(question->arguments, "query")));
    struct table *rows;
    TRY(statement_rows(&statement, MOST_ROWS + 1, &rows));
    *result = statement_result(&statement, question);
    result_add_table(*result, rows);
    if (rows->rows.count > MOST_ROWS) {
        rows->rows.count = MOST_ROWS;
        result_set(*result, "complete", NULL, COLUMN_BOOL, cell_int(false));
        result_warn(*result, "the query has more than these %s rows; `ccviz sql --format csv` gives them all",
                    format_count(MOST_ROWS).text);
    }
    return NULL;
}

const struct flag sql_flags[] = {
    {"schema", NULL, "instead, describe every table and column"},
    {0},
};

const struct view sql_view = {
    .name = "sql",
    .title = "SQL",
    .group = "Data",
    .summary = "ask your own question, in SQL",
    .flags = {sql_flags},
    .operand = {"query"},
    .run = run,
};
