// Merges the runs in which events already ascend, through a heap of those runs.
#include "formats/event_queue.h"

#include "base/units.h"

struct run {
    int64_t time_ns; // of the event at `at`
    struct event *at, *end;
};

typedef ARRAY(struct run) run_list;

static bool comes_first(const struct run *a, const struct run *b)
{
    return ((__uint128_t)a->time_ns << 64 | (uintptr_t)a->at) <
           ((__uint128_t)b->time_ns << 64 | (uintptr_t)b->at);
}

static inline void sift_down(struct run *heap, size_t count, size_t hole, struct run run)
{
    for (size_t child; (child = 2 * hole + 1) < count; hole = child) {
        child += child + 1 < count && comes_first(&heap[child + 1], &heap[child]);
        if (!comes_first(&heap[child], &run))
            break;
        heap[hole] = heap[child];
    }
    heap[hole] = run;
}

static void find_runs(struct event_queue *queue, run_list *runs)
{
    struct event *at = queue->waiting.items, *end = at + queue->waiting.count;
    while (at < end) {
        struct event *first = at++;
        while (at < end && at->time_ns >= at[-1].time_ns)
            at++;
        array_push(runs, {first->time_ns, first, at});
    }
}

static int by_place(const void *a, const void *b)
{
    return COMPARE(((const struct run *)a)->at, ((const struct run *)b)->at);
}

static void keep_rest(struct event_queue *queue, run_list *runs)
{
    array_sort(runs, by_place);
    queue->kept = 0;
    array_each (run, runs) {
        memmove(queue->waiting.items + queue->kept, run->at, (run->end - run->at) * sizeof *run->at);
        queue->kept += run->end - run->at;
    }
    queue->waiting.count = queue->kept;
}

static void take_through(struct event_queue *queue, int64_t last_ns)
{
    if (!queue->waiting.count)
        return;
    AUTO_ARRAY run_list heap = {0};
    find_runs(queue, &heap);
    for (size_t i = heap.count / 2; i--;)
        sift_down(heap.items, heap.count, i, heap.items[i]);
    while (heap.count && heap.items[0].time_ns <= last_ns) {
        struct run run = heap.items[0];
        struct event *event = run.at++;
        queue->late += event->time_ns < queue->taken_ns;
        queue->taken_ns = event->time_ns = MAX(event->time_ns, queue->taken_ns);
        queue->take(queue->context, event);
        if (run.at < run.end)
            run.time_ns = run.at->time_ns;
        else
            run = heap.items[--heap.count];
        sift_down(heap.items, heap.count, 0, run);
    }
    keep_rest(queue, &heap);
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
        take_through(queue, before_ns - 1);
}

void event_queue_finish(struct event_queue *queue, struct trace_facts *facts)
{
    take_through(queue, INT64_MAX);
    if (!queue->late)
        return;
    facts_damage(facts, "%s event%s came too far out of time order to be put in place, and took a later time",
                 format_count(queue->late).text, plural(queue->late));
}

void event_queue_free(struct event_queue *queue)
{
    array_free(&queue->waiting);
}
