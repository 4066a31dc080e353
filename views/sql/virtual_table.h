// Shows a relation to SQLite as a virtual table, so that nothing is copied.
#pragma once

#include "views/sql/relation.h"

#include <sqlite3.h>

// The question must outlive the connection, and so must the texts of the relation, which is copied.
// A view adds its warnings to `warnings`, each after its name.
void virtual_table_register(sqlite3 *connection, const struct relation *relation,
                            const struct question *question, struct strings *warnings);

// `"name" TYPE, …`, as CREATE TABLE takes it.
void add_column_definitions(struct buffer *out, const column_list *columns);
const char *sql_type_of(enum column_type type);
