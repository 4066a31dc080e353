// Copies events into blocks, each in time order, and chains the blocks into streams.
#include "formats/log/store.h"

#include "base/bounds.h"
#include "events/event.h"
#include "formats/input.h"

enum {
    BLOCK_BYTES = 32 << 10,
    RELEASE_BYTES = 1 << 20,
};

// Before each record.
struct stored {
    int64_t time_ns;
    uint32_t type;
    uint32_t size : 31, after_loss : 1;
};

struct pending_event {
    int64_t time_ns;
    size_t offset, size;
};

struct stream_end {
    size_t stream;
    int64_t last_ns;
};

struct pending_block {
    struct buffer bytes;
    ARRAY(struct pending_event) events;
    ARRAY(struct stream_end) ends; // of this core's streams
    bool lost, unordered;
};

struct log_store {
    struct log_source source;
    struct event_log *log;
    ARRAY(struct pending_block) pending; // the first is for events with no core
    struct input_maker maker;
    uint64_t size;
    struct ccviz_error *error;
    struct input blocks;
};

static void decode_block(struct log_source *source, const struct log_stream *stream,
                         const struct log_block *block, struct decoded_block *decoded)
{
    const struct log_store *store = (struct log_store *)source;
    uint64_t step = (block->offset + block->size) / RELEASE_BYTES;
    if (step > 1 && step != block->offset / RELEASE_BYTES)
        input_release(&store->blocks, store->blocks.bytes + (step - 2) * RELEASE_BYTES, RELEASE_BYTES);
    const uint8_t *at = store->blocks.bytes + block->offset, *end = at + block->size;
    for (struct stored stored; at < end; at += sizeof stored + stored.size) {
        memcpy(&stored, at, sizeof stored);
        array_push(&decoded->events, {stored.time_ns, store->log->types.items[stored.type],
                                      at + sizeof stored, stored.size, stream->core, stored.after_loss});
    }
}

static void free_pending(struct log_store *store)
{
    array_each (pending, &store->pending) {
        buffer_free(&pending->bytes);
        array_free(&pending->events);
        array_free(&pending->ends);
    }
    array_free(&store->pending);
    input_maker_free(&store->maker);
}

static void free_store(struct log_source *source)
{
    struct log_store *store = (struct log_store *)source;
    free_pending(store);
    input_close(&store->blocks);
    ccviz_error_free(store->error);
    free(store);
}

struct log_store *log_store_new(struct event_log *log)
{
    struct log_store *store = allocate(1, sizeof *store);
    *store = (struct log_store){{decode_block, free_store}, log};
    log->source = &store->source;
    return store;
}

static int compare_pending(const void *a, const void *b)
{
    const struct pending_event *first = a, *second = b;
    return COMPARE(first->time_ns, second->time_ns) ?: COMPARE(first->offset, second->offset);
}

// A block that overlaps the last of each of its core's streams starts another.
static struct stream_end *stream_for(struct log_store *store, struct pending_block *pending)
{
    array_each (end, &pending->ends)
        if (end->last_ns <= pending->events.items[0].time_ns)
            return end;
    size_t index = pending - store->pending.items;
    array_push(&pending->ends, {store->log->streams.count});
    array_push(&store->log->streams, {index ? index - 1 : NO_CORE});
    return array_last(&pending->ends);
}

static void seal(struct log_store *store, struct pending_block *pending)
{
    if (pending->events.count && !store->error) {
        if (pending->unordered)
            array_sort(&pending->events, compare_pending);
        struct stream_end *end = stream_for(store, pending);
        end->last_ns = array_last(&pending->events)->time_ns;
        array_push(&store->log->streams.items[end->stream].blocks, {store->size, pending->bytes.size});
        array_each (event, &pending->events)
            buffer_add(&store->maker.pending, pending->bytes.bytes + event->offset, event->size);
        store->size += pending->bytes.size;
        store->error = input_maker_drain(&store->maker);
    }
    buffer_clear(&pending->bytes);
    pending->events.count = 0;
    pending->unordered = false;
}

static struct pending_block *pending_of(struct log_store *store, unsigned core)
{
    size_t index = core < MAX_CORES ? core + 1 : 0;
    if (index >= store->pending.count)
        array_extend(&store->pending, index + 1 - store->pending.count);
    return &store->pending.items[index];
}

void log_store_add(struct log_store *store, struct event_type *type, int64_t time_ns, unsigned core,
                   const void *record, size_t size)
{
    struct pending_block *pending = pending_of(store, core);
    struct stored stored = {time_ns, type->index, size, pending->lost};
    type->count++;
    pending->lost = false;
    pending->unordered |= pending->events.count && time_ns < array_last(&pending->events)->time_ns;
    array_push(&pending->events, {time_ns, pending->bytes.size, sizeof stored + size});
    buffer_add(&pending->bytes, &stored, sizeof stored);
    buffer_add(&pending->bytes, record, size);
    if (pending->bytes.size >= BLOCK_BYTES)
        seal(store, pending);
}

void log_store_loss(struct log_store *store, unsigned core)
{
    pending_of(store, core)->lost = true;
}

static int compare_streams(const void *a, const void *b)
{
    const struct log_stream *first = a, *second = b;
    return COMPARE(first->core, second->core)
               ?: COMPARE(first->blocks.items[0].offset, second->blocks.items[0].offset);
}

struct ccviz_error *log_store_finish(struct log_store *store)
{
    array_each (pending, &store->pending)
        seal(store, pending);
    array_sort(&store->log->streams, compare_streams);
    TRY(STEAL(store->error));
    TRY(input_maker_finish(&store->maker, "its events", &store->blocks));
    free_pending(store);
    return NULL;
}
