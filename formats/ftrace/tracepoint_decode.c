// Decodes one record. This runs for every event, so it allocates nothing and compares no strings.
#include "base/bounds.h"
#include "formats/ftrace/marker.h"
#include "formats/ftrace/tracepoint_layout.h"

#include <linux/sched.h>

enum {
    COMM_BYTES = 16,
    NAME_SLOTS = 1 << 16,
    NAME_PROBES = 4,
    IN_INTERRUPT = 0x08 | 0x10, // hard or soft, in common_flags
};

struct name_slot {
    uint64_t words[2];
    string_id id;
};

struct tracepoint_decoder {
    const struct tracepoints *tracepoints;
    struct strings *strings;
    struct name_slot names[NAME_SLOTS];
};

struct tracepoint_decoder *tracepoint_decoder_new(const struct tracepoints *tracepoints,
                                                  struct strings *strings)
{
    struct tracepoint_decoder *decoder = allocate(1, sizeof *decoder);
    decoder->tracepoints = tracepoints;
    decoder->strings = strings;
    return decoder;
}

void tracepoint_decoder_free(struct tracepoint_decoder *decoder)
{
    free(decoder);
}

static inline string_id intern_comm(struct tracepoint_decoder *decoder, const uint8_t *comm)
{
    uint64_t words[2];
    memcpy(words, comm, sizeof words);
    size_t home = hash_mix(words[0], words[1]);
    struct name_slot *slot = NULL;
    for (size_t probe = 0; probe < NAME_PROBES && (!slot || slot->id); probe++) {
        slot = &decoder->names[(home + probe) % NAME_SLOTS];
        if (slot->words[0] == words[0] && slot->words[1] == words[1] && slot->id)
            return slot->id;
    }
    *slot = (struct name_slot){{words[0], words[1]},
                               strings_intern_part(decoder->strings, (const char *)comm, COMM_BYTES)};
    return slot->id;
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
    if (length > COMM_BYTES)
        return strings_intern_part(decoder->strings, (const char *)record + offset, length);
    uint8_t comm[COMM_BYTES] = {0};
    memcpy(comm, record + offset, length);
    return intern_comm(decoder, comm);
}

static inline string_id read_name(struct tracepoint_decoder *decoder, struct field field,
                                  const uint8_t *record, size_t size)
{
    if (field.size == COMM_BYTES)
        return intern_comm(decoder, record + field.offset);
    return field.form == FIELD_ABSENT ? NO_STRING : read_unusual_name(decoder, field, record, size);
}

enum decoded tracepoint_decode(struct tracepoint_decoder *decoder, const uint8_t *record, size_t size,
                               struct event *event)
{
    const struct tracepoints *tracepoints = decoder->tracepoints;
    bool swapped = tracepoints->swapped;
    size_t id = size >= 2 ? load_uint(record, 2, swapped) : SIZE_MAX;
    const struct layout *layout = id < tracepoints->by_id.count ? tracepoints->by_id.items[id].layout : NULL;
    if (!layout)
        return DECODED_OTHER;
    if (size < layout->least_size)
        return DECODED_DAMAGED;
    const struct field *fields = layout->fields;
#define NUMBER(role, otherwise) \
    (fields[role].size ? load_uint(record + fields[role].offset, fields[role].size, swapped) : (otherwise))
    uint64_t detail = NUMBER(ROLE_DETAIL, 0);
    event->kind = layout->kind;
    event->detail = layout->detail;
    event->tid = (int32_t)load_uint(record + fields[ROLE_TID].offset, 4, swapped);
    event->other_tid = fields[ROLE_OTHER_TID].size
                           ? (int32_t)load_uint(record + fields[ROLE_OTHER_TID].offset, 4, swapped)
                           : 0;
    event->amount = 0;
    if (layout->kind == EVENT_MARK) { // its text runs to the record's end
        const char *text = (const char *)record + fields[ROLE_NAME].offset;
        bool is_mark =
            fields[ROLE_NAME].form == FIELD_FIXED && event->tid > 0 &&
            marker_parse(text, strnlen(text, size - fields[ROLE_NAME].offset), decoder->strings, event);
        return is_mark ? DECODED_EVENT : DECODED_OTHER;
    }
    event->name = read_name(decoder, fields[ROLE_NAME], record, size);
    if (layout->kind == EVENT_SWITCH) {
        event->other_name = read_name(decoder, fields[ROLE_OTHER_NAME], record, size);
        event->detail = state_reason(&layout->states, detail);
    } else if (layout->kind == EVENT_WAKE) {
        if (!NUMBER(ROLE_EXTRA, 1))
            return DECODED_OTHER;
        event->other_tid = detail & IN_INTERRUPT ? TID_IDLE : event->other_tid;
    } else if (layout->kind == EVENT_MIGRATE) {
        uint64_t to_core = NUMBER(ROLE_EXTRA, 0);
        if (detail >= MAX_CORES || to_core >= MAX_CORES)
            return DECODED_DAMAGED;
        event->from_core = detail;
        event->to_core = to_core;
    } else if (layout->kind == EVENT_FORK && fields[ROLE_DETAIL].size) {
        event->detail = detail & CLONE_THREAD ? FORK_THREAD : FORK_PROCESS;
    }
#undef NUMBER
    return (event->tid | event->other_tid) < 0 ? DECODED_DAMAGED : DECODED_EVENT;
}
