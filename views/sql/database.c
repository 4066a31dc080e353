// Opens a connection that has the trace's relations.
#include "views/sql/database.h"

// overlap_ns(start, end, other_start, other_end)
static void overlap_ns(sqlite3_context *context, int count, sqlite3_value **values)
{
    int64_t times[4] = {0}, length_ns;
    for (int i = 0; i < count; i++) {
        if (sqlite3_value_type(values[i]) == SQLITE_NULL)
            return;
        times[i] = sqlite3_value_int64(values[i]);
    }
    if (!__builtin_sub_overflow(MIN(times[1], times[3]), MAX(times[0], times[2]), &length_ns))
        sqlite3_result_int64(context, MAX(length_ns, 0));
}

struct ccviz_error *database_open(struct database *database, const struct question *question,
                                  const char *query)
{
    int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX;
    if (sqlite3_open_v2(":memory:", &database->connection, flags, NULL) != SQLITE_OK)
        return error_new("cannot start SQLite: %s", sqlite3_errmsg(database->connection));
    sqlite3_create_function(database->connection, "overlap_ns", 4, SQLITE_UTF8 | SQLITE_DETERMINISTIC, NULL,
                            overlap_ns, NULL, NULL);
    add_schedule_relations(&database->relations, question->model);
    add_sample_relations(&database->relations, question->model);
    add_event_relations(&database->relations, question->model);
    add_view_relations(&database->relations, &database->names, query);
    array_each (relation, &database->relations)
        virtual_table_register(database->connection, relation, question, &database->warnings);
    return NULL;
}

void database_close(struct database *database)
{
    sqlite3_close(STEAL(database->connection));
    array_free(&database->relations);
    strings_free(&database->names);
    strings_free(&database->warnings);
}
