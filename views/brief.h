// Shortens a result of several tables to what a person takes in at once.
#pragma once

#include "views/view.h"

// Whether the question is a person's who has not asked for a table or columns by name.
bool wants_brief(const struct question *question);

// Drops empty tables, and hides columns with no value. Without --top, tables keep `rows`, and trees all.
void make_brief(const struct question *question, struct result *result, size_t rows);
