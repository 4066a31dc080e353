// The layout of a flame graph. The number of boxes follows the pixels, not the tree.
#pragma once

#include "analyzer/profile/call_tree.h"

struct flame_request {
    uint32_t node;      // fills the width; TREE_TOP for everything. Must be in the tree
    double width;       // in pixels
    const char *search; // may be NULL
};

// Table "frames" has the call tree's columns, in depth-first order from `node`, and these:
//   "row"             0 for the first boxes
//   "start", "width"  shares of the whole width, 0 to 1
//   "kind"            "process", "mine", "external", "kernel", or "rest": siblings too narrow to draw, as one
//                     box whose "node" is their parent
//   "found"           by the search
// The fields add "rows", and with a search "found_percent".
NEVER_NULL struct result *flame_query(const struct call_tree *calls, const struct flame_request *request);
