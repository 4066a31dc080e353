// The account of a thread: each instant goes to the thread in its own state, or, while it is blocked, to the
// thread that woke it, by the same rule.
#pragma once

#include "analyzer/waits/segments.h"

// A block through which the account passes to another thread.
struct link {
    uint32_t thread;
    struct stretch block;
    bool is_birth; // the thread had not started yet
    size_t serial; // from 1, in the order in which the account meets them
};

// `links` are the segment's `depth` blocks, from the thread asked about down.
typedef void account_visitor(void *context, const struct segment *segment, const struct link *links);

// Visits segments that tile the range, in the order of time.
void account_visit(const struct stack_kinds *kinds, struct trail trail, account_visitor *visit,
                   void *context);
