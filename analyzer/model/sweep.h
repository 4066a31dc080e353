// A sweep reads many threads' stays in the order of time, straight from a window's rows. Nothing is grouped
// by thread, and what happened just before a stay is still in the processor's cache: it is "at hand".
#pragma once

#include "analyzer/model/store/by_thread.h"

enum {
    MOST_SWEEP_WORKERS = 12, // beyond that, passing over the others' stays is most of the work
    FURTHEST_SLICE_AT_HAND = 256,
};

// One worker's place. It lasts for one visit.
struct sweep {
    unsigned worker;                    // from 0
    uint32_t soon_thread, later_thread; // whose stays are about to come, for prefetching; else 0
    struct core_rest *cores;
    size_t core_count; // 0 where no slices are at hand
};

// `last` is NULL before the thread's first stay, and `stay` after its last.
typedef void stay_visitor(void *context, struct sweep *sweep, uint32_t thread, const struct slice *last,
                          const struct stay *stay);

// Visits each chosen thread's stays, from the first that ends in the window or later, to the first that ends
// beyond it. One thread's come in order, one at a time.
void sweep_stays(const struct model *model, const bool *chosen, struct interval window,
                 enum window_order order, stay_visitor *visit, void *context);

// Finds the first of the thread's migrations within its wait, both ends included, that is after `after_ns`;
// else the last; else NULL. False where they are not at hand. A thread's waits must be asked about in order.
bool sweep_migration(struct sweep *sweep, uint32_t thread, struct interval wait, int64_t after_ns,
                     const struct migration **found);

// The slice that holds the interval's start, where it and all that follow it in the interval are at hand;
// else NULL. The interval has a length.
static inline const struct packed_slice *sweep_slices(const struct sweep *sweep, unsigned core,
                                                      struct interval interval)
{
    const struct core_rest *rest = core < sweep->core_count ? &sweep->cores[core] : NULL;
    if (!rest || !rest->first || interval.start_ns < rest->first->start_ns ||
        interval.end_ns > rest->end->start_ns)
        return NULL;
    const struct packed_slice *slice = rest->visited;
    size_t steps = 0;
    for (; slice->start_ns > interval.start_ns; slice--)
        if (++steps > FURTHEST_SLICE_AT_HAND)
            return NULL;
    for (; slice[1].start_ns <= interval.start_ns; slice++)
        if (++steps > FURTHEST_SLICE_AT_HAND)
            return NULL;
    return slice;
}
