// A thread's life as a run of states.
#include "analyzer/threads/states.h"

#include "analyzer/model/sweep.h"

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

// The stretches that one stay brings, as far as they meet the range.
struct offers {
    const struct model *model;
    struct interval range;
    struct stretch *stretches;
    size_t count;
};

ALWAYS_INLINE void offer(struct offers *offers, struct stretch stretch)
{
    bool may_be_empty = stretch.state == STATE_RUNNING || (is_wait(stretch.state) && stretch.has_slice);
    if ((may_be_empty || stretch.end_ns > stretch.start_ns) && stretch.end_ns >= offers->range.start_ns &&
        stretch.start_ns < offers->range.end_ns)
        offers->stretches[offers->count++] = stretch;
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
        if (next_core == NO_CORE && is_wait(stretch.state))
            until_ns = CLAMP_TO(core->observed_until_ns, stretch.start_ns, until_ns);
    }
    return until_ns;
}

static void offer_known_part(struct offers *offers, struct stretch stretch, unsigned next_core)
{
    int64_t until_ns = known_until_ns(offers->model, stretch, next_core);
    if (stretch.state == STATE_UNKNOWN || until_ns == stretch.end_ns) {
        offer(offers, stretch);
        return;
    }
    struct stretch unknown = {until_ns,  stretch.end_ns, STATE_UNKNOWN,
                              NO_THREAD, NO_CORE,        stretch.previous_core};
    stretch.end_ns = until_ns;
    if (is_wait(stretch.state)) {
        stretch.has_slice = false;
        stretch.core = NO_CORE;
    } else {
        stretch.cause = NO_THREAD;
    }
    offer(offers, stretch);
    offer(offers, unknown);
}

ALWAYS_INLINE void offer_while_known(struct offers *offers, struct stretch stretch, unsigned next_core,
                                     bool is_known)
{
    if (is_known)
        offer(offers, stretch);
    else
        offer_known_part(offers, stretch, next_core);
}

// The time between the slice that the thread left and the stay `after`. Either may be missing.
ALWAYS_INLINE void offer_off_core(struct offers *offers, const struct thread *thread,
                                  const struct slice *left, const struct stay *after, bool is_known)
{
    const struct model *model = offers->model;
    const struct slice *next = after ? &after->slice : NULL;
    int64_t from_ns = left ? left->end_ns : thread->born_ns;
    int64_t to_ns = MAX(from_ns, next ? next->start_ns : MIN(thread->died_ns, model->end_ns));
    struct wake wake = after ? after->wake : thread->last_wake;
    uint16_t previous_core = left ? left->core : NO_CORE, next_core = next ? next->core : NO_CORE;
    enum thread_state state = left                           ? state_after[left->left]
                              : thread->forked && wake.known ? STATE_SLEEPING
                                                             : STATE_UNKNOWN;
    if (next && !(next->flags & SLICE_ENTERED))
        state = STATE_UNKNOWN;
    if (state == STATE_UNKNOWN && wake.time_ns < from_ns)
        wake.known = false;

    struct stretch wait = {from_ns,   to_ns,         STATE_PREEMPTED,  NO_THREAD,
                           next_core, previous_core, .has_slice = next};
    if (next)
        wait.slice = *next;
    if (left && state == STATE_PREEMPTED) {
        wait.cause = left->next_occupant;
        offer_while_known(offers, wait, next_core, is_known);
        return;
    }
    wait.start_ns = wake.known ? CLAMP_TO(wake.time_ns, from_ns, to_ns) : to_ns;
    wait.state = STATE_WOKEN;
    wait.cause = wake.known ? wake.waker : NO_THREAD;
    wait.waker_core = wake.core;
    wait.wake_context = wake.context;
    struct stretch block = {from_ns, wait.start_ns, state, NO_THREAD, NO_CORE, previous_core};
    if (left && state != STATE_UNKNOWN)
        block = (struct stretch){from_ns,       wait.start_ns, state,        wait.cause, previous_core,
                                 previous_core, wake.core,     wake.context, true,       *left};
    offer_while_known(offers, block, next_core, is_known);
    if (wake.known)
        offer_while_known(offers, wait, next_core, is_known);
}

