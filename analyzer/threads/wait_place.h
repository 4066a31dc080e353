// On which core a waiting thread was queued.
#pragma once

#include "analyzer/model/sweep.h"
#include "analyzer/threads/states.h"

// The part of a wait from `start_ns` to the next migration, or to `end_ns`.
struct queued {
    struct interval during;
    unsigned core; // NO_CORE where nothing tells
};

struct queued wait_place(const struct model *model, uint32_t thread, const struct stretch *wait,
                         int64_t start_ns, int64_t end_ns);

static inline bool wait_may_move(const struct stretch *wait)
{
    return !wait->has_slice || wait->slice.flags & SLICE_MIGRATED;
}

// `move` is the wait's first migration after `start_ns`, else its last, else NULL.
ALWAYS_INLINE struct queued wait_place_by(const struct model *model, const struct stretch *wait,
                                          const struct migration *move, int64_t start_ns, int64_t end_ns)
{
    if (move && move->time_ns > start_ns)
        return (struct queued){{start_ns, MIN(end_ns, move->time_ns)}, move->from_core};
    // With no migrations to go by, a preempted thread stays where it was, and a woken one is where it will
    // run.
    bool stayed = !model->has_migrations && wait->state == STATE_PREEMPTED;
    return (struct queued){{start_ns, end_ns},
                           wait->has_slice && !stayed ? wait->core
                           : move                     ? move->to_core
                                                      : wait->previous_core};
}

// As wait_place, for a wait that the sweep is visiting.
ALWAYS_INLINE struct queued swept_wait_place(const struct model *model, struct sweep *sweep, uint32_t thread,
                                             const struct stretch *wait, int64_t start_ns, int64_t end_ns)
{
    const struct migration *move = NULL;
    if (wait_may_move(wait) &&
        !sweep_migration(sweep, thread, (struct interval){wait->start_ns, wait->end_ns}, start_ns, &move))
        return wait_place(model, thread, wait, start_ns, end_ns);
    return wait_place_by(model, wait, move, start_ns, end_ns);
}
