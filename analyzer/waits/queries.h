// The queries on waiting and blocking. docs/why.md defines their figures.
#pragma once

#include "analyzer/model/selection.h"
#include "analyzer/threads/reasons.h"

enum {
    MOST_LISTED_SEGMENTS = 1000000,
};

// Of the table "segments". All zeros leaves it out.
struct segment_limits {
    size_t most;      // those that the query meets first
    size_t most_rows; // of those, the earliest; 0 for all
};

// Tables "chain", "causes", "functions" (with samples) and "segments".
MUST_CHECK struct ccviz_error *why_query(const struct model *model, const struct selection *selection,
                                         struct segment_limits listed, struct result **result);

// Tables "causes", "functions" and "segments" likewise, and "parallelism" in so many intervals.
MUST_CHECK struct ccviz_error *path_query(const struct model *model, const struct selection *selection,
                                          struct segment_limits listed, size_t intervals,
                                          struct result **result);

// Tables "locks", "waiters" and "releasers"; where the trace has no reasons, "handovers" in place of the last
// two. With 0 for `most_handovers`, all are listed.
NEVER_NULL struct result *locks_query(const struct model *model, const struct selection *selection,
                                      size_t most_handovers);

// Table "blocks": the `most` longest. `reasons` has a bit for each enum block_reason that is wanted.
NEVER_NULL struct result *blocks_query(const struct model *model, const struct selection *selection,
                                       unsigned reasons, size_t most);
