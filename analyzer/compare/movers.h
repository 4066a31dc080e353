// The threads and functions of a comparison, those that changed most first.
#pragma once

#include "analyzer/compare/verdict.h"

void add_thread_tables(struct result *result, const run_list *const sides[SIDES]);
void add_function_table(struct result *result, const run_list *const sides[SIDES]); // where all have samples
