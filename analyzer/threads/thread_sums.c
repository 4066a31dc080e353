// Adds stretches to their threads' sums. Every stretch of a range passes through here.
#include "analyzer/threads/thread_sums.h"

#include "analyzer/threads/core_waits.h"

enum {
    MOST_PARTS_A_WAIT = 256, // or a run queue of thousands would cost its length squared
    THREADS_IN_CACHE = 512,
    CACHE_LINE_BYTES = 64,
};

static inline bool in_window(const struct measuring *measuring, int64_t time_ns)
{
    return time_ns >= measuring->window.start_ns && time_ns < measuring->window.end_ns;
}

struct wait_tally {
    struct thread_sums *sums;
    size_t parts_left;
};

static inline bool add_part(void *context, const struct wait_part *part)
{
    struct wait_tally *tally = context;
    int64_t ns = part->during.end_ns - part->during.start_ns;
    if (part->throttled) {
        tally->sums->blame.throttled_ns += ns;
        return true;
    }
    if (part->holder >= FIRST_THREAD)
        ledger_add(&tally->sums->holders, FIRST_SEEN, part->holder, ns);
    if (--tally->parts_left == 0)
        tally->sums->blame.behind_is_partial = true;
    return tally->parts_left;
}

static inline void add_wait(const struct measuring *measuring, struct sweep *sweep, uint32_t thread,
                            const struct stretch *wait)
{
    struct thread_sums *sums = &measuring->sums[thread];
    struct thread_times *times = &sums->times;
    int64_t length_ns = wait->end_ns - wait->start_ns;
    if (wait->has_slice && in_window(measuring, wait->end_ns)) {
        array_push(&sums->waits, length_ns);
        latency_add(&times->latency, (struct latency){1, .max_ns = length_ns, .max_at_ns = wait->start_ns});
    }
    sums->lead_ns = MAX(sums->lead_ns, measuring->window.start_ns - wait->start_ns);
    sums->overhang_ns = MAX(sums->overhang_ns, wait->end_ns - measuring->window.end_ns);
    bool is_named =
        (wait->cause != NO_THREAD) & ((wait->cause == OCCUPANT_IDLE) | (wait->cause >= FIRST_THREAD));
    if (is_named && in_window(measuring, wait->start_ns))
        ledger_add(wait->state == STATE_WOKEN ? &sums->wakers : &sums->preempters, FIRST_TO_GET_THERE,
                   wait->cause, 1);
    struct beside_idle beside = queues_beside_idle(measuring->queues, sweep, thread, wait);
    times->beside_idle_ns += beside.any_ns;
    times->beside_allowed_idle_ns += beside.allowed_ns;
    if (length_ns >= LONG_WAIT_NS)
        beside_idle_add(&times->in_long_waits, beside);
    // The search's limit is for the whole wait, so one window takes all of it.
    if (measuring->kinds && window_owns(measuring->window, measuring->selection, wait))
        swept_wait_parts_visit(measuring->model, sweep, thread, wait, selection_range(measuring->selection),
                               add_part, &(struct wait_tally){sums, MOST_PARTS_A_WAIT});
}

static inline void add_block(const struct measuring *measuring, uint32_t thread, const struct stretch *block,
                             int64_t ns)
{
    struct thread_sums *sums = &measuring->sums[thread];
    struct block_cause cause = block_cause(measuring->kinds, thread, block);
    sums->blame.blocked_ns[cause_reason(&cause)] += ns;
    if (block_waker(block) != NO_THREAD)
        ledger_add(&sums->blockers, FIRST_SEEN, block_waker(block), ns);
}

// Thousands of threads' sums do not fit the processor's cache.
ALWAYS_INLINE void fetch_ahead(const struct thread_sums *soon, const struct thread_sums *later)
{
    for (size_t at = 0; at < sizeof *later; at += CACHE_LINE_BYTES)
        __builtin_prefetch((const char *)later + at, 1);
    if (soon->waits.items)
        __builtin_prefetch(soon->waits.items + soon->waits.count, 1);
    const ledger *ledgers[] = {&soon->wakers, &soon->preempters, &soon->blockers, &soon->holders};
    for (size_t i = 0; i < COUNT_OF(ledgers); i++)
        if (ledgers[i]->items)
            __builtin_prefetch(ledgers[i]->items + ledgers[i]->count, 1);
}

static void add_stretches(void *context, struct sweep *sweep, uint32_t thread,
                          const struct stretch *stretches, size_t count)
{
    const struct measuring *measuring = context;
    struct thread_times *times = &measuring->sums[thread].times;
    if (measuring->model->threads.count > THREADS_IN_CACHE && sweep->soon_thread)
        fetch_ahead(&measuring->sums[sweep->soon_thread], &measuring->sums[sweep->later_thread]);
    for (const struct stretch *stretch = stretches; stretch < stretches + count; stretch++) {
        unsigned state = shown_state(measuring->selection, stretch);
        int64_t ns = MAX(0, MIN(stretch->end_ns, measuring->window.end_ns) -
                                MAX(stretch->start_ns, measuring->window.start_ns));
        times->state_ns[state] += ns;
        if (state == STATE_RUNNING) {
            times->listed |=
                ns || in_window(measuring, stretch->start_ns) || slice_ends_in_switch(&stretch->slice);
        } else if (state == STATE_PREEMPTED || state == STATE_WOKEN) {
            times->listed |= ns > 0;
            add_wait(measuring, sweep, thread, stretch);
        } else if (measuring->kinds && ns && stretch_is_block(stretch)) {
            add_block(measuring, thread, stretch, ns);
        }
    }
}

void thread_sums_measure(struct measuring *measuring, struct interval window)
{
    measuring->window = window;
    queues_enter(measuring->queues, window);
    states_sweep(measuring->model, measuring->selection->threads, window, IN_PARALLEL, add_stretches,
                 measuring);
}
