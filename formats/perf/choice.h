// Which of a perf recording's events gives the samples. Adding up cycles and cache misses would mean nothing.
#pragma once

#include "events/facts.h"

struct recorded_event {
    char *name; // "cycles:u", "sched:sched_switch"
    bool is_tracepoint;
    uint64_t samples;
    bool is_sampled; // it is the choice, or the choice's share on one kind of core
};

typedef ARRAY(struct recorded_event) recorded_events;

#define NO_EVENT SIZE_MAX
#define MOST_RECORDED_EVENTS 16384
#define LARGEST_PERIOD (INT64_C(1) << 40) // far above any real one, and low enough to add up

// The one that is asked for, with or without its modifiers. Otherwise the counter or clock with most samples,
// or else such a tracepoint that is not the scheduler's. Marks it, and adds the choice, and
// each event's count, to the facts.
MUST_CHECK struct ccviz_error *choose_sampled_event(recorded_events *events, const char *asked,
                                                    struct trace_facts *facts, bool *found);

MUST_CHECK struct ccviz_error *recorded_events_add(recorded_events *events, bool is_tracepoint); // nameless
void recorded_events_free(recorded_events *events);
