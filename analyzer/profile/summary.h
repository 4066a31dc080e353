// The first look at a trace: as much of these as it has the data for.
#pragma once

#include "analyzer/profile/call_tree.h"

struct summary_request {
    struct tree_shape shape; // of the hot path's tree
    const char *search;      // among the functions; may be NULL
    size_t functions;        // how many
    size_t intervals;        // of the timeline
};

// Tables "functions" and "hot_path" with samples; "insights"; and "timeline", a row an
// interval: "start_ns", "end_ns", "utilization_percent" and "samples", each null where unknown.
MUST_CHECK struct ccviz_error *summary_query(const struct model *model, const struct selection *selection,
                                             const struct summary_request *request, struct result **result);
