// Merges the runs in which events already ascend.
#include "formats/event_queue.h"

#include "base/units.h"

// Gives each run's part that is to be taken.
static void find_runs(struct event_queue *queue, int64_t before_ns)
{
    const struct event *at = queue->waiting.items, *end = at + queue->waiting.count;
    queue->runs.count = 0;
    while (at < end) {
        const struct event *first = at++;
        while (at < end && at->time_ns >= at[-1].time_ns)
            at++;
        array_push(&queue->runs, {first, first + first_at_least(first, at - first, time_ns, before_ns)});
    }
}

static void keep_rest(struct event_queue *queue)
{
    const struct run *runs = queue->runs.items;
    queue->kept = 0;
    for (size_t i = 0; i < queue->runs.count; i++) {
        const struct event *end =
            i + 1 < queue->runs.count ? runs[i + 1].at : queue->waiting.items + queue->waiting.count;
        memmove(queue->waiting.items + queue->kept, runs[i].end, (end - runs[i].end) * sizeof *end);
        queue->kept += end - runs[i].end;
    }
    queue->waiting.count = queue->kept;
}

static void take_before(struct event_queue *queue, int64_t before_ns)
{
    if (!queue->waiting.count)
        return;
    find_runs(queue, before_ns);
    time_order_runs(&queue->order, queue->runs.items, queue->runs.count);
    array_each (placed, &queue->order.placed) {
        struct event event = *placed->event;
        if (event.time_ns < queue->taken_ns) {
            event.time_ns = queue->taken_ns;
            queue->late++;
        }
        queue->taken_ns = event.time_ns;
        queue->take(queue->context, &event);
    }
    keep_rest(queue);
}

void event_queue_add(struct event_queue *queue, const struct event *events, size_t count)
{
    array_append(&queue->waiting, events, count);
}

void event_queue_release(struct event_queue *queue, int64_t before_ns)
{
    // A release looks at every waiting event, so it waits until a fair share of them are new.
    if (queue->waiting.count > queue->kept + queue->kept / 2)
        take_before(queue, before_ns);
}

void event_queue_finish(struct event_queue *queue, struct trace_facts *facts)
{
    take_before(queue, INT64_MAX);
    if (!queue->late)
        return;
    facts_damage(facts, "%s event%s came too far out of time order to be put in place, and took a later time",
                 format_count(queue->late).text, plural(queue->late));
}

void event_queue_free(struct event_queue *queue)
{
    array_free(&queue->waiting);
    array_free(&queue->runs);
    time_order_free(&queue->order);
}
