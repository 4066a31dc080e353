// Packs a trace's kernel events, and makes a log of them again.
#include "analyzer/events/system_calls.h"
#include "events/log/cursor.h"
#include "viewer/report/pack/pack.h"

enum {
    HEAD_STREAM = CODEC_STREAMS - 5,
    TIME_STREAM = CODEC_STREAMS - 3,
    RECORD_STREAM = CODEC_STREAMS - 1,
    BLOCK_EVENTS = 512,
    MOST_SYSTEM_CALLS = 1024,
};

struct held_event {
    struct kernel_event event;
    size_t offset; // of its bytes
};

struct held_log {
    struct log_source source;        // first, so that its calls find the rest
    ARRAY(struct held_event) events; // one core's after another's
    struct buffer records;
};

static void code_name(struct codec *codec, char **name)
{
    const char *text = code_text(codec, *name);
    if (codec->is_reading && text)
        *name = string_copy(text);
}

static void code_type(struct codec *codec, struct event_type *type)
{
    code_name(codec, &type->system);
    CODE(codec, type->count);
    CODE(codec, type->swapped);
    CODE_LENGTH(codec, &type->fields);
    array_each (field, &type->fields) {
        code_name(codec, &field->name);
        CODE(codec, field->type);
        CODE(codec, field->place);
        CODE(codec, field->offset);
        CODE(codec, field->size);
        CODE(codec, field->item_size);
        CODE(codec, field->is_signed);
    }
}

// A record is much like the last of its type, so it is written as its difference from that.
static void flip_by_last(uint8_t *record, size_t size, const struct buffer *last)
{
    for (size_t i = 0; i < MIN(size, last->size); i++)
        record[i] ^= (uint8_t)last->bytes[i];
}

static void free_records(struct buffer *records, size_t count)
{
    for (size_t i = 0; i < count; i++)
        buffer_free(&records[i]);
    free(records);
}

static bool is_within(const window_list *windows, int64_t time_ns)
{
    size_t window = first_at_least(windows->items, windows->count, end_ns, time_ns);
    return window < windows->count && windows->items[window].start_ns <= time_ns;
}

static void pack_system_calls(struct codec *codec, const struct event_log *log)
{
    int count = (int)code_unsigned(codec, 0, event_log_type(log, "sys_enter") ? MOST_SYSTEM_CALLS : 0);
    for (int number = 0; number < count; number++) {
        AUTO_FREE char *name = system_call_numbered(log, number);
        code_text(codec, name);
    }
}

void pack_log(struct codec *codec, const struct event_log *log, const enum log_share *shares,
              const window_list *windows)
{
    AUTO_FREE bool *wanted = allocate(log->types.count, sizeof *wanted);
    AUTO_FREE uint32_t *numbers = allocate(log->types.count, sizeof *numbers);
    uint32_t count = 0;
    code_signed(codec, 0, log->zero_ns);
    for (size_t i = 0; i < log->types.count; i++) {
        if (!(wanted[i] = shares[i] != LOG_NONE))
            continue;
        numbers[i] = ++count;
        code_text(codec, log->types.items[i]->name);
        code_type(codec, log->types.items[i]);
    }
    code_text(codec, NULL);
    pack_system_calls(codec, log);

    struct buffer *lasts = allocate(log->types.count, sizeof *lasts), *out = &codec->out[RECORD_STREAM];
    AUTO_EVENT_CURSOR struct event_cursor *cursor =
        event_cursor_open(log, &(struct event_range){0, INT64_MAX, wanted});
    int64_t time_ns = 0;
    for (const struct kernel_event *event; (event = event_cursor_next(cursor));) {
        uint32_t type = event->type->index;
        if (shares[type] == LOG_WINDOWS && !is_within(windows, event->time_ns))
            continue;
        code_unsigned(codec, HEAD_STREAM, numbers[type] << 1 | event->after_loss);
        code_unsigned(codec, HEAD_STREAM, event->core);
        code_unsigned(codec, HEAD_STREAM, event->size);
        time_ns += code_signed(codec, TIME_STREAM, event->time_ns - time_ns);
        buffer_add(out, event->bytes, event->size);
        flip_by_last((uint8_t *)out->bytes + out->size - event->size, event->size, &lasts[type]);
        buffer_clear(&lasts[type]);
        buffer_add(&lasts[type], event->bytes, event->size);
    }
    code_unsigned(codec, HEAD_STREAM, 0);
    free_records(lasts, log->types.count);
}

static void decode_held(struct log_source *source, const struct log_stream *stream,
                        const struct log_block *block, struct decoded_block *decoded)
{
    (void)stream;
    const struct held_log *held = (const struct held_log *)source;
    for (size_t i = block->offset; i < block->offset + block->size; i++) {
        array_push(&decoded->events, held->events.items[i].event);
        array_last(&decoded->events)->bytes =
            (const uint8_t *)held->records.bytes + held->events.items[i].offset;
    }
}

static void free_held(struct log_source *source)
{
    AUTO_FREE struct held_log *held = (struct held_log *)source;
    array_free(&held->events);
    buffer_free(&held->records);
}

static int compare_cores(const void *left, const void *right)
{
    const struct held_event *a = left, *b = right;
    return COMPARE(a->event.core, b->event.core) ?: COMPARE(a->offset, b->offset);
}

static void cut_into_streams(struct event_log *log, struct held_log *held)
{
    array_sort(&held->events, compare_cores);
    for (size_t i = 0; i < held->events.count; i++) {
        uint16_t core = held->events.items[i].event.core;
        if (!log->streams.count || array_last(&log->streams)->core != core)
            array_push(&log->streams, {core});
        struct log_stream *stream = array_last(&log->streams);
        if (!stream->blocks.count || array_last(&stream->blocks)->size == BLOCK_EVENTS)
            array_extend(&stream->blocks, 1)->offset = i;
        array_last(&stream->blocks)->size++;
    }
}

struct event_log *unpack_log(struct codec *codec)
{
    struct event_log *log = event_log_new(NULL);
    struct held_log *held = allocate(1, sizeof *held);
    held->source = (struct log_source){decode_held, free_held};
    log->source = &held->source;
    int64_t time_ns = log->zero_ns = code_signed(codec, 0, 0);
    for (const char *name; (name = code_text(codec, NULL));)
        code_type(codec, event_log_add_type(log, name));
    CODE_LENGTH(codec, &log->system_calls);
    array_each (name, &log->system_calls)
        code_name(codec, name);

    struct buffer *lasts = allocate(log->types.count, sizeof *lasts);
    for (uint64_t head; (head = code_unsigned(codec, HEAD_STREAM, 0));) {
        struct kernel_event event = {.type = log->types.items[(head >> 1) - 1], .after_loss = head & 1};
        event.core = code_unsigned(codec, HEAD_STREAM, 0);
        event.size = code_unsigned(codec, HEAD_STREAM, 0);
        event.time_ns = time_ns += code_signed(codec, TIME_STREAM, 0);
        array_push(&held->events, {event, held->records.size});
        buffer_add(&held->records, cursor_bytes(&codec->in[RECORD_STREAM], event.size), event.size);
        uint8_t *record = (uint8_t *)held->records.bytes + held->records.size - event.size;
        struct buffer *last = &lasts[event.type->index];
        flip_by_last(record, event.size, last);
        buffer_clear(last);
        buffer_add(last, record, event.size);
    }
    free_records(lasts, log->types.count);
    cut_into_streams(log, held);
    return log;
}
