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
    SLICE_ENTERED = 1, // its switch-in was seen
    SLICE_WOKEN = 2,   // the wait before it began with a wake-up: the next of model->wakes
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

static inline int64_t slice_end_ns(const struct slice *slice)
{
    return slice->end_ns;
}

static inline bool slice_ends_in_switch(const struct slice *slice)
{
    return slice->left != LEFT_UNCOUNTED && slice->left != LEFT_UNSEEN;
}

static inline bool slice_ends_cross_core(const struct slice *slice, unsigned core)
{
    return slice->next_core != NO_CORE && slice->next_core != core;
}

struct interval {
    int64_t start_ns, end_ns;
};

struct core {
    // The first starts at 0. One more, beyond the count, starts at the trace's end.
    ARRAY(struct slice) slices;
    ARRAY(struct interval) gaps;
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
};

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
    uint32_t thread; // OCCUPANT_IDLE for the idle task, OCCUPANT_UNWATCHED where the source names none
    uint32_t stack;  // may be NO_STACK
    uint16_t core;   // may be NO_CORE
};

struct wait_stack {
    int64_t time_ns; // close to the blocking switch's, on either side
    uint32_t thread;
    uint32_t stack;
    uint64_t address; // of the futex; 0 for another wait, or where it was not recorded
    string_id symbol; // the global variable that holds it, as "table" or "stats+0x28"
};

// Where a thread was when it woke another.
struct wake_stack {
    int64_t time_ns; // close to the wake-up's, on either side
    uint32_t thread; // the waker
    uint32_t stack;
    int32_t woken_tid;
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

struct model {
    char *name; // the file's
    struct trace_facts facts;
    int64_t end_ns;       // the time of the last event
    struct core_set rows; // the cores that have a row

    ARRAY(struct core) cores;     // by number; one without a row has no slices
    ARRAY(struct thread) threads; // in the order in which the trace first names them
    ARRAY(struct migration) migrations;
    ARRAY(struct sample) samples;
    ARRAY(struct wait_stack) wait_stacks;
    ARRAY(struct wake_stack) wake_stacks;
    ARRAY(struct refill) refills;
    ARRAY(struct mark) marks;
    ARRAY(struct affinity) affinities;
    ARRAY(struct interval) pauses;
    ARRAY(struct gap) gaps;
    ARRAY(struct interval) gap_times; // when any core has one

    ARRAY(uint16_t) slice_order; // the core of each thread's slice, in the order in which they began
    ARRAY(struct wake) wakes;
    ARRAY(struct wake) slice_wakes; // of the slices with SLICE_WOKEN, in that order

    uint64_t switch_count; // switch events, those of the idle task too
    bool has_migrations;   // otherwise their number is unknown
    bool has_waking;       // sched_waking, so sched_wakeup does not count
    bool has_wakes;        // otherwise only a preemption is known to start a wait

    bool *targets;                     // each occupant's is_target, laid out as a selection's threads are
    struct time_totals *time_totals;   // see utilization.h
    struct thread_index *thread_index; // see thread_index.h
    struct checkpoints *checkpoints;   // see tally.h
    struct zoom_levels *zoom_levels;   // see zoom_levels.h
};

static inline const char *model_text(const struct model *model, string_id id)
{
    return strings_text(&model->facts.strings, id);
}

const char *thread_name(const struct model *model,
                        uint32_t thread); // "idle" and the like for the other occupants
const char *process_name(const struct model *model, uint32_t thread); // NULL where unknown
int32_t thread_pid(const struct model *model, uint32_t thread);       // -1 where unknown

// The index of the core's first slice that ends at or after this time.
size_t core_find_slice(const struct core *core, int64_t time_ns);

// The slice that holds this instant; NULL outside the trace, or on a core with no row.
const struct slice *model_slice_at(const struct model *model, unsigned core, int64_t time_ns);

// The time within the range and the trace that was not paused: what rates are taken over.
int64_t model_recorded_ns(const struct model *model, int64_t start_ns, int64_t end_ns);
