// Puts runs of events into one order of time. Equal times keep the order of their runs, and a run keeps its
// own: an event that is stamped before its predecessor follows it directly.
#pragma once

#include "base/array.h"
#include "events/event.h"

struct run {
    const struct event *at, *end;
    int64_t floor_ns; // the latest time among its source's earlier events, or INT64_MIN
};

struct placed_event {
    uint64_t key;
    const struct event *event;
};

// All zeros is ready, and it may be used again.
struct time_order {
    ARRAY(struct placed_event) placed, spare; // the first is the result
};

void time_order_runs(struct time_order *order, const struct run *runs, size_t run_count);
void time_order_free(struct time_order *order);
