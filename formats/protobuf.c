// Protocol buffers' wire format.
#include "formats/protobuf.h"

enum {
    TYPE_BITS = 3,
    LARGEST_FIELD_NUMBER = (1 << 29) - 1,
    LONGEST_VARINT = 10,
};

bool protobuf_next(struct cursor *message, struct protobuf_field *field)
{
    *field = (struct protobuf_field){.bytes = cursor_over(NULL, 0, false)};
    if (!cursor_left(message))
        return false;
    message->swapped = HOST_IS_BIG_ENDIAN;
    uint64_t tag = cursor_varint(message), number = tag >> TYPE_BITS;
    field->number = number;
    field->type = tag & ((1 << TYPE_BITS) - 1);
    bool valid = number && number <= LARGEST_FIELD_NUMBER;
    if (valid && field->type == WIRE_VARINT)
        field->value = cursor_varint(message);
    else if (valid && field->type == WIRE_BYTES)
        field->bytes = cursor_take(message, cursor_varint(message));
    else if (valid && (field->type == WIRE_FIXED64 || field->type == WIRE_FIXED32))
        field->value = cursor_uint(message, field->type == WIRE_FIXED64 ? 8 : 4);
    else
        message->overran = true;
    return !message->overran;
}

bool protobuf_gather(struct cursor message, struct protobuf_field *fields, size_t count)
{
    memset(fields, 0, count * sizeof *fields);
    for (struct protobuf_field field; protobuf_next(&message, &field);)
        if (field.number < count)
            fields[field.number] = field;
    return !message.overran;
}

static void add_tag(struct buffer *out, uint32_t field, enum wire_type type)
{
    buffer_varint(out, (uint64_t)field << TYPE_BITS | type);
}

bool protobuf_next_number(struct protobuf_field *field, uint64_t *number)
{
    if (field->type != WIRE_BYTES) {
        *number = field->value;
        field->type = WIRE_BYTES; // with no bytes, so that it is used up
        return true;
    }
    if (!cursor_left(&field->bytes))
        return false;
    *number = cursor_varint(&field->bytes);
    return !field->bytes.overran;
}

void protobuf_number(struct buffer *out, uint32_t field, uint64_t value)
{
    add_tag(out, field, WIRE_VARINT);
    buffer_varint(out, value);
}

void protobuf_bytes(struct buffer *out, uint32_t field, const void *bytes, size_t size)
{
    add_tag(out, field, WIRE_BYTES);
    buffer_varint(out, size);
    buffer_add(out, bytes, size);
}

void protobuf_text(struct buffer *out, uint32_t field, const char *text)
{
    protobuf_bytes(out, field, text, strlen(text));
}

size_t protobuf_open(struct buffer *out, uint32_t field)
{
    add_tag(out, field, WIRE_BYTES);
    return out->size;
}

// The length is known only now, so it is written after the content and then moved before it.
void protobuf_close(struct buffer *out, size_t opened)
{
    size_t size = out->size - opened;
    buffer_varint(out, size);
    char length[LONGEST_VARINT], *content = out->bytes + opened;
    size_t length_size = out->size - opened - size;
    memcpy(length, content + size, length_size);
    memmove(content + length_size, content, size);
    memcpy(content, length, length_size);
}
