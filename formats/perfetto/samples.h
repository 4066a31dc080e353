// Perfetto's stack samples, from its linux.perf data source, to neutral events.
#pragma once

#include "base/cursor.h"
#include "formats/event_queue.h"

enum {
    BUILTIN_CLOCKS = 7
};

// Start from {facts, queue}.
struct stack_samples {
    struct trace_facts *facts;
    struct event_queue *queue;
    bool times_only;
    uint64_t to_boot_ns[BUILTIN_CLOCKS]; // what to add to a clock's time for ftrace's
    ARRAY(struct sequence) sequences;    // each writer numbers its strings, frames and stacks by itself
    struct map sequence_by_id;
    struct map interned; // by the writer's generation, the kind and the number
    uint32_t generations;
    struct strings texts;
    ARRAY(struct sampled_mapping) mappings;
    struct event_span span;
    uint64_t count, without_stack, of_other_events, damaged;
};

void stack_samples_read(struct stack_samples *samples, struct cursor in); // one packet
void stack_samples_report(const struct stack_samples *samples);
void stack_samples_free(struct stack_samples *samples);
