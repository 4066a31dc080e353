// Makes records, and the types that describe them, from the names and values in text or protobuf. A field is
// a number where every event of its type gave it as one, and text otherwise.
#pragma once

#include "formats/log/store.h"
#include "formats/text/span.h"

// Start from {log, log_store_new(log)}.
struct record_maker {
    struct event_log *log;
    struct log_store *store;
    struct map type_by_hash;
    struct event_type *type; // of the record at hand; NULL where there are too many types
    size_t next_field;
    ARRAY(struct field_slot) slots;
    struct buffer texts, record;
};

// `system` may be empty.
void record_begin(struct record_maker *maker, struct span system, struct span name);

// A field that the record has already keeps its first value. A number's `text` may be empty where the field
// is never given as text.
void record_text(struct record_maker *maker, struct span field, struct span text);
void record_number(struct record_maker *maker, struct span field, struct span text, int64_t number,
                   enum field_type type, bool is_signed);

void record_end(struct record_maker *maker, int64_t time_ns, unsigned core, int32_t tid, uint8_t flags);

void record_maker_free(struct record_maker *maker);
