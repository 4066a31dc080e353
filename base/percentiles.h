// Percentiles of durations, by nearest rank.
#pragma once

#include "base/array.h"

typedef ARRAY(int64_t) duration_list;

struct percentiles {
    int64_t median_ns, p99_ns;
};

// Reorders the list. All zeros where it is empty.
struct percentiles percentiles_of(duration_list *durations);
