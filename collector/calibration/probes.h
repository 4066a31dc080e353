// The two measurements of `ccviz calibrate`. Each moves the calling thread, and needs no privilege.
#pragma once

#include "base/error.h"

struct core_pair {
    unsigned from, to;
};

// Of many tries.
struct measurement {
    size_t tries;
    int64_t median_ns;
    int64_t spread_ns; // between the quartiles
};

struct measurement measurement_of(int64_t *values_ns, size_t count); // sorts them

// Whether its median is too uncertain to be used.
bool measurement_is_noisy(struct measurement measurement);

// How much longer one pass over a working set takes after a move than after staying put. The size is a power
// of two.
MUST_CHECK struct ccviz_error *measure_move(struct core_pair cores, size_t size_bytes, int64_t budget_ns,
                                            struct measurement *cost);

// From a futex wake-up on one core until the sleeper runs on the other.
MUST_CHECK struct ccviz_error *measure_wake(struct core_pair cores, int64_t budget_ns,
                                            struct measurement *latency);
