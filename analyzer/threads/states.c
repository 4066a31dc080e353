// A thread's life as a run of states.
#include "analyzer/threads/states.h"

static const enum thread_state state_after[] = {
    [LEFT_PREEMPTED] = STATE_PREEMPTED,
    [LEFT_SLEEPING] = STATE_SLEEPING,
    [LEFT_UNINTERRUPTIBLE] = STATE_UNINTERRUPTIBLE,
    [LEFT_STOPPED] = STATE_STOPPED,
    [LEFT_DEAD] = STATE_SLEEPING,
    [LEFT_UNCOUNTED] = STATE_UNKNOWN,
    [LEFT_UNSEEN] = STATE_UNKNOWN,
};

static bool is_wait(enum thread_state state)
{
    return state == STATE_PREEMPTED || state == STATE_WOKEN;
}

static inline void offer(struct state_walk *walk, struct stretch stretch)
{
    bool may_be_empty = stretch.state == STATE_RUNNING || (is_wait(stretch.state) && stretch.slice);
    if ((may_be_empty || stretch.end_ns > stretch.start_ns) && stretch.end_ns >= walk->start_ns &&
        stretch.start_ns < walk->end_ns)
        walk->ready[walk->ready_count++] = stretch;
}

// When the first of these intervals that overlaps the stretch begins; the stretch's end where none does.
static int64_t first_overlap_ns(const struct interval *intervals, size_t count, struct stretch stretch)
{
    size_t next = first_at_least(intervals, count, end_ns, stretch.start_ns + 1);
    return next < count ? CLAMP_TO(intervals[next].start_ns, stretch.start_ns, stretch.end_ns)
                        : stretch.end_ns;
}

// The thread may have run unseen: in a pause, or in a gap on the core that it left or came back to. One that
// waits for a core may also have got any other that has a gap, or its own once that was no longer recorded.
static int64_t known_until_ns(const struct model *model, struct stretch stretch, unsigned next_core)
{
    int64_t until_ns = first_overlap_ns(model->pauses.items, model->pauses.count, stretch);
    if (is_wait(stretch.state)) {
        int64_t gap_ns = first_overlap_ns(model->gap_times.items, model->gap_times.count, stretch);
        until_ns = MIN(until_ns, gap_ns);
    }
    const unsigned cores[] = {stretch.previous_core, next_core};
    for (size_t i = 0; i < COUNT_OF(cores); i++) {
        if (cores[i] == NO_CORE)
            continue;
        const struct core *core = &model->cores.items[cores[i]];
        int64_t gap_ns = first_overlap_ns(core->gaps.items, core->gaps.count, stretch);
        until_ns = MIN(until_ns, gap_ns);
        if (next_core == NO_CORE && is_wait(stretch.state) &&
            array_last(&core->slices)->occupant == OCCUPANT_UNOBSERVED)
            until_ns = CLAMP_TO(array_last(&core->slices)->start_ns, stretch.start_ns, until_ns);
    }
    return until_ns;
}

static void offer_known_part(struct state_walk *walk, struct stretch stretch, unsigned next_core)
{
    int64_t until_ns = known_until_ns(walk->model, stretch, next_core);
    if (stretch.state == STATE_UNKNOWN || until_ns == stretch.end_ns) {
        offer(walk, stretch);
        return;
    }
    struct stretch unknown = {until_ns, stretch.end_ns,        STATE_UNKNOWN, NULL,
                              NO_CORE,  stretch.previous_core, NO_THREAD};
    stretch.end_ns = until_ns;
    if (is_wait(stretch.state)) {
        stretch.slice = NULL;
        stretch.core = NO_CORE;
    } else {
        stretch.cause = NO_THREAD;
    }
    offer(walk, stretch);
    offer(walk, unknown);
}

static inline void offer_while_known(struct state_walk *walk, struct stretch stretch, unsigned next_core)
{
    if (walk->model->pauses.count || walk->model->gaps.count || next_core == NO_CORE)
        offer_known_part(walk, stretch, next_core);
    else
        offer(walk, stretch);
}

