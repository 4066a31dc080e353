// The events of a log that an export passes on as they are, beside the scheduler's, which it makes afresh.
#pragma once

#include "events/log/cursor.h"

struct passed_events {
    const struct event_log *log;
    int64_t start_ns, end_ns;
    const struct core_set *cores;                                         // NULL for all
    bool (*keeps)(const void *context, const struct kernel_event *event); // NULL keeps all
    const void *context;

    // What the writer had no place for.
    uint64_t dropped;
    struct buffer dropped_fields; // "softirq_entry.action, …"
};

// Calls `pass` for each, core by core, timed on the trace's clock. `made_afresh` is globs of those to leave
// out.
void passed_events_walk(struct passed_events *passed, const char *made_afresh,
                        void (*pass)(void *context, const struct kernel_event *event), void *context);
