// Describes the tables that SQL can read.
#pragma once

#include "views/view.h"

// The table "columns": a row for each table, and below it one for each of its columns.
MUST_CHECK struct ccviz_error *schema_query(const struct question *question, struct result **result);
