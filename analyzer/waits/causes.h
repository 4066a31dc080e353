// Sums the segments of an account or a path: by thread and state, and by the functions sampled in them.
#pragma once

#include "analyzer/waits/segments.h"
#include "analyzer/waits/sites.h"

struct cause_sum {
    uint32_t thread;
    enum segment_state state;
    const char *reason;
    int64_t ns;
};

struct sampled_stack {
    uint32_t thread, stack;
    double amount;
};

// All zeros but `lookup` and `most_segments` is empty.
struct causes {
    const struct wait_lookup *lookup;
    size_t most_segments; // that are kept; the rest are only summed
    segment_list segments;
    size_t segment_count;
    int64_t total_ns, state_ns[SEGMENT_STATES];
    int64_t queued_ns; // the waiting that was behind another thread
    int64_t throttled_ns;
    ARRAY(struct cause_sum) sums;
    ARRAY(struct sampled_stack) stacks;
    struct map sum_places, stack_places;
};

void causes_add(struct causes *causes, const struct segment *segment); // in any order
void causes_free(struct causes *causes);

#define AUTO_CAUSES AUTO(causes_free)

// The site at which most of the thread's samples stand, in the function that has most; or NO_SITE.
uint32_t causes_hottest_site(const struct causes *causes, uint32_t thread);

// What `why` and `path` share: the range, the thread, the totals, and the tables "causes", "functions" (with
// samples) and "segments" (where any were kept; its first `most_rows`, or all with 0).
void causes_describe(struct causes *causes, struct trail trail, size_t most_rows, struct result *result);
