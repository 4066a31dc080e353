// Cuts the sources' blocks into batches of time, and hands those to a sink in order.
#include "formats/merge.h"

#include "base/time_heap.h"
#include "formats/time_order.h"

enum {
    // A batch should fit the processor's cache, and yet name each thread many times.
    LEAST_BATCH_EVENTS = 1 << 13,
    MOST_BATCH_EVENTS = 1 << 17,
    BATCH_EVENTS_A_SOURCE = 1024,
    MOST_BATCHES = 16,                             // under way at once
    MOST_EVENTS_UNDER_WAY = 6 * MOST_BATCH_EVENTS, // at about 130 bytes each
};

struct source {
    struct event_block block;
    size_t taken;
    int64_t floor_ns; // of the blocks before
};

struct source_run {
    size_t source, turn;
    struct run run;
};

typedef ARRAY(struct event_block) block_list;

struct batch {
    struct task task;
    ARRAY(struct source_run) runs;
    block_list ended; // the blocks whose last events are in it
    const struct drafter *drafter;
    struct time_order order;
    ARRAY(struct event) events;
    struct draft *draft;
};

struct merge {
    struct pool *pool;
    trade_block *trade;
    void *context;
    ARRAY(struct source) sources;
    time_heap block_ends;
    block_list spare_blocks;
    struct batch batches[MOST_BATCHES];
    size_t batch_events;
    size_t ahead, cut, given; // of batches
};

void event_block_measure(struct event_block *block)
{
    int64_t latest_ns = INT64_MIN;
    bool is_in_order = true;
    array_each (event, &block->events) {
        is_in_order &= event->time_ns >= latest_ns;
        latest_ns = MAX(latest_ns, event->time_ns);
    }
    block->latest_ns = latest_ns;
    block->is_in_order = is_in_order;
}

// The source must hold no block.
static bool take_block(struct merge *merge, size_t number)
{
    struct source *source = &merge->sources.items[number];
    if (merge->spare_blocks.count)
        source->block = merge->spare_blocks.items[--merge->spare_blocks.count];
    source->taken = source->block.events.count = 0;
    while (!source->block.events.count)
        if (!merge->trade(merge->context, number, &source->block))
            return false;
    source->block.latest_ns = MAX(source->block.latest_ns, source->floor_ns);
    return true;
}

struct merge *merge_start(struct pool *pool, size_t sources, trade_block *trade, void *context)
{
    struct merge *merge = allocate(1, sizeof *merge);
    *merge = (struct merge){pool, trade, context};
    merge->batch_events = CLAMP_TO(BATCH_EVENTS_A_SOURCE * sources, LEAST_BATCH_EVENTS, MOST_BATCH_EVENTS);
    merge->ahead = MIN(parallel_jobs() + 1, MIN(MOST_BATCHES, MOST_EVENTS_UNDER_WAY / merge->batch_events));
    for (size_t number = 0; number < sources; number++) {
        array_push(&merge->sources, {.floor_ns = INT64_MIN});
        if (take_block(merge, number))
            array_push(&merge->block_ends, {array_last(&merge->sources)->block.latest_ns, number});
    }
    time_heap_order(&merge->block_ends);
    return merge;
}

// Gives how many events it added.
static size_t add_run(struct merge *merge, struct batch *batch, size_t number, size_t until)
{
    struct source *source = &merge->sources.items[number];
    const struct event *events = source->block.events.items;
    size_t count = until - source->taken;
    if (count)
        array_push(&batch->runs,
                   {number, batch->runs.count, {events + source->taken, events + until, source->floor_ns}});
    source->taken = until;
    return count;
}

