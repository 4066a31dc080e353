// The CPU quotas of the target's cgroup and of those above it. The kernel has no event for throttling, but it
// adds to cpu.stat as each throttle ends, so readings of that file bracket the ends.
#pragma once

#include "collector/record.h"

struct throttling {
    int64_t periods, throttled_periods, throttled_ns;
};

// All zeros watches none.
struct quotas {
    ARRAY(struct quota) watched;
};

void quotas_begin(struct quotas *quotas, const struct record_target *target); // again after each pause
void quotas_find(struct quotas *quotas, const struct record_target *target); // a target may change its cgroup
void quotas_read(struct quotas *quotas, struct event_sink *sink);            // emits EVENT_REFILL

// When to read next so as to know each refill within about a millisecond; INT64_MAX where there is no quota.
int64_t quotas_next_reading_ns(const struct quotas *quotas);

struct throttling quotas_worst(const struct quotas *quotas); // the totals of the most throttled
void quotas_free(struct quotas *quotas);
