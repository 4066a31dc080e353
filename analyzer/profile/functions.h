// The flat views of a profile. Rows come by Total CPU, and a function's row has its id. `search` may be NULL.
#pragma once

#include "analyzer/profile/names.h"

#define TOP_OF_STACK "[Top of Stack]"

// Table "functions".
NEVER_NULL struct result *functions_query(const struct profile *profile, const char *search);

// Table "modules": each module at depth 0, with NO_FUNCTION for an id, and its functions below it.
NEVER_NULL struct result *modules_query(const struct profile *profile, const char *search);

// Table "functions", whose "role" is "caller", "function" or "callee". A caller's row holds the function's
// samples that came through it; a callee's, its own samples that came through the function. A last caller,
// with NO_FUNCTION for an id, holds those where nothing called it.
NEVER_NULL struct result *callers_query(const struct profile *profile, uint32_t function, const char *search);

// Functions Doing Most Individual Work: a table "functions" of at most `count`, by Self CPU.
NEVER_NULL struct table *top_functions_table(const struct profile *profile, size_t count, const char *search);