ALWAYS_INLINE size_t offer_stay(struct offers offers, uint32_t thread, const struct slice *last,
                                const struct stay *stay, bool is_known)
{
    offer_off_core(&offers, &offers.model->threads.items[thread], last, stay, is_known);
    if (stay)
        offer(&offers, (struct stretch){stay->slice.start_ns, stay->slice.end_ns, STATE_RUNNING, NO_THREAD,
                                        stay->slice.core, last ? last->core : NO_CORE, .has_slice = true,
                                        .slice = stay->slice});
    return offers.count;
}

// Gives their number. The usual case is compiled apart, with its many tests folded away.
ALWAYS_INLINE size_t stretches_of_stay(const struct model *model, struct interval range, uint32_t thread,
                                       const struct slice *last, const struct stay *stay,
                                       struct stretch stretches[MOST_STRETCHES_A_STAY])
{
    struct offers offers = {model, range, stretches};
    if (last && stay && !model->pauses.count && !model->gaps.count)
        return offer_stay(offers, thread, last, stay, true);
    return offer_stay(offers, thread, last, stay, false);
}

struct state_walk state_walk(const struct model *model, uint32_t thread, int64_t start_ns, int64_t end_ns)
{
    if (!thread_may_live_in(model, thread, (struct interval){start_ns, end_ns}))
        return (struct state_walk){model, thread, start_ns, end_ns, .ended = true};
    struct stay before = {0};
    bool has_before = thread_stay_before(model, thread, start_ns, &before);
    return (struct state_walk){model,
                               thread,
                               start_ns,
                               end_ns,
                               thread_stays(model, thread, (struct interval){start_ns, INT64_MAX}),
                               before.slice,
                               has_before};
}

bool state_next(struct state_walk *walk, struct stretch *stretch)
{
    while (walk->ready_taken == walk->ready_count) {
        if (walk->ended || (walk->has_last && walk->last.end_ns >= walk->end_ns))
            return false;
        const struct stay *stay = row_next(&walk->stays);
        walk->ready_taken = 0;
        walk->ready_count =
            stretches_of_stay(walk->model, (struct interval){walk->start_ns, walk->end_ns}, walk->thread,
                              walk->has_last ? &walk->last : NULL, stay, walk->ready);
        walk->ended = !stay;
        if (stay) {
            walk->last = stay->slice;
            walk->has_last = true;
        }
    }
    *stretch = walk->ready[walk->ready_taken++];
    return true;
}

struct sweeping {
    const struct model *model;
    struct interval window;
    stretches_visitor *visit;
    void *context;
};

static void visit_stay(void *context, struct sweep *sweep, uint32_t thread, const struct slice *last,
                       const struct stay *stay)
{
    const struct sweeping *sweeping = context;
    struct stretch stretches[MOST_STRETCHES_A_STAY];
    size_t count = stretches_of_stay(sweeping->model, sweeping->window, thread, last, stay, stretches);
    sweeping->visit(sweeping->context, sweep, thread, stretches, count);
}

void states_sweep(const struct model *model, const bool *chosen, struct interval window,
                  enum window_order order, stretches_visitor *visit, void *context)
{
    sweep_stays(model, chosen, window, order, visit_stay, &(struct sweeping){model, window, visit, context});
}

struct visits {
    const struct selection *selection;
    struct interval window;
    stretch_visitor *visit;
    void *context;
};

static void visit_owned(void *context, struct sweep *sweep, uint32_t thread, const struct stretch *stretches,
                        size_t count)
{
    (void)sweep;
    const struct visits *visits = context;
    for (const struct stretch *stretch = stretches; stretch < stretches + count; stretch++)
        if (window_owns(visits->window, visits->selection, stretch))
            visits->visit(visits->context, thread, stretch);
}

void states_visit_in(enum window_order order, const struct model *model, const struct selection *selection,
                     stretch_visitor *visit, void *context)
{
    each_sweep_window (window, model, selection_range(selection))
        states_sweep(model, selection->threads, window, order, visit_owned,
                     &(struct visits){selection, window, visit, context});
}
