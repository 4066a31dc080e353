// From a sample's call chain, registers and stack copy to the sites on its stack.
#pragma once

#include "base/bounds.h"
#include "symbols/code_map.h"

enum {
    MAX_WALKED_SITES = MAX_STACK_DEPTH / 4 // leaves room for inlined frames
};

// Where in the copy of a stack its return addresses were.
struct return_places {
    uint16_t offsets[52];
    uint8_t count;
    bool are_all; // nothing else in the copy decided the walk
};

struct walk {
    uint32_t sites[MAX_WALKED_SITES]; // innermost first
    size_t count;                     // at least 1
    bool truncated;
    struct return_places returns; // only for a raw stack that `may_repeat`
};

// `machine` is NULL where registers cannot be used.
void walk_stack(struct code_map *code, const struct machine *machine, const struct raw_stack *raw,
                struct walk *walk);
