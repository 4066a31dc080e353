// From a sample's call chain, registers and stack copy to the sites on its stack.
#pragma once

#include "base/bounds.h"
#include "symbols/code_map.h"

enum {
    MAX_WALKED_SITES = MAX_STACK_DEPTH / 4 // leaves room for inlined frames
};

struct walk {
    uint32_t sites[MAX_WALKED_SITES]; // innermost first
    size_t count;                     // at least 1
    bool truncated;
};

// `machine` is NULL where registers cannot be used.
void walk_stack(struct code_map *code, const struct machine *machine, const struct raw_stack *raw,
                struct walk *walk);
