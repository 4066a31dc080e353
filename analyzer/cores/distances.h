// Where threads went: core-to-core counts, each thread's time on each core, and the legend by group.
#pragma once

#include "analyzer/model/selection.h"
#include "events/core_labels.h"

enum {
    MOST_CORES_FOR_THE_EYE = 24, // beyond it, a column for each core fits no terminal
    MOST_CORES_IN_FULL = 512,    // beyond it, only the cores that take part get a column
};

// Warns where the topology is missing or lacks some of the trace's cores. `effect` says what is then unknown.
void warn_of_missing_topology(const struct model *model, struct result *result, const char *effect);

// Adds a column "PREFIX.N" for each of the cores, in rising order, and returns the first one's index.
size_t add_core_columns(struct table *table, const char *prefix, enum column_type type,
                        const struct core_set *cores);

// Its table "matrix" has a row for each selected core, whose id is that core: "from", then a count "to.N" of
// cross-core switches for each core N. Its table "distances" sums them, and "routes" has the busiest.
NEVER_NULL struct result *matrix_query(const struct model *model, const struct selection *selection);

// Its table "residency" has a row for each thread that ran, whose id is the thread's index: "name", "tid",
// "run_ns", "cores_used", "top_core" and its share, then the percentage "core.N" for each selected core N.
NEVER_NULL struct result *residency_query(const struct model *model, const struct selection *selection);

enum grouping {
    GROUP_BY_PROCESS,
    GROUP_BY_NAME, // with numbers taken for alike: worker-1 and worker-2 are worker-*
};

// The legend with a row for each group, in the table "groups". A row's id is its longest-running thread.
// `leaders`, unless NULL, gets that id for each of model->threads; one that is not listed gets its own.
NEVER_NULL struct result *groups_query(const struct model *model, const struct selection *selection,
                                       enum grouping grouping, uint32_t *leaders);
