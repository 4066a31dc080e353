// What `why` and `path` are made of: stretches of time, each given to one thread in one state.
#pragma once

#include "analyzer/threads/block_causes.h"

enum segment_state {
    SEGMENT_RUNNING,
    SEGMENT_WAITING, // for a core
    SEGMENT_BLOCKED,
    SEGMENT_UNKNOWN,
    SEGMENT_STATES,
};

extern const char *const segment_state_keys[SEGMENT_STATES];

struct segment {
    int64_t start_ns, end_ns;
    uint32_t thread;
    enum segment_state state;
    uint32_t depth;           // in an account: how many threads wait for this one in a row. 0 on a path
    uint16_t core;            // running on it, or queued on it; else NO_CORE
    bool throttled;           // waiting
    uint32_t behind;          // waiting: who held that core; else NO_THREAD
    struct block_cause cause; // blocked
    const char *interrupt;    // blocked: see block_interrupt
};

typedef ARRAY(struct segment) segment_list;

// "timer" and the like for a block, "throttled" for such a wait, else NULL.
const char *segment_reason(const struct segment *segment);

// Whether `before`'s thread woke or started that of the next segment. An arrow is drawn there.
static inline bool segment_hands_over(const struct segment *before, const struct segment *after)
{
    return before->thread != after->thread && after->depth <= before->depth;
}

// Adds the segments of the stretch within `range`, in order.
void segments_add(segment_list *segments, const struct stack_kinds *kinds, uint32_t thread,
                  const struct stretch *stretch, struct interval range);

// Who stands for the thread during this stretch: the waker of a block, or the parent of a thread that has not
// started yet. NO_THREAD where the time is its own.
uint32_t stretch_stand_in(const struct model *model, uint32_t thread, const struct stretch *stretch);

// Walks like state_walk, but leaves no hole: the time before a thread's birth is a stretch of its own, and a
// thread that cannot have run since the trace's start is blocked.
struct life_walk {
    struct state_walk states;
    int64_t at_ns, end_ns;
};

struct life_walk life_walk(const struct model *model, uint32_t thread, struct interval range);
bool life_next(struct life_walk *walk, struct stretch *stretch); // each has a length

// A thread whose first event is a wake-up was blocked just before it. Makes the stretch until then that
// block.
void recognize_first_block(const struct model *model, uint32_t thread, struct stretch *stretch);

// A trace with no forks still tells a birth by sched_wakeup_new, which the parent makes.
bool stretch_ends_in_birth(const struct model *model, uint32_t thread, const struct stretch *stretch);

static inline bool stretch_is_unborn(const struct model *model, uint32_t thread,
                                     const struct stretch *stretch)
{
    const struct thread *life = &model->threads.items[thread];
    return life->forked && stretch->start_ns <= life->born_ns && !stretch->has_slice &&
           (stretch->state == STATE_SLEEPING || stretch->end_ns <= life->born_ns);
}

// Where `why` or `path` begins: a thread, and the part of the selection's range that is followed.
struct trail {
    uint32_t thread;
    struct interval range;
};

// The thread of the zoomed span, or the selected thread that ran last. With `only_one`, it is an error for
// the selection to leave the choice open.
MUST_CHECK struct ccviz_error *trail_choose(const struct model *model, const struct selection *selection,
                                            bool only_one, struct trail *trail);
