// Merges the runs in which events already ascend.
#include "formats/event_queue.h"

#include "base/units.h"
#include "formats/merge.h"

// What is to be taken of a run, and where the whole of it ends.
struct cut_run {
    struct run taken;
    const struct event *end;
};

typedef ARRAY(struct cut_run) run_list;

static void find_runs(const struct event_queue *queue, int64_t before_ns, run_list *runs)
{
    const struct event *at = queue->waiting.items, *end = at + queue->waiting.count;
    while (at < end) {
        const struct event *first = at++;
        while (at < end && at->time_ns >= at[-1].time_ns)
            at++;
        array_push(runs, {{first, first + first_at_least(first, at - first, time_ns, before_ns)}, at});
    }
}

static bool give_run(void *context, size_t index, struct run *run)
{
    struct run *taken = &((run_list *)context)->items[index].taken;
    *run = *taken;
    taken->at = taken->end;
    return run->at < run->end;
}

static void keep_rest(struct event_queue *queue, const run_list *runs)
{
    queue->kept = 0;
    array_each (run, runs) {
        size_t count = run->end - run->taken.end;
        memmove(queue->waiting.items + queue->kept, run->taken.end, count * sizeof *run->end);
        queue->kept += count;
    }
    queue->waiting.count = queue->kept;
}

static void take_before(struct event_queue *queue, int64_t before_ns)
{
    if (!queue->waiting.count)
        return;
    AUTO_ARRAY run_list runs = {0};
    find_runs(queue, before_ns, &runs);
    AUTO(merge_free) struct merge *merge = merge_start(runs.count, give_run, &runs);
    struct event batch[SINK_BATCH];
    for (size_t count; (count = merge_next(merge, batch, COUNT_OF(batch)));) {
        for (struct event *event = batch; event < batch + count; event++) {
            if (event->time_ns < queue->taken_ns) {
                event->time_ns = queue->taken_ns;
                queue->late++;
            }
            queue->taken_ns = event->time_ns;
            queue->take(queue->context, event);
        }
    }
    keep_rest(queue, &runs);
}

void event_queue_add(struct event_queue *queue, const struct event *events, size_t count)
{
    if (!count)
        return;
    array_reserve(&queue->waiting, count);
    memcpy(queue->waiting.items + queue->waiting.count, events, count * sizeof *events);
    queue->waiting.count += count;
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
}
