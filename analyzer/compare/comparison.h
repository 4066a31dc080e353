// What changed between the runs before and the runs after, and the verdict on it.
#pragma once

#include "analyzer/compare/verdict.h"

// Fields: "verdict" (better, worse, unclear), "basis", "explanation" (the closing text) and the sides' names.
// Tables: "figures", "threads" (the matched), "unmatched" and, with samples, "functions".
// A row of "threads" has as its id the thread's index in the first run before, or OCCUPANT_IDLE.
NEVER_NULL struct result *comparison_query(const run_list *before, const run_list *after,
                                           const struct verdict *verdict);

// The same for one trace a side, by the default judging.
NEVER_NULL struct result *comparison_of_traces(struct compared_trace before, struct compared_trace after);
