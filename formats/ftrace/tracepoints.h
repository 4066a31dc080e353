// The kernel's tracepoint records, as trace.dat and perf.data hold them, to neutral events. Where each field
// is, and what prev_state means, comes from the trace's own format texts.
#pragma once

#include "base/cursor.h"
#include "events/event.h"
#include "formats/ftrace/page.h"

struct tracepoints;

NEVER_NULL struct tracepoints *tracepoints_new(bool swapped);
void tracepoints_free(struct tracepoints *tracepoints);

// Takes one event's `format` file. An error only where it is a scheduler event's and cannot be used.
MUST_CHECK struct ccviz_error *tracepoints_add(struct tracepoints *tracepoints, const char *text,
                                               size_t size);

const char *tracepoints_name(const struct tracepoints *tracepoints, unsigned id); // NULL where unknown

// One thread's means to decode: it remembers the names that it has seen.
struct tracepoint_decoder;

NEVER_NULL struct tracepoint_decoder *tracepoint_decoder_new(const struct tracepoints *tracepoints,
                                                             struct strings *strings);
void tracepoint_decoder_free(struct tracepoint_decoder *decoder);

enum decoded {
    DECODED_EVENT,
    DECODED_OTHER,   // of a kind that ccviz has no use for
    DECODED_DAMAGED, // a scheduler event that is too short, or names no possible thread or core
};

// `record` starts at common_type. Fills in all of the event but its time and core.
enum decoded tracepoint_decode(struct tracepoint_decoder *decoder, const uint8_t *record, size_t size,
                               struct event *event);

struct decoded_page {
    size_t count, damaged_records;
    uint64_t last_time; // of its last record of any kind
    bool is_damaged;
};

// The same for the rest of a ring-buffer page. The events' times are in the clock's own units. `counts` gains
// 1 for each record, by event id.
struct decoded_page tracepoint_decode_page(struct tracepoint_decoder *decoder, struct page page,
                                           unsigned core, struct event *events, uint64_t *counts);
