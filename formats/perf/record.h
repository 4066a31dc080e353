// The records of a perf.data, whose layout follows from the attributes of their events.
#pragma once

#include "base/cursor.h"
#include "events/event.h"

#include <linux/perf_event.h>

// Newer than some kernels' headers.
#define RECORD_DEFERRED_CALLCHAIN 22
#define CONTEXT_USER_DEFERRED ((uint64_t)-640) // ends a sample's call chain, with a cookie after it

// Those that the perf tool adds to the kernel's.
enum {
    TOOL_RECORD_ATTR = 64,
    TOOL_RECORD_TRACING_DATA = 66,
    TOOL_RECORD_BUILD_ID = 67,
    TOOL_RECORD_FINISHED_ROUND = 68,
    TOOL_RECORD_AUXTRACE = 71,
    TOOL_RECORD_THREAD_MAP = 73,
    TOOL_RECORD_EVENT_UPDATE = 78,
    TOOL_RECORD_FEATURE = 80,
    TOOL_RECORD_COMPRESSED = 81,
    TOOL_RECORD_COMPRESSED2 = 83,
};

// The fields of fixed size that open a sample, or close any other record: their size, and where each ends.
// That is 0 for one that is absent.
struct fixed_fields {
    uint8_t size;
    uint8_t id, ip, thread, time, core, period;
};

struct perf_attr {
    uint32_t type;
    uint64_t config;
    uint64_t period; // 0 where it varies
    uint64_t sample_type, read_format, branch_sample_type, user_register_mask;
    bool starts_on_exec, sample_id_all;
    struct fixed_fields opening, closing;
};

struct perf_attrs {
    ARRAY(struct perf_attr) list;
    struct map by_id;
};

// Reads a perf_event_attr, of whatever size it says it has.
struct perf_attr perf_attr_read(struct cursor *in);

struct perf_record {
    uint32_t type;
    uint16_t misc;
    struct cursor body;

    // perf_record_identify fills in the rest.
    uint32_t attr;
    int32_t pid, tid; // TID_UNKNOWN where not told
    uint16_t core;
    int64_t time_ns; // 0 where not told
    bool is_summary; // one of --off-cpu's totals, which has no time
    uint64_t ip, period;
};

// False at the end, and where the record is cut or has an impossible size; `in` is then left at its start.
static inline bool perf_record_next(struct cursor *in, struct perf_record *record)
{
    const size_t header_size = sizeof(struct perf_event_header);
    if (cursor_left(in) < header_size)
        return false;
    size_t size = load_uint(in->at + offsetof(struct perf_event_header, size), 2, in->swapped);
    if (size < header_size || size > cursor_left(in))
        return false;
    record->type = load_uint(in->at, 4, in->swapped);
    record->misc = load_uint(in->at + offsetof(struct perf_event_header, misc), 2, in->swapped);
    record->body = (struct cursor){in->at + header_size, in->at + size, in->origin, in->swapped};
    in->at += size;
    __builtin_prefetch(in->at +
                       2048); // each size leads to the next, so the processor cannot look ahead itself
    return true;
}

// The bytes that some of the tool's records have beyond their stated size.
struct cursor perf_record_take_payload(struct cursor *in, const struct perf_record *record);

// The parts of a sample whose sizes vary. One that is absent is empty.
struct perf_sample {
    struct cursor callchain, raw, user_registers, user_stack;
    bool registers_are_32_bit;
};

bool perf_sample_read(const struct perf_attr *attr, struct cursor body, struct perf_sample *sample);

// Just the raw part. A tracepoint's sample seldom has any other, and then this is much quicker.
ALWAYS_INLINE bool perf_sample_raw(const struct perf_attr *attr, const struct cursor *body,
                                   struct cursor *raw)
{
    const uint64_t others = PERF_SAMPLE_READ | PERF_SAMPLE_CALLCHAIN | PERF_SAMPLE_BRANCH_STACK |
                            PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER;
    if ((attr->sample_type & (PERF_SAMPLE_RAW | others)) == PERF_SAMPLE_RAW) {
        size_t left = cursor_left(body), size = left < 4 ? 0 : load_uint(body->at, 4, body->swapped);
        bool is_whole = left >= 4 + size;
        if (is_whole)
            *raw = (struct cursor){body->at + 4, body->at + 4 + size, body->origin, body->swapped};
        return is_whole;
    }
    struct perf_sample sample;
    bool is_whole = perf_sample_read(attr, *body, &sample);
    *raw = sample.raw;
    return is_whole;
}

// The caller frees both. The first has its padded length before it.
NEVER_NULL char *perf_string(struct cursor *in);
NEVER_NULL char *perf_rest_as_string(struct cursor in);
