// Prepares a query, and turns its rows into a table.
#include "views/sql/statement.h"

#include "base/text.h"

#include <inttypes.h>

#define ONLY_READS \
    "a query can only read the trace, with SELECT; `ccviz export --to sqlite` gives a database to change"

enum {
    STEPS_BETWEEN_CHECKS = 1000,
    MOST_VIEW_WARNINGS = 10, // a view that is called for each row may word one anew each time
};

static int (*stop_check)(void *unused);

void statements_stop_when(int (*should_stop)(void *unused))
{
    stop_check = should_stop;
}

// SQLite asks leave to update its schema when it first meets a virtual table. A statement of the user's that
// writes is refused by sqlite3_stmt_readonly.
static int authorize(void *context, int action, const char *first, const char *second, const char *schema,
                     const char *trigger)
{
    (void)context, (void)first, (void)second, (void)schema, (void)trigger;
    bool reads = action == SQLITE_SELECT || action == SQLITE_READ || action == SQLITE_FUNCTION ||
                 action == SQLITE_RECURSIVE;
    return reads || action == SQLITE_UPDATE ? SQLITE_OK : SQLITE_DENY;
}

static void restrict_to_reading(sqlite3 *connection)
{
    sqlite3_limit(connection, SQLITE_LIMIT_ATTACHED, 0);
    sqlite3_db_config(connection, SQLITE_DBCONFIG_ENABLE_LOAD_EXTENSION, 0, NULL);
    sqlite3_db_config(connection, SQLITE_DBCONFIG_ENABLE_FTS3_TOKENIZER, 0, NULL);
    sqlite3_db_config(connection, SQLITE_DBCONFIG_DQS_DML, 0, NULL); // or a mistyped "column" is a string
    sqlite3_set_authorizer(connection, authorize, NULL);
}

static struct ccviz_error *refusal(sqlite3 *connection)
{
    const char *message = sqlite3_errmsg(connection);
    if (sqlite3_errcode(connection) == SQLITE_AUTH)
        return error_usage(ONLY_READS);
    return error_usage("%s%s", message,
                       starts_with(message, "no such") ? "; `ccviz sql --schema` lists the tables and columns"
                                                       : "");
}

struct ccviz_error *statement_open(struct statement *statement, const struct question *question,
                                   const char *query)
{
    TRY(database_open(&statement->database, question, query));
    sqlite3 *connection = statement->database.connection;
    restrict_to_reading(connection);
    sqlite3_progress_handler(connection, STEPS_BETWEEN_CHECKS, stop_check, NULL);
    if (sqlite3_prepare_v2(connection, query, -1, &statement->prepared, &query) != SQLITE_OK)
        return refusal(connection);
    if (!statement->prepared)
        return error_usage("the query is empty; try SELECT * FROM threads");
    if (!sqlite3_stmt_readonly(statement->prepared) || !sqlite3_column_count(statement->prepared))
        return error_usage(ONLY_READS);
    sqlite3_stmt *second = NULL;
    bool has_more = sqlite3_prepare_v2(connection, query, -1, &second, NULL) != SQLITE_OK || second;
    sqlite3_finalize(second);
    return has_more ? error_usage("give one statement at a time") : NULL;
}

void statement_close(struct statement *statement)
{
    sqlite3_finalize(STEAL(statement->prepared));
    database_close(&statement->database);
}

// A name that ends in _ns is shown as a time or a length, for the eye; programs get the integer.
static enum column_type integer_type(const char *name)
{
    static const char *const instants[] = {"start_ns", "end_ns", "_at_ns", "born_ns", "died_ns"};
    for (size_t i = 0; i < COUNT_OF(instants); i++)
        if (ends_with(name, instants[i]))
            return COLUMN_TIME;
    if (strcmp(name, "time_ns") == 0)
        return COLUMN_TIME;
    return ends_with(name, "_ns") ? COLUMN_DURATION : COLUMN_ID;
}

static struct table *empty_table(sqlite3_stmt *prepared)
{
    struct table *table = table_new("rows", NULL, NULL, 0);
    for (int i = 0; i < sqlite3_column_count(prepared); i++) {
        const char *name = sqlite3_column_name(prepared, i) ?: "";
        AUTO_FREE char *numbered = string_format("%s:%d", name, i + 1);
        const char *key = table_find_column(table, name) < 0 ? name : numbered;
        table_insert_column(
            table, i,
            &(struct column){key, key, integer_type(name), NULL, COLUMN_FLAT_KEY | COLUMN_ALL_DIGITS});
    }
    return table;
}

// SQL gives each value a type, and a table each column. Integers widen to reals, and both to text.
static void widen(struct table *table, size_t index, enum column_type type)
{
    struct table_column *column = &table->columns.items[index];
    enum column_type was = column->is.type;
    if (was == type || was == COLUMN_TEXT)
        return;
    column->is.type = type;
    array_each (row, &table->rows) {
        struct cell cell = table_get(table, row, index);
        if (!cell.known)
            continue;
        AUTO_FREE char *text =
            was == COLUMN_REAL ? string_format("%.15g", cell.real) : string_format("%" PRId64, cell.integer);
        table_set(table, row, index, type == COLUMN_TEXT ? cell_text(text) : cell_real((double)cell.integer));
    }
}

static void take_value(struct table *table, const struct row *row, sqlite3_stmt *prepared, int index)
{
    int type = sqlite3_column_type(prepared, index);
    if (type == SQLITE_NULL)
        return;
    if (type != SQLITE_INTEGER)
        widen(table, index, type == SQLITE_FLOAT ? COLUMN_REAL : COLUMN_TEXT);
    enum column_type held = table->columns.items[index].is.type;
    if (held == COLUMN_TEXT)
        table_set(table, row, index, cell_text((const char *)sqlite3_column_text(prepared, index) ?: ""));
    else if (held == COLUMN_REAL)
        table_set(table, row, index, cell_real(sqlite3_column_double(prepared, index)));
    else
        table_set(table, row, index, cell_int(sqlite3_column_int64(prepared, index)));
}

struct ccviz_error *statement_rows(struct statement *statement, size_t most_rows, struct table **rows)
{
    AUTO_TABLE struct table *table = empty_table(statement->prepared);
    while (!statement->ended && table->rows.count < most_rows) {
        int status = sqlite3_step(statement->prepared);
        statement->ended = status != SQLITE_ROW;
        if (status == SQLITE_DONE)
            break;
        if (status != SQLITE_ROW)
            return error_new("%s", sqlite3_errmsg(statement->database.connection));
        const struct row *row = table_add_row(table, UINT32_MAX);
        for (size_t i = 0; i < table->columns.count; i++)
            take_value(table, row, statement->prepared, (int)i);
    }
    *rows = STEAL(table);
    return NULL;
}

static bool repeats_any(const char *warning, const struct result *result, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (ends_with(warning, result->warnings.items[i]))
            return true;
    return false;
}

struct result *statement_result(const struct statement *statement, const struct question *question)
{
    struct result *result = selection_result(question->model, question->selection);
    size_t of_selection = result->warnings.count, of_views = 0;
    array_each (warning, &statement->database.warnings.texts)
        if (!repeats_any(*warning, result, of_selection) && of_views++ < MOST_VIEW_WARNINGS)
            result_warn(result, "%s", *warning);
    if (of_views > MOST_VIEW_WARNINGS)
        result_warn(result, "the views gave %zu more", of_views - MOST_VIEW_WARNINGS);
    return result;
}
