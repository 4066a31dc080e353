// A trace as the queries see it: for each core, slices that tile the whole time; the threads; and time-sorted
// lists of the rarer things. All times count from time zero. Once built it is only read.
#pragma once

#include "events/event.h"
#include "events/facts.h"

// What fills a slice: one of these, or a thread. Both index model->threads.
enum {
    OCCUPANT_IDLE,
    OCCUPANT_GAP,
    OCCUPANT_UNOBSERVED, // the core is not known to have been recorded, or was offline
    OCCUPANT_UNWATCHED,  // idle or another process, in a trace of one process alone
    OCCUPANT_PAUSED,
    FIRST_THREAD,
};

#define NO_THREAD UINT32_MAX

enum slice_flags {
    SLICE_ENTERED = 1,  // its switch-in was seen
    SLICE_WOKEN = 2,    // the wait before it began with a wake-up
    SLICE_MIGRATED = 4, // its thread has a migration since its last switch-in
    // A switch-out that is stamped after its thread came in on another core, as when two cores' clocks
    // differ. It has no length, and is no stay.
    SLICE_ECHO = 8,
};

// The time for which one occupant held a core. It may have no length.
struct slice {
    int64_t start_ns, end_ns;
    uint32_t occupant;
    uint32_t next_occupant; // of its core
    uint16_t core;
    uint16_t next_core; // where its thread is next named in a switch; NO_CORE where that is not known
    uint8_t left;       // enum leave_reason
    uint8_t flags;
};

static inline bool leave_is_switch(enum leave_reason reason)
{
    return (reason != LEFT_UNCOUNTED) & (reason != LEFT_UNSEEN);
}

static inline bool slice_ends_in_switch(const struct slice *slice)
{
    return leave_is_switch(slice->left);
}

static inline bool slice_ends_cross_core(const struct slice *slice, unsigned core)
{
    return slice->next_core != NO_CORE && slice->next_core != core;
}

struct interval {
    int64_t start_ns, end_ns;
};

struct core {
    ARRAY(struct interval) gaps;
    int64_t observed_until_ns; // the start of its last slice where that is unobserved; else the trace's end
};

struct wake {
    int64_t time_ns;
    uint32_t waker; // a thread, OCCUPANT_IDLE for an interrupt, or NO_THREAD
    uint32_t wakee;
    uint16_t core; // where the waker ran
    // As the event gives it, or NO_CORE. sched_waking comes before the choice of a core, so a migration may
    // follow.
    uint16_t target_core;
    uint8_t source;  // enum wake_source
    uint8_t context; // enum wake_context
    bool known;
    bool is_linked; // in the store only: a stay of the same chunk takes it
};

// Field by field: a copy of a struct that was just made of bytes would stall the processor.
static inline void wake_set(struct wake *wake, const struct event *event, int64_t time_ns, uint32_t waker,
                            uint32_t wakee)
{
    wake->time_ns = time_ns;
    wake->waker = waker;
    wake->wakee = wakee;
    wake->core = event->core;
    wake->target_core = event->has_target ? event->target_core : NO_CORE;
    wake->source = event->detail;
    wake->context = event->context;
    wake->known = true;
    wake->is_linked = false;
}

struct thread {
    int32_t tid;
    string_id name;
    uint32_t leader; // its process's first thread, or NO_THREAD where the trace does not say
    uint32_t parent; // who forked it, or NO_THREAD
    int64_t born_ns; // 0 where it was there before the trace
    int64_t died_ns; // INT64_MAX where it outlived the trace
    int64_t exec_ns; // of its first exec; 0 where there was none
    int64_t run_ns;  // over the whole trace
    bool forked;     // within the trace
    bool is_target;
    uint8_t priority;      // at its last switch: see priority_of
    string_id policy;      // the last that the recorder saw, or its parent's
    struct wake last_wake; // one that no switch-in followed
};

struct migration {
    int64_t time_ns;
    uint32_t thread;
    uint16_t from_core, to_core;
};

