// Protocol buffers' wire format, read and written with no schema.
#pragma once

#include "base/buffer.h"
#include "base/cursor.h"

enum wire_type {
    WIRE_VARINT = 0,
    WIRE_FIXED64 = 1,
    WIRE_BYTES = 2,
    WIRE_FIXED32 = 5,
};

struct protobuf_field {
    uint32_t number;
    enum wire_type type;
    uint64_t value;      // 0 for WIRE_BYTES
    struct cursor bytes; // a string, a message or packed numbers; empty for the other types
};

// False at the message's end, and where it is cut or damaged, which marks the cursor. A field that is cut is
// left in *field with the bytes that there are.
bool protobuf_next(struct cursor *message, struct protobuf_field *field);

// Puts the last field of each number below `count` at that index. An absent one is all zeros, its bytes NULL.
// False where the message is damaged.
bool protobuf_gather(struct cursor message, struct protobuf_field *fields, size_t count);

// Takes the next number of a repeated field, whether that is packed or has just one.
bool protobuf_next_number(struct protobuf_field *field, uint64_t *number);

// Each appends one field. A negative int32 or int64 is passed as it is.
void protobuf_number(struct buffer *out, uint32_t field, uint64_t value);
void protobuf_bytes(struct buffer *out, uint32_t field, const void *bytes, size_t size);
void protobuf_text(struct buffer *out, uint32_t field, const char *text);

// What is appended between these two is the field's content: a message, or numbers packed with buffer_varint.
size_t protobuf_open(struct buffer *out, uint32_t field);
void protobuf_close(struct buffer *out, size_t opened);
