// A wait for a core, part by part.
//
// The scheduler never idles a core that has a thread to run, unless that thread is throttled. So a throttle
// starts where the thread's core goes idle under it, and lasts until one of the program's threads runs there.
// Where other programs keep the core busy, only a timed refill shows it: the program was throttled on that
// core from its last switch there until the refill.
#include "analyzer/threads/core_waits.h"

#include "base/buffer.h"
#include "base/text.h"
#include "base/units.h"

enum {
    SLOWEST_IDLE_EXIT_NS = 2 * NS_PER_MS,
    SLOWEST_CROSSED_WAKE_NS = NS_PER_MS,
    WIDEST_TIMED_REFILL_NS = 10 * NS_PER_MS,
};

struct throttle_watch {
    const struct model *model;
    uint32_t thread;
    const struct stretch *wait;
    bool has_quota, throttled;
    bool follows_program; // the next part is the first since one of the program's threads held the core
    int64_t refilled_ns;  // the end of the throttle, where a timed refill gives it; else 0
};

// The end of the timed refill that the thread waits for, if none of the program runs on its core before that.
static int64_t awaited_refill_ns(const struct throttle_watch *watch, const struct wait_part *part)
{
    const struct model *model = watch->model;
    size_t next =
        first_at_least(model->refills.items, model->refills.count, until_ns, part->during.start_ns + 1);
    if (next == model->refills.count)
        return 0;
    const struct refill *refill = &model->refills.items[next];
    if (refill->until_ns - refill->since_ns > WIDEST_TIMED_REFILL_NS ||
        refill->since_ns > watch->wait->end_ns || refill->since_ns <= part->during.start_ns)
        return 0;
    each_row (slice,
              core_slices(model, part->core, (struct interval){part->during.start_ns + 1, refill->since_ns}))
        if (model->threads.items[slice->occupant].is_target)
            return 0;
    return refill->until_ns;
}

// Where the refills are known, a wait that none ends was only a core that was slow to wake up.
static bool may_await_refill(const struct throttle_watch *watch)
{
    const struct model *model = watch->model;
    size_t next = first_at_least(model->refills.items, model->refills.count, until_ns, watch->wait->start_ns);
    return !model->refills.count || !watch->wait->has_slice ||
           (next < model->refills.count && model->refills.items[next].since_ns <= watch->wait->end_ns);
}

// A thread that blocks is also reported as runnable where its wake-up crosses the switch; it is then soon
// back. Some kernels misprint a sleep too, as a later wake-up shows. The kernel's workers have no quota.
static bool is_held_back(const struct throttle_watch *watch, const struct wait_part *idle)
{
    const struct stretch *wait = watch->wait;
    if (!lost_its_core_to_idle(wait) || idle->during.start_ns != wait->start_ns)
        return false;
    if (watch->has_quota)
        return true;
    if (idle->during.end_ns - idle->during.start_ns < SLOWEST_CROSSED_WAKE_NS ||
        starts_with(thread_name(watch->model, watch->thread), "kworker/"))
        return false;
    each_row (wake, wakes_of(watch->model, watch->thread, (struct interval){wait->start_ns, wait->end_ns}))
        return false;
    return true;
}

// It may shorten the part.
static void watch_part(struct throttle_watch *watch, struct wait_part *part)
{
    bool is_program = watch->model->threads.items[part->holder].is_target;
    if (is_program || (watch->refilled_ns && part->during.start_ns >= watch->refilled_ns)) {
        watch->throttled = false;
        watch->refilled_ns = 0;
        watch->follows_program = true;
    }
    if (watch->has_quota && watch->follows_program && !is_program) {
        watch->follows_program = false;
        watch->refilled_ns = awaited_refill_ns(watch, part);
        watch->throttled = watch->refilled_ns;
    }
    if (watch->refilled_ns)
        part->during.end_ns = MIN(part->during.end_ns, watch->refilled_ns);
    else if (part->holder == OCCUPANT_IDLE)
        watch->throttled |=
            is_held_back(watch, part) ||
            (watch->has_quota && part->during.end_ns - part->during.start_ns > SLOWEST_IDLE_EXIT_NS &&
             may_await_refill(watch));
    else if (!watch->has_quota)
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
    struct throttle_watch watch = {model, thread, wait, ran_out_of_quota(model, thread)};
    // Whether a part is throttled depends on those before it, and must not depend on the range.
    struct interval scanned = {wait->start_ns, wait->end_ns};
    if (!wait_may_be_throttled(model, thread, wait))
        scanned = (struct interval){MAX(wait->start_ns, range.start_ns), MIN(wait->end_ns, range.end_ns)};
    for (int64_t at_ns = scanned.start_ns; at_ns < scanned.end_ns;) {
        struct queued queued = wait_place(model, thread, wait, at_ns, scanned.end_ns);
        watch = (struct throttle_watch){model, thread, wait, watch.has_quota, .follows_program = true};
        each_row (slice, core_slices(model, queued.core, queued.during)) {
            for (int64_t end_ns = MIN(slice->end_ns, queued.during.end_ns); at_ns < end_ns;) {
                struct wait_part part = {{at_ns, end_ns}, queued.core, slice->occupant};
                watch_part(&watch, &part);
                if (!visit_within(part, range, visit, context))
                    return;
                at_ns = part.during.end_ns;
            }
        }
        struct wait_part rest = {{at_ns, queued.during.end_ns}, NO_CORE, OCCUPANT_UNOBSERVED};
        if (!visit_within(rest, range, visit, context))
            return;
        at_ns = queued.during.end_ns;
    }
}

void warn_of_throttle_precision(const struct model *model, struct result *result)
{
    int64_t widest_ns = 0, timed = 0;
    array_each (refill, &model->refills) {
        if (refill->until_ns - refill->since_ns <= WIDEST_TIMED_REFILL_NS) {
            widest_ns = MAX(widest_ns, refill->until_ns - refill->since_ns);
            timed++;
        }
    }
    AUTO_BUFFER struct buffer words = {0};
    buffer_text(&words, "the kernel does not trace throttling");
    if (timed)
        buffer_printf(&words, ": %s of %s refills of the quota were timed, to within %s",
                      format_count(timed).text, format_count((int64_t)model->refills.count).text,
                      format_duration(widest_ns).text);
    if (!timed || timed < (int64_t)model->refills.count)
        buffer_printf(
            &words,
            "%s it is inferred from cores that stood idle under a runnable thread, and may be missed where "
            "other programs kept them busy",
            timed ? "; elsewhere" : ":");
    result_warn(result, "%s%s", words.bytes,
                timed || model->wake_stack_count ? "" : "; `ccviz record --why` times the quota's refills");
}
