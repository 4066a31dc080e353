// Where threads went: core-to-core counts, each thread's time on each core, and the legend by group.
#pragma once

#include "analyzer/selection.h"

// Its table "matrix" has a row for each selected core, whose id is that core: "from", then a count "to.N" of
// cross-core switches for each core N that has a row. Its table "distances" sums them by distance.
NEVER_NULL struct result *matrix_query(const struct model *model, const struct selection *selection);

// Its table "residency" has a row for each thread that ran, whose id is the thread's index: "name", "tid",
// "run_ns", "cores_used", then the percentage "core.N" of that time for each selected core N.
NEVER_NULL struct result *residency_query(const struct model *model, const struct selection *selection);

enum grouping {
    GROUP_BY_PROCESS,
    GROUP_BY_NAME, // with numbers taken for alike: worker-1 and worker-2 are worker-*
};

// The legend with a row for each group, in the table "groups". A row's id is its longest-running thread.
// `leaders`, unless NULL, gets that id for each listed thread, by index in model->threads.
NEVER_NULL struct result *groups_query(const struct model *model, const struct selection *selection,
                                       enum grouping grouping, uint32_t *leaders);
