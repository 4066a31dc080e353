// Runs a user's query, which may read the trace and nothing else.
#pragma once

#include "views/sql/database.h"

extern const struct flag sql_flags[];

struct statement {
    struct database database;
    sqlite3_stmt *prepared;
    bool ended;
};

// Close it whether or not this fails.
MUST_CHECK struct ccviz_error *statement_open(struct statement *statement, const struct question *question,
                                              const char *query);
void statement_close(struct statement *statement); // accepts all zeros

#define AUTO_STATEMENT AUTO(statement_close)

// Its next rows, as the table "rows". Each column takes the type of its values among these rows.
MUST_CHECK struct ccviz_error *statement_rows(struct statement *statement, size_t most_rows,
                                              struct table **rows);

// What goes with its rows, once they are read: the selection's fields, and what makes them incomplete.
NEVER_NULL struct result *statement_result(const struct statement *statement,
                                           const struct question *question);

// Every later statement asks this from time to time, and fails as "interrupted" once it is true.
void statements_stop_when(int (*should_stop)(void *unused));
