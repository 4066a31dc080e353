// Decodes one record. This runs for every event, so it allocates nothing and compares no strings.
#include "base/bounds.h"
#include "formats/ftrace/marker.h"
#include "formats/ftrace/tracepoint_layout.h"
#include "formats/name_cache.h"

#include <linux/sched.h>

enum {
    COMM_BYTES = 16,
};

struct tracepoint_decoder {
    const struct tracepoints *tracepoints;
    struct name_cache names;
};

struct tracepoint_decoder *tracepoint_decoder_new(const struct tracepoints *tracepoints,
                                                  struct strings *strings)
{
    struct tracepoint_decoder *decoder = allocate(1, sizeof *decoder);
    decoder->tracepoints = tracepoints;
    decoder->names.strings = strings;
    return decoder;
}

void tracepoint_decoder_free(struct tracepoint_decoder *decoder)
{
    if (decoder)
        name_cache_free(&decoder->names);
    free(decoder);
}

static string_id read_unusual_name(struct tracepoint_decoder *decoder, struct field field,
                                   const uint8_t *record, size_t size)
{
    size_t offset = field.offset, length = field.size;
    if (field.form != FIELD_FIXED) {
        uint32_t place = load_uint(record + field.offset, 4, decoder->tracepoints->swapped);
        offset = (place & 0xffff) + (field.form == FIELD_REL_LOC ? field.offset + field.size : 0);
        length = place >> 16;
    }
    if (offset + length > size)
        return NO_STRING;
    return name_cache_intern(&decoder->names, (const char *)record + offset, length);
}

ALWAYS_INLINE string_id read_name(struct tracepoint_decoder *decoder, struct field field,
                                  const uint8_t *record, size_t size)
{
    if (field.size == COMM_BYTES)
        return name_cache_intern(&decoder->names, (const char *)record + field.offset, COMM_BYTES);
    return field.form == FIELD_ABSENT ? NO_STRING : read_unusual_name(decoder, field, record, size);
}

struct record {
    const uint8_t *bytes;
    size_t size;
    const struct field *fields;
    bool swapped;
};

static inline uint64_t number(const struct record *record, enum role role, uint64_t if_absent)
{
    struct field field = record->fields[role];
    return field.size ? load_uint(record->bytes + field.offset, field.size, record->swapped) : if_absent;
}

static inline int32_t tid(const struct record *record, enum role role)
{
    return (int32_t)load_uint(record->bytes + record->fields[role].offset, sizeof(int32_t), record->swapped);
}

static enum decoded decode_mark(struct tracepoint_decoder *decoder, const struct record *record,
                                struct event *event)
{
    struct field field = record->fields[ROLE_NAME]; // its text runs to the record's end
    const char *text = (const char *)record->bytes + field.offset;
    bool is_mark =
        field.form == FIELD_FIXED && event->tid > 0 &&
        marker_parse(text, strnlen(text, record->size - field.offset), decoder->names.strings, event);
    return is_mark ? DECODED_EVENT : DECODED_OTHER;
}

// Kinds come in no order that a processor could predict, so there is one branch on the kind, and each of the
// common ones has its own copy of what follows.
ALWAYS_INLINE enum decoded decode_as(enum event_kind kind, struct tracepoint_decoder *decoder,
                                     const struct layout *layout, const struct record *record,
                                     struct event *event)
{
    uint64_t detail = number(record, ROLE_DETAIL, 0);
    event->other_tid = kind == EVENT_MIGRATE || kind == EVENT_EXIT ? 0 : tid(record, ROLE_OTHER_TID);
    event->name = read_name(decoder, record->fields[ROLE_NAME], record->bytes, record->size);
    if (kind == EVENT_SWITCH) {
        event->other_name = read_name(decoder, record->fields[ROLE_OTHER_NAME], record->bytes, record->size);
        event->detail = state_reason(&layout->states, detail);
        event->priority = priority_of((int32_t)number(record, ROLE_EXTRA, INT32_MAX));
        event->other_priority = priority_of((int32_t)number(record, ROLE_TARGET, INT32_MAX));
    } else if (kind == EVENT_WAKE) {
        if (!number(record, ROLE_EXTRA, 1))
            return DECODED_OTHER;
        event_describe_wake(event, number(record, ROLE_TARGET, NO_CORE), detail);
    } else if (kind == EVENT_MIGRATE) {
        uint64_t to_core = number(record, ROLE_EXTRA, 0);
        if (detail >= MAX_CORES || to_core >= MAX_CORES)
            return DECODED_DAMAGED;
        event->from_core = detail;
        event->to_core = to_core;
    } else if (kind == EVENT_FORK && record->fields[ROLE_DETAIL].size) {
        event->detail = detail & CLONE_THREAD ? FORK_THREAD : FORK_PROCESS;
    }
    return (event->tid | event->other_tid) < 0 ? DECODED_DAMAGED : DECODED_EVENT;
}

ALWAYS_INLINE enum decoded decode(struct tracepoint_decoder *decoder, struct record record,
                                  struct event *event)
{
    const struct tracepoints *tracepoints = decoder->tracepoints;
    size_t id = record.size >= 2 ? load_uint(record.bytes, 2, record.swapped) : SIZE_MAX;
    const struct layout *layout = id < tracepoints->by_id.count ? tracepoints->by_id.items[id].layout : NULL;
    if (!layout)
        return DECODED_OTHER;
    if (record.size < layout->least_size)
        return DECODED_DAMAGED;
    record.fields = layout->fields;
    event->kind = layout->kind;
    event->detail = layout->detail;
    event->tid = tid(&record, ROLE_TID);
    event->amount = 0;
    if (layout->kind == EVENT_SWITCH)
        return decode_as(EVENT_SWITCH, decoder, layout, &record, event);
    if (layout->kind == EVENT_WAKE)
        return decode_as(EVENT_WAKE, decoder, layout, &record, event);
    if (layout->kind == EVENT_MARK)
        return decode_mark(decoder, &(struct record){record.bytes, record.size, record.fields}, event);
    return decode_as(layout->kind, decoder, layout, &record, event);
}

enum decoded tracepoint_decode(struct tracepoint_decoder *decoder, const uint8_t *record, size_t size,
                               struct event *event)
{
    if (decoder->tracepoints->swapped)
        return decode(decoder, (struct record){record, size, .swapped = true}, event);
    return decode(decoder, (struct record){record, size, .swapped = false}, event);
}
