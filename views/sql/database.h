// A trace as an SQLite database.
#pragma once

#include "views/sql/virtual_table.h"

struct database {
    sqlite3 *connection;
    relation_list relations;
    struct strings names;
    struct strings warnings; // of the views that were called
};

// `query` is what will be asked of it. Close it whether or not this fails.
MUST_CHECK struct ccviz_error *database_open(struct database *database, const struct question *question,
                                             const char *query);
void database_close(struct database *database); // accepts all zeros

#define AUTO_DATABASE AUTO(database_close)
