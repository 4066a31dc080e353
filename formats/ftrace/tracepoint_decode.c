// Decodes records. This runs for every event, so it allocates nothing and compares no strings.
#include "base/bounds.h"
#include "formats/ftrace/marker.h"
#include "formats/ftrace/tracepoint_layout.h"
#include "formats/name_cache.h"

#include <linux/sched.h>

enum {
    COMM_BYTES = 16,
    LAST_NAMES = 1 << 15,
};

// The name that some tid last had.
struct last_name {
    uint64_t comm[COMM_BYTES / sizeof(uint64_t)];
    string_id id;
};

// Where the three common kinds have their fields on most 64-bit kernels. Known to the compiler, these spare
// much of the work of a record.
#define AT(offset, size)          \
    {                             \
        offset, size, FIELD_FIXED \
    }
static const struct field usual_fields[][ROLE_COUNT] = {
    [EVENT_SWITCH] = {AT(24, 4), AT(8, COMM_BYTES), AT(56, 4), AT(40, COMM_BYTES), AT(32, 8), AT(28, 4),
                      AT(60, 4)},
    [EVENT_WAKE] = {AT(24, 4), AT(8, COMM_BYTES),
                    AT(4, 4), [ROLE_DETAIL] = AT(2, 1), [ROLE_TARGET] = AT(32, 4)},
    [EVENT_MIGRATE] = {AT(24, 4), AT(8, COMM_BYTES), [ROLE_DETAIL] = AT(32, 4), AT(36, 4)},
};

struct tracepoint_decoder {
    const struct tracepoints *tracepoints;
    struct name_cache names;
    struct last_name last_names[LAST_NAMES]; // by the tid's low bits
    uint8_t usual_kinds[UINT16_MAX + 1]; // by event id: 1 more than its kind, where it has the usual fields
};

static bool has_usual_fields(const struct layout *layout)
{
    bool is_usual = layout->kind < COUNT_OF(usual_fields);
    for (enum role role = 0; is_usual && role < ROLE_COUNT; role++) {
        struct field field = layout->fields[role], usual = usual_fields[layout->kind][role];
        is_usual = field.offset == usual.offset && field.size == usual.size && field.form == usual.form;
    }
    return is_usual;
}

