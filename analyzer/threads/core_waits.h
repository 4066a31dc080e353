// A wait for a core, part by part: who held the core that the thread was queued on, and when its cgroup had
// no quota left.
#pragma once

#include "analyzer/threads/states.h"

struct wait_part {
    struct interval during;
    unsigned core;   // NO_CORE where nothing tells
    uint32_t holder; // a thread, or another occupant
    bool throttled;
};

// Visits the parts that tile the wait within `range`, in order, for as long as `visit` returns true.
void wait_parts_visit(const struct model *model, uint32_t thread, const struct stretch *wait,
                      struct interval range, bool (*visit)(void *context, const struct wait_part *part),
                      void *context);

// False where no part of the wait is throttled, which is quick to tell.
bool wait_may_be_throttled(const struct model *model, uint32_t thread, const struct stretch *wait);

// No tracepoint tells of throttling, so a result that shows some says how it was found.
void warn_of_throttle_precision(const struct model *model, struct result *result);
