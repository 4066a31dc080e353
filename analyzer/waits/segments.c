// What `why` and `path` are made of.
#include "analyzer/waits/segments.h"

#include "analyzer/threads/block_scan.h"
#include "analyzer/threads/core_waits.h"
#include "base/units.h"

const char *const segment_state_keys[SEGMENT_STATES] = {"running", "waiting", "blocked", "unknown"};

const char *segment_reason(const struct segment *segment)
{
    if (segment->state == SEGMENT_BLOCKED)
        return reason_names[cause_reason(&segment->cause)].key;
    return segment->throttled ? "throttled" : NULL;
}

struct waiting {
    segment_list *segments;
    struct segment plain;
};

static bool add_part(void *context, const struct wait_part *part)
{
    struct waiting *waiting = context;
    struct segment segment = waiting->plain;
    segment.start_ns = part->during.start_ns;
    segment.end_ns = part->during.end_ns;
    segment.core = part->core;
    segment.throttled = part->throttled;
    bool is_named = part->holder == OCCUPANT_IDLE || part->holder >= FIRST_THREAD;
    segment.behind = is_named && !part->throttled ? part->holder : NO_THREAD;
    struct segment *last = segment.start_ns > waiting->plain.start_ns ? array_last(waiting->segments) : NULL;
    if (last && last->core == segment.core && last->throttled == segment.throttled &&
        last->behind == segment.behind)
        last->end_ns = segment.end_ns;
    else
        array_push(waiting->segments, segment);
    return true;
}

void segments_add(segment_list *segments, const struct stack_kinds *kinds, uint32_t thread,
                  const struct stretch *stretch, struct interval range)
{
    struct segment segment = {MAX(stretch->start_ns, range.start_ns),
                              MIN(stretch->end_ns, range.end_ns),
                              thread,
                              SEGMENT_UNKNOWN,
                              .core = NO_CORE,
                              .behind = NO_THREAD,
                              .cause.stack = NO_STACK};
    if (stretch->state == STATE_PREEMPTED || stretch->state == STATE_WOKEN) {
        segment.state = SEGMENT_WAITING;
        wait_parts_visit(kinds->model, thread, stretch, range, add_part,
                         &(struct waiting){segments, segment});
        return;
    }
    if (stretch->state == STATE_RUNNING) {
        segment.state = SEGMENT_RUNNING;
        segment.core = stretch->core;
    } else if (stretch_is_block(stretch)) {
        segment.state = SEGMENT_BLOCKED;
        segment.cause = block_cause(kinds, thread, stretch);
        segment.interrupt = block_interrupt(kinds->model, stretch);
    }
    array_push(segments, segment);
}

uint32_t stretch_stand_in(const struct model *model, uint32_t thread, const struct stretch *stretch)
{
    if (stretch_is_unborn(model, thread, stretch))
        return model->threads.items[thread].parent;
    return stretch_is_block(stretch) ? block_waker(stretch) : NO_THREAD;
}

struct life_walk life_walk(const struct model *model, uint32_t thread, struct interval range)
{
    return (struct life_walk){state_walk(model, thread, range.start_ns, range.end_ns), range.start_ns,
                              range.end_ns};
}

void recognize_first_block(const struct model *model, uint32_t thread, struct stretch *stretch)
{
    const struct thread *life = &model->threads.items[thread];
    if (stretch->state != STATE_UNKNOWN || stretch->start_ns > 0 || stretch->previous_core != NO_CORE ||
        life->forked || life->born_ns)
        return;
    struct stretch next;
    for (struct state_walk walk = state_walk(model, thread, stretch->end_ns, stretch->end_ns + 1);
         state_next(&walk, &next);) {
        if (next.state == STATE_WOKEN && next.start_ns == stretch->end_ns) {
            stretch->state = STATE_SLEEPING;
            stretch->cause = next.cause;
            stretch->waker_core = next.waker_core;
            stretch->wake_context = next.wake_context;
            return;
        }
    }
}

bool stretch_ends_in_birth(const struct model *model, uint32_t thread, const struct stretch *stretch)
{
    if (stretch->has_slice || stretch->previous_core != NO_CORE)
        return false;
    each_row (wake, wakes_of(model, thread, (struct interval){stretch->end_ns, stretch->end_ns + 1}))
        return wake->source == WAKE_NEW;
    return false;
}