struct tracepoint_decoder *tracepoint_decoder_new(const struct tracepoints *tracepoints,
                                                  struct strings *strings)
{
    struct tracepoint_decoder *decoder = allocate(1, sizeof *decoder);
    decoder->tracepoints = tracepoints;
    decoder->names.strings = strings;
    for (size_t id = 0; id < tracepoints->by_id.count && !tracepoints->swapped; id++) {
        const struct layout *layout = tracepoints->by_id.items[id].layout;
        decoder->usual_kinds[id] = layout && has_usual_fields(layout) ? layout->kind + 1 : 0;
    }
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

static __attribute__((noinline)) void note_name(struct tracepoint_decoder *decoder, struct last_name *last,
                                                const uint8_t *comm)
{
    memcpy(last->comm, comm, COMM_BYTES);
    last->id = name_cache_intern(&decoder->names, (const char *)comm, COMM_BYTES);
}

ALWAYS_INLINE string_id read_name(struct tracepoint_decoder *decoder, uint32_t tid, struct field field,
                                  const uint8_t *record, size_t size)
{
    if (field.size != COMM_BYTES)
        return field.form == FIELD_ABSENT ? NO_STRING : read_unusual_name(decoder, field, record, size);
    struct last_name *last = &decoder->last_names[tid % LAST_NAMES];
    if (__builtin_expect(memcmp(last->comm, record + field.offset, COMM_BYTES) != 0 || !last->id, false))
        note_name(decoder, last, record + field.offset);
    return last->id;
}

struct record {
    const uint8_t *bytes;
    size_t size;
    const struct field *fields;
    bool swapped;
};

ALWAYS_INLINE uint64_t number(const struct record *record, enum role role, uint64_t if_absent)
{
    struct field field = record->fields[role];
    return field.size ? load_uint(record->bytes + field.offset, field.size, record->swapped) : if_absent;
}

ALWAYS_INLINE int32_t tid(const struct record *record, enum role role)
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

ALWAYS_INLINE enum decoded decode_as(enum event_kind kind, struct tracepoint_decoder *decoder,
                                     const struct layout *layout, const struct record *record,
                                     struct event *event)
{
    if (record->size < layout->least_size)
        return DECODED_DAMAGED;
    uint64_t detail = number(record, ROLE_DETAIL, 0);
    event->kind = kind;
    event->detail = layout->detail;
    event->tid = tid(record, ROLE_TID);
    event->amount = 0;
    if (kind == EVENT_MARK)
        return decode_mark(decoder, record, event);
    event->other_tid = kind == EVENT_MIGRATE || kind == EVENT_EXIT ? 0 : tid(record, ROLE_OTHER_TID);
    event->name = read_name(decoder, event->tid, record->fields[ROLE_NAME], record->bytes, record->size);
    if (kind == EVENT_SWITCH) {
        event->other_name = read_name(decoder, event->other_tid, record->fields[ROLE_OTHER_NAME],
                                      record->bytes, record->size);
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

static enum decoded decode_unusual(struct tracepoint_decoder *decoder, size_t id, const uint8_t *bytes,
                                   size_t size, struct event *event)
{
    const struct tracepoints *tracepoints = decoder->tracepoints;
    const struct layout *layout = id < tracepoints->by_id.count ? tracepoints->by_id.items[id].layout : NULL;
    if (!layout)
        return DECODED_OTHER;
    return decode_as(layout->kind, decoder, layout,
                     &(struct record){bytes, size, layout->fields, tracepoints->swapped}, event);
}

// Kinds come in no order that a processor could predict, so there is one branch on the kind, and each of the
// usual ones has its own copy of what follows.
ALWAYS_INLINE enum decoded decode(struct tracepoint_decoder *decoder, size_t id, const uint8_t *bytes,
                                  size_t size, struct event *event)
{
#define DECODE_IF_USUAL(kind)                                                     \
    if (decoder->usual_kinds[id] == (kind) + 1)                                   \
    return decode_as(kind, decoder, decoder->tracepoints->by_id.items[id].layout, \
                     &(struct record){bytes, size, usual_fields[kind]}, event)

    DECODE_IF_USUAL(EVENT_SWITCH);
    DECODE_IF_USUAL(EVENT_WAKE);
    DECODE_IF_USUAL(EVENT_MIGRATE);
    return decode_unusual(decoder, id, bytes, size, event);
}

enum decoded tracepoint_decode(struct tracepoint_decoder *decoder, const uint8_t *record, size_t size,
                               struct event *event)
{
    if (size < sizeof(uint16_t))
        return DECODED_OTHER;
    return decode(decoder, load_uint(record, sizeof(uint16_t), decoder->tracepoints->swapped), record, size,
                  event);
}

ALWAYS_INLINE struct decoded_page decode_page(struct tracepoint_decoder *decoder, struct page page,
                                              unsigned core, struct event *events, uint64_t *counts)
{
    struct decoded_page decoded = {0};
    struct event *event = events;
    size_t size;
    for (const uint8_t *record; (record = page_next(&page, &size));) {
        decoded.last_time = page.time;
        if (size < sizeof(uint16_t))
            continue;
        size_t id = load_uint(record, sizeof(uint16_t), page.swapped);
        counts[id]++;
        event->time_ns = (int64_t)page.time;
        event->core = core;
        enum decoded outcome = decode(decoder, id, record, size, event);
        if (__builtin_expect(outcome == DECODED_EVENT, true))
            event++;
        else
            decoded.damaged_records += outcome == DECODED_DAMAGED;
    }
    decoded.count = event - events;
    decoded.is_damaged = page.damaged;
    return decoded;
}

struct decoded_page tracepoint_decode_page(struct tracepoint_decoder *decoder, struct page page,
                                           unsigned core, struct event *events, uint64_t *counts)
{
    if (page.swapped)
        return decode_page(decoder, page, core, events, counts);
    page.swapped = false; // so that the compiler makes a copy without the swaps
    return decode_page(decoder, page, core, events, counts);
}
