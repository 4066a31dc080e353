// Perfetto's bundles of ftrace events, plain and compact, to neutral events.
#pragma once

#include "base/cursor.h"
#include "formats/event_queue.h"
#include "formats/name_cache.h"

enum {
    TALLIED_FIELDS = 512
};

// Start from {facts, queue, {strings}}. A switch that it queues is unfinished until bundles_finish_switch.
struct bundles {
    struct trace_facts *facts;
    struct event_queue *queue;
    struct name_cache names;
    uint64_t damaged;
    uint64_t counts[TALLIED_FIELDS]; // by the event's field number; 0 for all others
    ARRAY(uint64_t) states;          // each prev_state seen, since its meaning waits for the kernel's release
    ARRAY(string_id) name_table;     // of the compact bundle at hand
    ARRAY(int32_t) running;          // on each core
};

void bundles_read(struct bundles *bundles, struct cursor bundle);

// Called in time order, once all bundles are read.
struct state_bits;
void bundles_finish_switch(struct bundles *bundles, const struct state_bits *bits, struct event *event);

void bundles_count_events(const struct bundles *bundles);
void bundles_free(struct bundles *bundles);
