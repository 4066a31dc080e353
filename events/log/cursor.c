// Merges the wanted events of a log's streams.
#include "events/log/cursor.h"

#include "base/time_heap.h"

#include <fnmatch.h>

struct stream_reader {
    const struct log_stream *stream;
    size_t next_block;
    struct decoded_block block; // only its wanted events
    size_t at;
    bool lost, ended;
};

struct event_cursor {
    const struct event_log *log;
    int64_t start_ns, end_ns;
    bool *types;
    uint64_t type_bits;
    ARRAY(struct stream_reader) readers;
    time_heap heap; // of the readers
    bool started;
};

// What comes before time zero counts as zero.
static int64_t from_zero(const struct event_log *log, int64_t time_ns)
{
    int64_t since_ns;
    if (time_ns <= log->zero_ns)
        return 0;
    return __builtin_sub_overflow(time_ns, log->zero_ns, &since_ns) ? INT64_MAX : since_ns;
}

static void decode(const struct event_log *log, struct stream_reader *reader, struct log_block *block)
{
    struct decoded_block *decoded = &reader->block;
    decoded->events.count = 0;
    decoded->ends_in_loss = false;
    buffer_clear(&decoded->bytes);
    buffer_clear(&decoded->made);
    log->source->decode(log->source, reader->stream, block, decoded);
    if (block->seen)
        return;
    uint64_t types = decoded->ends_in_loss ? UINT64_MAX : 0; // a block with a loss is never skipped
    array_each (event, &decoded->events)
        types |= event->after_loss ? UINT64_MAX : UINT64_C(1) << event->type->index % TYPE_BITS;
    block->types = types;
    block->last_ns = decoded->events.count ? array_last(&decoded->events)->time_ns : INT64_MAX;
    block->seen = true;
}

static void seek(const struct event_cursor *cursor, struct stream_reader *reader)
{
    size_t low = 0, high = cursor->start_ns > 0 ? reader->stream->blocks.count : 0;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        struct log_block *block = &reader->stream->blocks.items[middle];
        if (!block->seen)
            decode(cursor->log, reader, block);
        if (from_zero(cursor->log, block->last_ns) < cursor->start_ns)
            low = middle + 1;
        else
            high = middle;
    }
    reader->next_block = low;
}

static void keep_wanted(const struct event_cursor *cursor, struct stream_reader *reader)
{
    struct kernel_event *kept = reader->block.events.items;
    size_t count = 0;
    array_each (event, &reader->block.events) {
        int64_t time_ns = from_zero(cursor->log, event->time_ns);
        reader->lost |= event->after_loss;
        reader->ended = time_ns >= cursor->end_ns;
        if (time_ns < cursor->start_ns || reader->ended || !cursor->types[event->type->index])
            continue;
        kept[count] = *event;
        kept[count].time_ns = time_ns;
        kept[count++].after_loss = reader->lost;
        reader->lost = false;
    }
    reader->lost |= reader->block.ends_in_loss;
    reader->block.events.count = count;
    reader->at = 0;
}

static bool refill(const struct event_cursor *cursor, struct stream_reader *reader)
{
    while (!reader->ended && reader->next_block < reader->stream->blocks.count) {
        struct log_block *block = &reader->stream->blocks.items[reader->next_block++];
        if (block->seen && !(block->types & cursor->type_bits)) {
            reader->ended = block->types && from_zero(cursor->log, block->last_ns) >= cursor->end_ns;
            continue;
        }
        decode(cursor->log, reader, block);
        keep_wanted(cursor, reader);
        if (reader->block.events.count)
            return true;
    }
    return false;
}

struct event_cursor *event_cursor_open(const struct event_log *log, const struct event_range *range)
{
    struct event_cursor *cursor = allocate(1, sizeof *cursor);
    *cursor =
        (struct event_cursor){log, range->start_ns, range->end_ns, allocate(log->types.count, sizeof(bool))};
    for (size_t type = 0; type < log->types.count; type++) {
        cursor->types[type] = !range->types || range->types[type];
        cursor->type_bits |= (uint64_t)cursor->types[type] << type % TYPE_BITS;
    }
    array_each (stream, &log->streams) {
        if (!cursor->type_bits || (range->cores && !core_set_has(range->cores, stream->core)))
            continue;
        array_push(&cursor->readers, {stream});
        struct stream_reader *reader = array_last(&cursor->readers);
        seek(cursor, reader);
        if (refill(cursor, reader))
            array_push(&cursor->heap, {reader->block.events.items[0].time_ns, cursor->readers.count - 1});
    }
    time_heap_order(&cursor->heap);
    return cursor;
}

const struct kernel_event *event_cursor_next(struct event_cursor *cursor)
{
    const struct timed_source *first = cursor->heap.items;
    if (cursor->started && cursor->heap.count) {
        struct stream_reader *reader = &cursor->readers.items[first->source];
        if (++reader->at < reader->block.events.count || refill(cursor, reader))
            time_heap_move_first(&cursor->heap, reader->block.events.items[reader->at].time_ns);
        else
            time_heap_drop_first(&cursor->heap);
    }
    cursor->started = true;
    if (!cursor->heap.count)
        return NULL;
    const struct stream_reader *reader = &cursor->readers.items[first->source];
    return &reader->block.events.items[reader->at];
}

void event_cursor_close(struct event_cursor **cursor)
{
    if (!*cursor)
        return;
    array_each (reader, &(*cursor)->readers) {
        array_free(&reader->block.events);
        buffer_free(&reader->block.bytes);
        buffer_free(&reader->block.made);
    }
    array_free(&(*cursor)->readers);
    array_free(&(*cursor)->heap);
    free((*cursor)->types);
    free(STEAL(*cursor));
}

bool event_type_matches(const struct event_type *type, const char *glob)
{
    const char *colon = strchr(glob, ':');
    AUTO_FREE char *system = colon ? string_copy_part(glob, colon - glob) : NULL;
    return (!system || !type->system || fnmatch(system, type->system, 0) == 0) &&
           fnmatch(colon ? colon + 1 : glob, type->name, 0) == 0;
}

bool *event_log_match(const struct event_log *log, const char *globs)
{
    bool *matched = allocate(log->types.count, sizeof *matched);
    AUTO_FREE char *copy = string_copy(globs);
    for (char *rest = copy; rest;) {
        const char *glob = strsep(&rest, ",");
        array_each (type, &log->types)
            matched[(*type)->index] |= event_type_matches(*type, glob);
    }
    return matched;
}