// The time between two stays. There is none before the first, nor after the last.
static void offer_off_core(struct state_walk *walk, const struct stay *before, const struct stay *after)
{
    const struct model *model = walk->model;
    const struct thread *thread = &model->threads.items[walk->thread];
    const struct slice *left = before ? stay_slice(model, before) : NULL,
                       *next = after ? stay_slice(model, after) : NULL;
    int64_t from_ns = left ? slice_end_ns(left) : thread->born_ns;
    int64_t to_ns = MAX(from_ns, next ? next->start_ns : MIN(thread->died_ns, model->end_ns));
    struct wake wake = !after                   ? thread->last_wake
                       : after->wake == NO_WAKE ? (struct wake){0}
                                                : model->wakes.items[after->wake];
    uint16_t previous_core = before ? before->core : NO_CORE;
    enum thread_state state = left                           ? state_after[left->left]
                              : thread->forked && wake.known ? STATE_SLEEPING
                                                             : STATE_UNKNOWN;
    if (next && !(next->flags & SLICE_ENTERED))
        state = STATE_UNKNOWN;
    if (state == STATE_UNKNOWN && wake.time_ns < from_ns)
        wake.known = false;

    struct stretch wait = {from_ns,      to_ns, STATE_PREEMPTED, next, after ? after->core : NO_CORE,
                           previous_core};
    if (left && state == STATE_PREEMPTED) {
        wait.cause = left[1].occupant;
        offer_while_known(walk, wait, wait.core);
        return;
    }
    wait.start_ns = wake.known ? CLAMP_TO(wake.time_ns, from_ns, to_ns) : to_ns;
    wait.state = STATE_WOKEN;
    wait.cause = wake.known ? wake.waker : NO_THREAD;
    bool blocked = left && state != STATE_UNKNOWN;
    offer_while_known(walk,
                      (struct stretch){from_ns, wait.start_ns, state, blocked ? left : NULL,
                                       blocked ? previous_core : NO_CORE, previous_core,
                                       blocked ? wait.cause : NO_THREAD},
                      wait.core);
    if (wake.known)
        offer_while_known(walk, wait, wait.core);
}

struct state_walk state_walk(const struct model *model, uint32_t thread, int64_t start_ns, int64_t end_ns)
{
    struct stays stays = thread_stays(model, thread);
    return (struct state_walk){model, thread, start_ns, end_ns, stays, stays_find(model, stays, start_ns)};
}

enum {
    FETCH_AHEAD = 8
};

// A thread's slices lie far apart in memory. Out of line, gcc would drop this as having no effect.
ALWAYS_INLINE void fetch(const struct model *model, const struct stay *stay)
{
    __builtin_prefetch(stay_slice(model, stay));
    __builtin_prefetch(stay_slice(model, stay) + 1);
    if (stay->wake != NO_WAKE)
        __builtin_prefetch(&model->wakes.items[stay->wake]);
}

bool state_next(struct state_walk *walk, struct stretch *stretch)
{
    while (walk->ready_taken == walk->ready_count) {
        size_t index = walk->next_stay++;
        if (index > walk->stays.count)
            return false;
        const struct stay *before = index ? &walk->stays.items[index - 1] : NULL;
        const struct stay *stay = index < walk->stays.count ? &walk->stays.items[index] : NULL;
        if (before && slice_end_ns(stay_slice(walk->model, before)) >= walk->end_ns)
            return false;
        if (stay && index + FETCH_AHEAD < walk->stays.count)
            fetch(walk->model, stay + FETCH_AHEAD);
        walk->ready_taken = walk->ready_count = 0;
        offer_off_core(walk, before, stay);
        if (stay) {
            const struct slice *slice = stay_slice(walk->model, stay);
            offer(walk, (struct stretch){slice->start_ns, slice_end_ns(slice), STATE_RUNNING, slice,
                                         stay->core, before ? before->core : NO_CORE, NO_THREAD});
        }
    }
    *stretch = walk->ready[walk->ready_taken++];
    return true;
}
