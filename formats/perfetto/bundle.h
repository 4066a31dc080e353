// Perfetto's bundles of ftrace events, plain and compact, to neutral events.
#pragma once

#include "base/cursor.h"
#include "formats/event_queue.h"
#include "formats/ftrace/task_state.h"
#include "formats/name_cache.h"

enum {
    TALLIED_FIELDS = 1024
};

// Start from {facts, queue, {strings}, bits}. A switch that it queues is unfinished until
// bundles_finish_switch.
struct bundles {
    struct trace_facts *facts;
    struct event_queue *queue;
    struct name_cache names;
    struct state_bits bits;
    bool times_only; // of the events that are queued, nothing else is wanted
    uint64_t damaged;
    uint64_t counts[TALLIED_FIELDS]; // by the event's field number; 0 for all others
    ARRAY(string_id) name_table;     // of the compact bundle at hand
    ARRAY(uint64_t) last_ns;         // of each core's bundles so far; 0 before the first
    ARRAY(int32_t) running;          // on each core
};

void bundles_read(struct bundles *bundles, struct cursor bundle);

// Called in time order.
void bundles_finish_switch(struct bundles *bundles, struct event *event);

void bundles_count_events(const struct bundles *bundles);
void bundles_free(struct bundles *bundles);