static bool saw_everything_until(const struct model *model, int64_t time_ns)
{
    return model->facts.recorded_throughout && !model->facts.targets_only &&
           !(model->gap_times.count && model->gap_times.items[0].start_ns < time_ns) &&
           !(model->pauses.count && model->pauses.items[0].start_ns < time_ns);
}

bool life_next(struct life_walk *walk, struct stretch *stretch)
{
    const struct model *model = walk->states.model;
    const struct thread *thread = &model->threads.items[walk->states.thread];
    if (walk->at_ns >= walk->end_ns)
        return false;
    *stretch = (struct stretch){0, thread->born_ns, STATE_UNKNOWN, NO_THREAD, NO_CORE, NO_CORE};
    while (stretch->end_ns <= walk->at_ns)
        if (!state_next(&walk->states, stretch))
            *stretch = (struct stretch){walk->at_ns, walk->end_ns, STATE_UNKNOWN, NO_THREAD, NO_CORE, 0};
    stretch->start_ns = MIN(stretch->start_ns, walk->at_ns);
    if (saw_everything_until(model, stretch->end_ns) ||
        stretch_ends_in_birth(model, walk->states.thread, stretch))
        recognize_first_block(model, walk->states.thread, stretch);
    walk->at_ns = stretch->end_ns;
    return true;
}

static int64_t last_ran_ns(const struct model *model, uint32_t thread, struct interval range)
{
    each_row (stay, thread_stays_backward(model, thread, range))
        return MIN(stay->slice.end_ns, range.end_ns);
    return -1;
}

static struct ccviz_error *choose_thread(const struct model *model, const struct selection *selection,
                                         bool only_one, struct trail *trail)
{
    uint32_t marker = selection->span.mark.thread;
    if (selection->span.nth && marker >= FIRST_THREAD &&
        (!selection->by_thread || selection->threads[marker])) {
        trail->thread = marker;
        return NULL;
    }
    size_t alive = 0, selected = 0;
    for (uint32_t thread = FIRST_THREAD; thread < model->threads.count; thread++)
        selected += selection->threads[thread];
    int64_t latest_ns = INT64_MIN;
    for (uint32_t thread = FIRST_THREAD; thread < model->threads.count; thread++) {
        const struct thread *life = &model->threads.items[thread];
        if (!selection->threads[thread] || life->died_ns <= trail->range.start_ns)
            continue;
        alive += life->born_ns < trail->range.end_ns;
        int64_t ran_ns = selected > 1 && life->born_ns < trail->range.end_ns
                             ? last_ran_ns(model, thread, trail->range)
                             : -2;
        if (ran_ns > latest_ns) {
            latest_ns = ran_ns;
            trail->thread = thread;
        }
    }
    if (trail->thread == NO_THREAD)
        return error_new("%s: no selected thread is alive from %s on; choose an earlier --zoom", model->name,
                         format_seconds(trail->range.start_ns).text);
    if (only_one && alive > 1)
        return error_usage(
            "%s threads are selected, and this follows one: give --thread TID, such as %d for %s, "
            "or --zoom mark:NAME#slowest. `ccviz blocks` lists the longest waits",
            format_count((int64_t)alive).text, model->threads.items[trail->thread].tid,
            thread_name(model, trail->thread));
    return NULL;
}

struct ccviz_error *trail_choose(const struct model *model, const struct selection *selection, bool only_one,
                                 struct trail *trail)
{
    *trail = (struct trail){NO_THREAD, {selection->start_ns, MIN(selection->end_ns, model->end_ns)}};
    TRY(choose_thread(model, selection, only_one, trail));
    const struct thread *thread = &model->threads.items[trail->thread];
    trail->range.end_ns = MAX(trail->range.start_ns, MIN(trail->range.end_ns, thread->died_ns));
    int64_t start_ns = thread->is_target ? program_start_ns(model) : 0;
    if (start_ns < trail->range.end_ns)
        trail->range.start_ns = MAX(trail->range.start_ns, start_ns);
    return NULL;
}
