// Finds the stack that was taken close to a switch or a wake-up.
#pragma once

#include "analyzer/model/model.h"

// A search goes from a time to a limit, inclusive. Backward it begins before that time; forward, at it.
struct stack_search {
    int64_t from_ns, limit_ns;
    bool backward;
    uint32_t thread; // that blocks, or that wakes
};

// Each gives the first that it meets. A stack is stamped within its switch or wake-up, so only other cores'
// stacks can lie between the two, and a search gives up after some hundred of those.
bool wait_stack_find(const struct model *model, struct stack_search search, struct wait_stack *found);
bool wake_stack_find(const struct model *model, struct stack_search search, int32_t woken_tid,
                     struct wake_stack *found);
