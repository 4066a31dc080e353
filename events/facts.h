// What a trace says beside its events. A reader fills it in as it goes. All zeros knows nothing.
#pragma once

#include "base/core_set.h"
#include "events/stacks.h"
#include "events/topology.h"

// The times of the first and last event of any kind, on the trace's clock.
struct event_span {
    bool known;
    int64_t first_ns, last_ns;
};

static inline void event_span_widen(struct event_span *span, int64_t time_ns)
{
    if (!span->known)
        *span = (struct event_span){true, time_ns, time_ns};
    span->first_ns = MIN(span->first_ns, time_ns);
    span->last_ns = MAX(span->last_ns, time_ns);
}

struct event_count {
    string_id name; // as the source calls it: "sched_switch"
    uint64_t count;
};

// A line for `ccviz info`.
struct detail {
    string_id label, value;
};

struct sampling {
    string_id event;      // "cpu-clock", "cycles"
    bool amount_is_ns;    // a clock event: a sample's period is time
    bool amount_is_count; // folded stacks: one event stands for that many samples
    bool untimed;         // samples have no times, so they cannot be zoomed
    uint64_t lost;        // samples that the kernel dropped
};

struct call_count {
    string_id function, module;
    uint64_t calls;
};

// A count that the recorder read from the machine, from the recording's start to its end.
struct counter {
    bool known;
    int64_t value;
};

struct machine_counters {
    struct counter quota_periods, throttled_periods, throttled_ns; // the target's cgroup
    struct counter steal_ns, interrupt_ns;                         // summed over all cores
};

struct trace_facts {
    struct strings strings; // every string_id in the trace's events, stacks and facts
    struct stacks stacks;
    struct topology topology;

    string_id format;       // "trace.dat version 7, zstd"
    string_id kernel;       // its release
    string_id command_line; // of the target, where there is one
    ARRAY(struct detail) details;
    ARRAY(struct event_count) event_counts;
    ARRAY(char *) warnings; // each is shown with every result

    struct event_span span; // its first_ns is time zero
    ARRAY(struct event_span) core_spans;
    struct core_set online; // empty where the trace does not say
    unsigned counted_cores; // 0 where the trace does not say

    bool partial;             // cut short, damaged or with unreadable lines: the counts are lower bounds
    bool recorded_throughout; // every online core, over the whole span
    bool targets_only;        // other processes' switches are absent, so idle time is unknown
    bool has_target;          // list only the threads that EVENT_TARGET leads to
    bool counts_ticks;        // its clock does, so times only give the order
    bool migrations_recorded; // so none means 0, not unknown

    struct counter wall_ns; // of a launched program that ran to its own end
    int exit_status;        // its status, where wall_ns is known
    struct machine_counters counters;
    uint64_t lost_events; // by the kernel's own count, where ccviz recorded it; a gap may not say how many
    struct sampling sampling;
    ARRAY(struct call_count) call_counts;

    struct event_log *log; // every event with its fields: see events/log/log.h. May be NULL
};

// Notes that `core` (or NO_CORE) has an event of some kind at this time. A reader notes each core's first
// event before it emits anything later, and the last before it returns. What is emitted before time zero
// counts as zero.
void facts_note_time(struct trace_facts *facts, unsigned core, int64_t time_ns);

void facts_count_events(struct trace_facts *facts, const char *name,
                        uint64_t count); // adds to the name's count
void facts_detail(struct trace_facts *facts, const char *label, const char *format, ...) PRINTF_LIKE(3, 4);
void facts_warn(struct trace_facts *facts, const char *format, ...) PRINTF_LIKE(2, 3); // a repeat is dropped
void facts_damage(struct trace_facts *facts, const char *format, ...) PRINTF_LIKE(2, 3); // and is partial

// For a clock that orders events and measures nothing.
void facts_clock_counts_ticks(struct trace_facts *facts, const char *remedy);

// The command line as it is shown. The caller frees it.
char *facts_command(const struct trace_facts *facts);

void facts_free(struct trace_facts *facts);
