// Any kernel event: a record of bytes, and a type that says where its fields are.
#pragma once

#include "base/array.h"
#include "base/cursor.h"

enum field_type {
    FIELD_INTEGER,
    FIELD_ADDRESS, // an integer that reads best in hexadecimal
    FIELD_TEXT,
    FIELD_ARRAY, // of integers
};

enum field_place {
    PLACE_FIXED,    // `size` bytes at `offset`; with no size, to the record's end
    PLACE_DATA_LOC, // at `offset`, 16 bits of length and 16 of offset in the record
    PLACE_REL_LOC,  // the same, from the field's end
    PLACE_SLOT,     // in a struct field_slot at `offset`
};

// A field of a record that was made from text or protobuf. Its type is known only once all records of its
// kind were seen, so it is kept both ways. The slots follow the common fields and a 32-bit offset of their
// end.
struct field_slot {
    int64_t integer;
    uint16_t text_offset; // 0 where the record lacks the field
    uint16_t text_size;
} __attribute__((packed));

struct event_field {
    char *name;
    enum field_type type;
    enum field_place place;
    uint16_t offset, size;
    uint8_t item_size; // of an integer, or of each in an array
    bool is_signed;
};

struct event_type {
    char *name;     // "irq_handler_entry"
    char *system;   // "irq"; NULL where the trace does not say
    char *format;   // the kernel's description; NULL where the trace has none
    uint32_t index; // in its log
    uint64_t count; // in the whole trace
    bool swapped;
    ARRAY(struct event_field) fields; // without the common ones
};

// Every record starts with the kernel's common fields: 16 bits of id, flags, a preempt count and the tid.
enum {
    COMMON_FLAGS_AT = 2,
    COMMON_TID_AT = 4,
    COMMON_BYTES = 8,
    FLAG_HARD_INTERRUPT = 0x08,
    FLAG_SOFT_INTERRUPT = 0x10,
};

struct kernel_event {
    int64_t time_ns; // from time zero, once a cursor gives it
    const struct event_type *type;
    const uint8_t *bytes; // at least COMMON_BYTES
    uint32_t size;
    uint16_t core;   // may be NO_CORE
    bool after_loss; // its buffer lost events since the last one that the cursor gave from there
};

struct field_value {
    bool known;           // false where the record is too short for the field, or lacks it
    int64_t integer;      // an unsigned one of 64 bits wraps
    const uint8_t *bytes; // of a text, with no NUL, or of an array
    size_t size;
};

static inline int32_t kernel_event_tid(const struct kernel_event *event)
{
    return (int32_t)load_uint(event->bytes + COMMON_TID_AT, sizeof(int32_t), event->type->swapped);
}

const struct event_field *event_type_field(const struct event_type *type, const char *name); // or NULL

// A NULL field is not known.
struct field_value field_read(const struct kernel_event *event, const struct event_field *field);
int64_t field_item(const struct kernel_event *event, const struct event_field *field, const uint8_t *at);

// `otherwise` where the field is NULL, absent or not an integer.
int64_t field_integer(const struct kernel_event *event, const struct event_field *field, int64_t otherwise);

void event_type_free(struct event_type *type);