static size_t add_first_block_to_end(struct merge *merge, struct batch *batch)
{
    size_t number = merge->block_ends.items->source;
    struct source *source = &merge->sources.items[number];
    size_t count = add_run(merge, batch, number, source->block.events.count);
    array_push(&batch->ended, source->block);
    *source = (struct source){.floor_ns = source->block.latest_ns};
    if (take_block(merge, number))
        time_heap_move_first(&merge->block_ends, source->block.latest_ns);
    else
        time_heap_drop_first(&merge->block_ends);
    return count;
}

static size_t first_from(const struct source *source, int64_t time_ns)
{
    const struct event *events = source->block.events.items;
    size_t at = source->taken, count = source->block.events.count;
    if (source->floor_ns >= time_ns)
        return at;
    if (source->block.is_in_order)
        return at + first_at_least(events + at, count - at, time_ns, time_ns);
    while (at < count && events[at].time_ns < time_ns)
        at++;
    return at;
}

// A batch ends with the last event of some block.
static void cut_batch(struct merge *merge, struct batch *batch)
{
    struct timed_source last = {0};
    for (size_t count = 0; count < merge->batch_events && merge->block_ends.count;) {
        last = *merge->block_ends.items;
        count += add_first_block_to_end(merge, batch);
    }
    array_each (end, &merge->block_ends) // a lower source's block ends later than `last`, so 1 can be added
        add_run(merge, batch, end->source,
                first_from(&merge->sources.items[end->source], last.time_ns + (end->source < last.source)));
}

static int compare_runs(const void *left, const void *right)
{
    const struct source_run *a = left, *b = right;
    return COMPARE(a->source, b->source) ?: COMPARE(a->turn, b->turn);
}

static void prepare_batch(struct task *task)
{
    struct batch *batch = (struct batch *)task;
    array_sort(&batch->runs, compare_runs);
    AUTO_FREE struct run *runs = allocate(batch->runs.count, sizeof *runs);
    for (size_t i = 0; i < batch->runs.count; i++)
        runs[i] = batch->runs.items[i].run;
    time_order_runs(&batch->order, runs, batch->runs.count);
    size_t count = batch->order.placed.count;
    array_reserve(&batch->events, count);
    struct event *events = batch->events.items;
    const struct placed_event *placed = batch->order.placed.items;
    for (size_t i = 0; i < count; i++)
        events[i] = *placed[i].event;
    batch->events.count = count;
    if (batch->drafter)
        batch->drafter->make(&batch->draft, events, count);
}

bool merge_some(struct merge *merge, struct event_sink *sink)
{
    while (merge->cut - merge->given < merge->ahead && merge->block_ends.count) {
        struct batch *batch = &merge->batches[merge->cut++ % merge->ahead];
        cut_batch(merge, batch);
        batch->task.run = prepare_batch;
        batch->drafter = sink->drafter;
        pool_submit(merge->pool, &batch->task);
    }
    if (merge->given == merge->cut)
        return false;
    struct batch *batch = &merge->batches[merge->given++ % merge->ahead];
    pool_await(merge->pool, &batch->task);
    sink_emit_all(sink, batch->events.items, batch->events.count, batch->draft);
    array_each (block, &batch->ended)
        array_push(&merge->spare_blocks, *block);
    batch->runs.count = batch->ended.count = batch->events.count = 0;
    return true;
}

static void free_blocks(block_list *blocks)
{
    array_each (block, blocks)
        array_free(&block->events);
    array_free(blocks);
}

void merge_free(struct merge **merge)
{
    AUTO_FREE struct merge *ended = STEAL(*merge);
    if (!ended)
        return;
    for (struct batch *batch = ended->batches; batch < ended->batches + MOST_BATCHES; batch++) {
        array_free(&batch->runs);
        free_blocks(&batch->ended);
        time_order_free(&batch->order);
        array_free(&batch->events);
        if (batch->draft)
            batch->drafter->free(batch->draft);
    }
    array_each (source, &ended->sources)
        array_free(&source->block.events);
    array_free(&ended->sources);
    array_free(&ended->block_ends);
    free_blocks(&ended->spare_blocks);
}
