// The views of a trace's samples.
#pragma once

#include "viewer/server/scope.h"
#include "views/profiles.h"

struct profiled {
    const struct scope *scope;
    struct asked_profile asked;
    struct call_tree calls;
};

MUST_CHECK struct ccviz_error *profiled_open(struct profiled *profiled, const struct scope *scope);
void profiled_close(struct profiled *profiled);

#define AUTO_PROFILED AUTO(profiled_close)

// What the page may link a node to: NO_FUNCTION for a process and for [External Code].
uint32_t function_of_node(const struct call_tree *calls, uint32_t node);

// Leaves *result NULL where the request's view is none of these.
MUST_CHECK struct ccviz_error *query_samples(const struct scope *scope, struct result **result);
