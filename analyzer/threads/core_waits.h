// A wait for a core, part by part: who held the core that the thread was queued on, and when its cgroup had
// no quota left.
#pragma once

#include "analyzer/threads/wait_place.h"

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

static inline bool ran_out_of_quota(const struct model *model, uint32_t thread)
{
    return (model->refills.count || model->facts.counters.throttled_periods.value > 0) &&
           model->threads.items[thread].is_target;
}

static inline bool lost_its_core_to_idle(const struct stretch *wait)
{
    return (wait->state == STATE_PREEMPTED) & (wait->cause == OCCUPANT_IDLE);
}

// False where no part of the wait is throttled, which is quick to tell.
static inline bool wait_may_be_throttled(const struct model *model, uint32_t thread,
                                         const struct stretch *wait)
{
    return lost_its_core_to_idle(wait) || ran_out_of_quota(model, thread);
}

// As wait_parts_visit, for a wait that the sweep is visiting. It searches only for what is not at hand.
ALWAYS_INLINE void swept_wait_parts_visit(const struct model *model, struct sweep *sweep, uint32_t thread,
                                          const struct stretch *wait, struct interval range,
                                          bool (*visit)(void *context, const struct wait_part *part),
                                          void *context)
{
    int64_t at_ns = MAX(wait->start_ns, range.start_ns), end_ns = MIN(wait->end_ns, range.end_ns);
    while (at_ns < end_ns && !wait_may_be_throttled(model, thread, wait)) {
        struct queued queued = swept_wait_place(model, sweep, thread, wait, at_ns, end_ns);
        const struct packed_slice *slice = sweep_slices(sweep, queued.core, queued.during);
        if (!slice)
            break;
        for (; at_ns < queued.during.end_ns; slice++) {
            struct wait_part part = {
                {at_ns, MIN(slice[1].start_ns, queued.during.end_ns)}, queued.core, slice->occupant};
            if (part.during.end_ns > at_ns && !visit(context, &part))
                return;
            at_ns = part.during.end_ns;
        }
    }
    if (at_ns < end_ns)
        wait_parts_visit(model, thread, wait, (struct interval){at_ns, end_ns}, visit, context);
}

// No tracepoint tells of throttling, so a result that shows some says how it was found.
void warn_of_throttle_precision(const struct model *model, struct result *result);
