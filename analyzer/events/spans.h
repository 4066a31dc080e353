// Pairs the events that open and close something into spans, and turns others into counters. A rule is one
// row of a table; what it gives is worked out on first use and kept with the model.
#pragma once

#include "analyzer/model/model.h"
#include "events/log/cursor.h"

// What an entry and its exit have in common.
enum span_scope {
    PER_CORE,
    PER_THREAD,
    PER_KEY, // the fields that `key` lists
};

// What one event does, for a rule that reads that from the event's text.
struct span_step {
    bool enters, exits;
    uint64_t identity; // of the span, among those that are open
    int64_t value;
    const char *label; // which also names its lane
    size_t label_size;
};

struct span_rule {
    const char *entry, *exit; // globs, with commas. With no exit, each span is a moment
    enum span_scope scope;
    const char *key;   // fields, with commas
    const char *label; // fields of the entry, with commas: the first that it has; else the event's name
    const char *value; // an integer field of the entry
    // In place of `label`, where it gives one. It may write into `room`.
    const char *(*name)(const struct model *model, const struct kernel_event *entry, struct buffer *room);
    // In place of all but the globs, given the `label` field. A lane's key is then its label's id.
    struct span_step (*read)(struct field_value text);
};

struct span {
    int64_t start_ns, end_ns;
    int64_t value;
    int32_t tid;     // of the entry
    string_id label; // in span_set.labels
    uint16_t core;   // of the entry
    bool unfinished; // it lasts to the trace's end
};

// The spans of one core, tid or key. They do not overlap, and are in order.
struct span_lane {
    int64_t key; // the core, the tid, or the value of the key's first field
    ARRAY(struct span) spans;
};

struct span_set {
    ARRAY(struct span_lane) lanes; // by key; with PER_KEY, as many for a key as its spans overlap
    struct strings labels;
    uint64_t unpaired; // entries whose exit was lost or never came, which are left out
};

// `rule` must be static. A trace with no entry costs nothing.
NEVER_NULL const struct span_set *event_spans(const struct model *model, const struct span_rule *rule);

const struct span_lane *span_set_lane(const struct span_set *set, int64_t key); // its first, or NULL
size_t span_lane_find(const struct span_lane *lane, int64_t time_ns); // the first that ends at or after it
const struct span *span_at(const struct span_set *set, int64_t key, int64_t time_ns); // or NULL

extern const struct span_rule system_call_spans; // lanes by tid; labels such as "futex"; value: its number
extern const struct span_rule disk_spans;        // lanes by device; labels such as "WS"; value: its sectors
extern const struct span_rule fault_moments;     // lanes by tid; value: the address

// Each span lasts until the key's next event.
extern const struct span_rule frequency_steps; // lanes by core; value: kHz
extern const struct span_rule idle_steps;      // lanes by core; value: the state, or IDLE_STATE_NONE

// What Android's programs write to trace_marker, beside marks. Lanes by label.
extern const struct span_rule atrace_counter_steps; // "C|pid|name|value"
extern const struct span_rule atrace_async_spans;   // "S|pid|name|cookie" to "F|…"; value: the cookie

#define IDLE_STATE_NONE UINT32_MAX
