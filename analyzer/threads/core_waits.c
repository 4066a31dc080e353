// A wait for a core, part by part.
//
// The scheduler never idles a core that has a thread to run, unless that thread is throttled. So a throttle
// starts where the thread's core goes idle under it, and lasts until one of the program's threads runs there.
#include "analyzer/threads/core_waits.h"

#include "analyzer/threads/queues.h"
#include "base/units.h"

enum {
    SLOWEST_IDLE_EXIT_NS = 2 * NS_PER_MS,
};

static bool ran_out_of_quota(const struct model *model, uint32_t thread)
{
    return model->threads.items[thread].is_target && model->facts.counters.throttled_periods.value > 0;
}

static bool lost_its_core_to_idle(const struct stretch *wait)
{
    return wait->state == STATE_PREEMPTED && wait->cause == OCCUPANT_IDLE;
}

bool wait_may_be_throttled(const struct model *model, uint32_t thread, const struct stretch *wait)
{
    return lost_its_core_to_idle(wait) || ran_out_of_quota(model, thread);
}

struct throttle_watch {
    const struct model *model;
    const struct stretch *wait;
    bool has_quota, throttled;
};

static void watch_part(struct throttle_watch *watch, struct wait_part *part)
{
    if (part->holder == OCCUPANT_IDLE)
        watch->throttled |=
            (lost_its_core_to_idle(watch->wait) && part->during.start_ns == watch->wait->start_ns) ||
            (watch->has_quota && part->during.end_ns - part->during.start_ns > SLOWEST_IDLE_EXIT_NS);
    else if (!watch->has_quota || watch->model->threads.items[part->holder].is_target)
        watch->throttled = false;
    part->throttled = watch->throttled;
}

static bool visit_within(struct wait_part part, struct interval range,
                         bool (*visit)(void *context, const struct wait_part *part), void *context)
{
    part.during.start_ns = MAX(part.during.start_ns, range.start_ns);
    part.during.end_ns = MIN(part.during.end_ns, range.end_ns);
    if (part.during.start_ns >= range.end_ns)
        return false;
    return part.during.end_ns <= part.during.start_ns || visit(context, &part);
}

void wait_parts_visit(const struct model *model, uint32_t thread, const struct stretch *wait,
                      struct interval range, bool (*visit)(void *context, const struct wait_part *part),
                      void *context)
{
    struct throttle_watch watch = {model, wait, ran_out_of_quota(model, thread)};
    // Whether a part is throttled depends on those before it, and must not depend on the range.
    struct interval scanned = {wait->start_ns, wait->end_ns};
    if (!wait_may_be_throttled(model, thread, wait))
        scanned = (struct interval){MAX(wait->start_ns, range.start_ns), MIN(wait->end_ns, range.end_ns)};
    for (int64_t at_ns = scanned.start_ns; at_ns < scanned.end_ns;) {
        struct queued queued = wait_place(model, thread, wait, at_ns, scanned.end_ns);
        watch.throttled = false;
        each_row (slice, core_slices(model, queued.core, queued.during)) {
            struct wait_part part = {{at_ns, MIN(slice->end_ns, queued.during.end_ns)}, queued.core, slice->occupant};
            if (part.during.end_ns <= at_ns)
                continue;
            watch_part(&watch, &part);
            if (!visit_within(part, range, visit, context))
                return;
            at_ns = part.during.end_ns;
        }
        struct wait_part rest = {{at_ns, queued.during.end_ns}, NO_CORE, OCCUPANT_UNOBSERVED};
        if (!visit_within(rest, range, visit, context))
            return;
        at_ns = queued.during.end_ns;
    }
}

void warn_of_throttle_precision(const struct model *model, struct result *result)
{
    (void)model;
    result_warn(result, "throttling is inferred from cores that stood idle under a runnable thread, so it is a "
                        "lower bound; `ccviz record --why` also times the quota's refills");
}
