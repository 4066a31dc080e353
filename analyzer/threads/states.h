// A thread's life as a run of states, with no hole and no overlap.
#pragma once

#include "analyzer/model/thread_index.h"

enum thread_state {
    STATE_RUNNING,
    STATE_PREEMPTED,
    STATE_WOKEN, // waiting for a core after a wake-up
    STATE_SLEEPING,
    STATE_UNINTERRUPTIBLE,
    STATE_STOPPED,
    STATE_UNKNOWN, // before the trace first names it, after a gap took its switch, or during a pause
    STATE_COUNT,
};

// Whole: the first and last of a walk may reach beyond its range.
struct stretch {
    int64_t start_ns, end_ns;
    enum thread_state state;
    // Running: its slice and core. Waiting for a core: the slice that ends the wait, or NULL where none was
    // seen (the wait is then cut short, and is no latency). Blocked: the slice that it left.
    const struct slice *slice;
    uint16_t core;
    uint16_t previous_core; // where it last ran before this stretch, or NO_CORE
    // Preempted: who took its core. Woken or blocked: who woke it. A thread, another occupant, or NO_THREAD.
    uint32_t cause;
};

struct state_walk {
    const struct model *model;
    uint32_t thread;
    int64_t start_ns, end_ns;
    struct stays stays;
    size_t next_stay;
    struct stretch ready[5];
    size_t ready_count, ready_taken;
};

// Yields the stretches that end in [start, end) or overlap it, in order. Only running and waiting ones may
// have no length. The first walk on a model indexes its threads; walks may run in parallel.
//     struct stretch stretch;
//     for (struct state_walk walk = state_walk(model, thread, start, end); state_next(&walk, &stretch);)
struct state_walk state_walk(const struct model *model, uint32_t thread, int64_t start_ns, int64_t end_ns);
bool state_next(struct state_walk *walk, struct stretch *stretch);
