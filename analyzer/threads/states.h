// A thread's life as a run of states, with no hole and no overlap.
#pragma once

#include "analyzer/model/cursors.h"
#include "analyzer/model/selection.h"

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
    // Preempted: who took its core. Woken or blocked: who woke it. A thread, another occupant, or NO_THREAD.
    uint32_t cause;
    uint16_t core;          // of its slice, or NO_CORE
    uint16_t previous_core; // where it last ran before this stretch, or NO_CORE
    uint16_t waker_core;    // woken or blocked: these two are the wake-up's, where `cause` is known
    uint8_t wake_context;
    // Running: its slice. Waiting for a core: the slice that ends the wait; where none was seen, the wait is
    // cut short, and is no latency. Blocked: the slice that it left.
    bool has_slice;
    struct slice slice;
};

enum {
    MOST_STRETCHES_A_STAY = 5
};

struct state_walk {
    const struct model *model;
    uint32_t thread;
    int64_t start_ns, end_ns;
    struct stay_cursor stays;
    struct slice last; // the thread's latest so far
    bool has_last, ended;
    struct stretch ready[MOST_STRETCHES_A_STAY];
    size_t ready_count, ready_taken;
};

// Yields the stretches that end in [start, end) or overlap it, in order. Only running and waiting ones may
// have no length. Walks may run in parallel.
//     struct stretch stretch;
//     for (struct state_walk walk = state_walk(model, thread, start, end); state_next(&walk, &stretch);)
struct state_walk state_walk(const struct model *model, uint32_t thread, int64_t start_ns, int64_t end_ns);
bool state_next(struct state_walk *walk, struct stretch *stretch);

struct sweep;

typedef void stretches_visitor(void *context, struct sweep *sweep, uint32_t thread,
                               const struct stretch *stretches, size_t count);

// Visits what a walk of each chosen thread over the window would yield, a few stretches at a time, and
// several times faster. One thread's stretches come in order. See analyzer/model/sweep.h.
void states_sweep(const struct model *model, const bool *chosen, struct interval window,
                  enum window_order order, stretches_visitor *visit, void *context);

// A stretch belongs to the window in which it starts; one that starts before the range, to the first.
static inline bool window_owns(struct interval window, const struct selection *selection,
                               const struct stretch *stretch)
{
    return stretch->start_ns >= window.start_ns || window.start_ns == selection->start_ns;
}

typedef void stretch_visitor(void *context, uint32_t thread, const struct stretch *stretch);

// Visits each stretch of each selected thread over the selection's range, once. On a large trace it reads
// each part of the trace once, which a loop of walks does not. One thread's stretches come in order, one at a
// time.
void states_visit_in(enum window_order order, const struct model *model, const struct selection *selection,
                     stretch_visitor *visit, void *context);

static inline void states_visit(const struct model *model, const struct selection *selection,
                                stretch_visitor *visit, void *context)
{
    states_visit_in(IN_PARALLEL, model, selection, visit, context);
}

// For a visitor that sums over threads. Their order differs with the windows, so nothing may depend on it.
static inline void stretches_scan(const struct model *model, const struct selection *selection,
                                  stretch_visitor *visit, void *context)
{
    states_visit_in(ONE_BY_ONE, model, selection, visit, context);
}
