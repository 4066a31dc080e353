// perf's two ways to tell of a switch, the sched_switch tracepoint and its own switch records, as one.
#pragma once

#include "events/sink.h"

// Which kinds a recording has.
struct switch_kinds {
    bool tracepoints, own_records, core_records; // own: of the recorded threads; core: of every task
    bool per_task;                               // it was recorded without -a
};

enum switch_source {
    SWITCHES_NONE,
    SWITCHES_TRACEPOINTS,
    SWITCHES_OWN_RECORDS,
    SWITCHES_CORE_RECORDS,
};

// The kinds of event that stand for perf's records until they are in time order. `other_tid` is the task on
// the other side of a core's record, else TID_UNKNOWN.
enum {
    RECORD_SWITCH_IN = 0x80,
    RECORD_SWITCH_OUT, // detail: enum leave_reason
    RECORD_TASK_EXIT,
    RECORD_TASK_EXEC,
    FIRST_FREE_KIND,
};

struct perf_switches {
    struct event_sink *sink;
    enum switch_source source;
    ARRAY(int32_t) running; // on each core
    struct map pid_by_tid;
    bool lacks_cores;
};

// Picks one source, since counting two would double every figure, and tells the facts what it cannot show.
struct perf_switches perf_switches_start(struct event_sink *sink, struct switch_kinds kinds);

// Takes neutral events and the records above, in time order, and emits what they mean.
void perf_switches_take(struct perf_switches *switches, struct event *event);

// Emits which process the event's thread belongs to, unless that is known.
void perf_switches_note_process(struct perf_switches *switches, const struct event *event, int32_t pid);

// Whether a stack taken at this switch shows why its thread waits.
static inline bool switch_blocks(const struct event *event)
{
    return event->kind == EVENT_SWITCH && event->tid > TID_IDLE && event->detail != LEFT_PREEMPTED &&
           event->detail < LEFT_DEAD;
}

void perf_switches_free(struct perf_switches *switches);
