// A growing run of bytes, for building files and text. All zeros is empty. Integers are in this machine's
// order.
#pragma once

#include "base/memory.h"

struct buffer {
    char *bytes; // followed by a NUL once anything was added
    size_t size;
    size_t capacity;
};

// Room for `size` more bytes, which the caller fills and then counts with buffer_advance.
NEVER_NULL char *buffer_room(struct buffer *buffer, size_t size);
void buffer_advance(struct buffer *buffer, size_t size);

void buffer_add(struct buffer *buffer, const void *bytes, size_t size);
void buffer_fill(struct buffer *buffer, char byte, size_t count);
void buffer_text(struct buffer *buffer, const char *text); // without its NUL
void buffer_printf(struct buffer *buffer, const char *format, ...) PRINTF_LIKE(2, 3);
void buffer_varint(struct buffer *buffer, uint64_t value);

#define buffer_u8(buffer, value) buffer_add(buffer, &(uint8_t){value}, 1)
#define buffer_u16(buffer, value) buffer_add(buffer, &(uint16_t){value}, 2)
#define buffer_u32(buffer, value) buffer_add(buffer, &(uint32_t){value}, 4)
#define buffer_u64(buffer, value) buffer_add(buffer, &(uint64_t){value}, 8)

NEVER_NULL const char *buffer_string(const struct buffer *buffer);
NEVER_NULL char *buffer_steal(struct buffer *buffer); // the caller frees it; the buffer is left empty
void buffer_clear(struct buffer *buffer);
void buffer_free(struct buffer *buffer);

#define AUTO_BUFFER AUTO(buffer_free)
