// A growing run of bytes.
#include "base/buffer.h"

#include "base/array.h"

char *buffer_room(struct buffer *buffer, size_t size)
{
    if (buffer->capacity - buffer->size <= size)
        buffer->bytes = array_grow(buffer->bytes, &buffer->capacity, buffer->size + 1, size, 1);
    return buffer->bytes + buffer->size;
}

void buffer_advance(struct buffer *buffer, size_t size)
{
    buffer->size += size;
    buffer->bytes[buffer->size] = '\0';
}

void buffer_add(struct buffer *buffer, const void *bytes, size_t size)
{
    char *room = buffer_room(buffer, size);
    if (size)
        memcpy(room, bytes, size);
    buffer_advance(buffer, size);
}

void buffer_fill(struct buffer *buffer, char byte, size_t count)
{
    memset(buffer_room(buffer, count), byte, count);
    buffer_advance(buffer, count);
}

void buffer_text(struct buffer *buffer, const char *text)
{
    buffer_add(buffer, text, strlen(text));
}

void buffer_printf(struct buffer *buffer, const char *format, ...)
{
    AUTO_FREE char *text = FORMATTED(format);
    buffer_text(buffer, text);
}

void buffer_varint(struct buffer *buffer, uint64_t value)
{
    char *room = buffer_room(buffer, 10);
    size_t size = 0;
    for (; value >= 0x80; value >>= 7)
        room[size++] = (char)(value | 0x80);
    room[size++] = (char)value;
    buffer_advance(buffer, size);
}

const char *buffer_string(const struct buffer *buffer)
{
    return buffer->size ? buffer->bytes : "";
}

char *buffer_steal(struct buffer *buffer)
{
    buffer_add(buffer, "", 0);
    char *bytes = buffer->bytes;
    *buffer = (struct buffer){0};
    return bytes;
}

void buffer_clear(struct buffer *buffer)
{
    buffer->size = 0;
}

void buffer_free(struct buffer *buffer)
{
    free(buffer->bytes);
    *buffer = (struct buffer){0};
}
