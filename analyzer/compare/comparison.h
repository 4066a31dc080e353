// What changed between the runs before and the runs after, and the verdict on it.
#pragma once

#include "analyzer/compare/run.h"

// What the verdict goes by.
struct judging {
    int64_t cost_ns[DISTANCE_UNKNOWN + 1]; // of one cross-core switch, by its distance
    double least_effect_percent;
    bool higher_is_better; // of the user's metric
};

extern const struct judging default_judging;

// Fields: "verdict" (better, worse, unclear), "basis", "explanation" (the closing text) and the sides' names.
// Tables: "figures", "threads" (the matched), "unmatched" and, with samples, "functions". A row of "threads"
// has the thread's index in the first run before as its id. Each side needs at least one run.
NEVER_NULL struct result *comparison_query(const run_list *before, const run_list *after,
                                           const struct judging *judging);

// The same for one trace a side, by the default judging.
NEVER_NULL struct result *comparison_of_traces(struct compared_trace before, struct compared_trace after);