struct sample {
    int64_t time_ns;
    uint64_t amount; // see struct sampling
    // OCCUPANT_IDLE for the idle task, OCCUPANT_UNWATCHED where the source names none. In the store only:
    // NO_THREAD for its core's occupant.
    uint32_t thread;
    uint32_t stack; // may be NO_STACK
    uint16_t core;  // may be NO_CORE
};

struct wait_stack {
    int64_t time_ns; // close to the blocking switch's, on either side
    uint32_t thread;
    uint32_t stack;
    uint64_t address; // of the futex; 0 for another wait, or where it was not recorded
    string_id symbol; // the global variable that holds it, as "table" or "stats+0x28"
    uint16_t core;    // in the store only: whose occupant a thread of NO_THREAD means
};

// Where a thread was when it woke another.
struct wake_stack {
    int64_t time_ns; // close to the wake-up's, on either side
    uint32_t thread; // the waker
    uint32_t stack;
    int32_t woken_tid;
    uint16_t core; // as a wait_stack's
};

// At some time from since_ns to until_ns, the target's cgroup got CPU quota after it had run out.
struct refill {
    int64_t since_ns, until_ns;
    int64_t throttled_ns; // what that added to the kernel's count, which is summed over the cores
};

struct mark {
    int64_t start_ns, end_ns; // equal for a moment; a span left open lasts to the trace's end
    uint32_t thread;
    string_id name;
    bool is_span;
    bool ends_late; // in the store only: after its chunk, at a time that store->late_ends has
};

struct affinity {
    int64_t time_ns; // when it was first seen; holds until the thread's next
    uint32_t thread;
    string_id cores;
};

struct gap {
    int64_t start_ns, end_ns;
    uint64_t lost_events; // 0 where not known
    uint16_t core;
    bool unmarked; // the trace tells of no loss there
};

// What is added here, or to these rows, needs its line in index/layouts.c.
struct model {
    char *name; // the file's
    struct trace_facts facts;
    int64_t end_ns;       // the time of the last event
    struct core_set rows; // the cores that have a row

    ARRAY(struct core) cores;     // by number; one without a row has no slices
    ARRAY(struct thread) threads; // in the order in which the trace first names them
    ARRAY(struct refill) refills;
    ARRAY(struct affinity) affinities;
    ARRAY(struct interval) pauses;
    ARRAY(struct gap) gaps;
    ARRAY(struct interval) gap_times; // when any core has one

    uint64_t switch_count; // switch events, those of the idle task too
    uint64_t sample_count, wait_stack_count, wake_stack_count, mark_count;
    bool has_migrations; // otherwise their number is unknown
    bool has_waking;     // sched_waking, so sched_wakeup does not count
    bool has_wakes;      // otherwise only a preemption is known to start a wait

    struct store
        *store; // slices, wake-ups, migrations, samples, stacks and marks: read them through cursors.h
};

static inline const char *model_text(const struct model *model, string_id id)
{
    return strings_text(&model->facts.strings, id);
}

const char *thread_name(const struct model *model,
                        uint32_t thread); // "idle" and the like for the other occupants
const char *process_name(const struct model *model, uint32_t thread); // NULL where unknown
int32_t thread_pid(const struct model *model, uint32_t thread);       // -1 where unknown

// The longest that a trace of so many cores may be, for sums of time over its cores to fit.
int64_t model_longest_ns(const struct model *model);

// Some rows could not be read back from the index, nor from the trace.
bool model_lost_rows(const struct model *model);

// Where the trace has sched_waking, sched_wakeup tells of the same wake-ups again.
static inline bool wake_counts(const struct model *model, const struct wake *wake)
{
    return wake->source != WAKE_WAKEUP || !model->has_waking;
}

// The time within the range and the trace that was not paused: what rates are taken over.
int64_t model_recorded_ns(const struct model *model, int64_t start_ns, int64_t end_ns);
