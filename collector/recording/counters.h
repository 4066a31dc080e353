// The kernel's own counts over a recording, its pauses left out.
#pragma once

#include "collector/recording/quotas.h"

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
    struct quotas quotas;
};

void counters_begin(struct counters *counters, const struct record_target *target);
void counters_end(struct counters *counters, struct event_sink *sink);

struct machine_counters counters_total(const struct counters *counters);
