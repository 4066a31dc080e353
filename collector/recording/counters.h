// The kernel's own counts over a recording, its pauses left out.
#pragma once

#include "collector/record.h"

enum machine_count {
    TICKS_ALL,
    TICKS_IDLE,
    TICKS_INTERRUPT,
    TICKS_STEAL,
    SWITCHES_ALL,
    SWITCHES_OWN,
    MACHINE_COUNTS,
};

struct machine_reading {
    int64_t of[MACHINE_COUNTS];
};

struct machine_reading machine_read(void);
double machine_busy_percent(const struct machine_reading *before,
                            const struct machine_reading *after); // or NAN

// All zeros has counted nothing.
struct counters {
    struct machine_reading begun, total;
    ARRAY(struct quota) quotas; // of the target's cgroup and of those above it
};

void counters_begin(struct counters *counters, const struct record_target *target);
void counters_update(struct counters *counters,
                     const struct record_target *target); // a cgroup may vanish, or change
void counters_end(struct counters *counters, const struct record_target *target);

struct machine_counters counters_total(const struct counters *counters);
void counters_free(struct counters *counters);
