// The flame graph that a scope asks for.
#pragma once

#include "viewer/server/queries/of_samples.h"

// The node whose key is the request's `root`, else TREE_TOP.
uint32_t flame_root(const struct scope *scope, const struct call_tree *calls);
