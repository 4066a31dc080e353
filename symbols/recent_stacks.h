// Spares the unwinding of a stack that was seen lately. A thread blocks at the same few places again and
// again; where its registers, kernel frames and return addresses are all as they were, so is its stack.
#pragma once

#include "symbols/walk.h"

// All zeros is empty.
struct recent_stacks {
    struct recent_stack *places;
    unsigned next_way;
};

// All that a stack depends on beside its return addresses. `changes` is the address spaces'.
uint64_t recent_stacks_key(const struct machine *machine, const struct raw_stack *raw, uint64_t changes);

uint32_t recent_stacks_find(const struct recent_stacks *recent, uint64_t key,
                            const struct raw_stack *raw); // or NO_STACK
void recent_stacks_add(struct recent_stacks *recent, uint64_t key, const struct raw_stack *raw,
                       const struct return_places *returns, uint32_t stack);
void recent_stacks_free(struct recent_stacks *recent);
