// The views that the page can ask for by name. Each is one of the command line's queries.
#pragma once

#include "viewer/server/scope.h"

// Both belong to the viewer's cache, and last until several more queries have run. A row's id is its thread
// or function, where it has one. In the call tree, a highlighted row is the next step of its parent's hot
// path.
struct found_table {
    const struct result *result;
    const struct table *table; // the one asked for, in the order asked for
};

MUST_CHECK struct ccviz_error *query_table(const struct scope *scope, struct found_table *found);
