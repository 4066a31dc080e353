// The bounds-checked reader that every binary parser uses. Reading past the end gives zeros and marks the
// cursor, so a parser reads a whole structure and then checks once.
#pragma once

#include "base/error.h"

#include <string.h>

struct cursor {
    const uint8_t *at, *end;
    const uint8_t *origin; // positions count from here
    bool swapped;          // the data's byte order is not this machine's
    bool overran;
};

#define HOST_IS_BIG_ENDIAN (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__)

// An unsigned integer of 1, 2, 4 or 8 bytes from memory that the caller has checked.
static inline uint64_t load_uint(const uint8_t *at, size_t size, bool swapped)
{
    uint16_t u16;
    uint32_t u32;
    uint64_t u64;
    switch (size) {
    case 4:
        memcpy(&u32, at, size);
        return swapped ? __builtin_bswap32(u32) : u32;
    case 8:
        memcpy(&u64, at, size);
        return swapped ? __builtin_bswap64(u64) : u64;
    case 2:
        memcpy(&u16, at, size);
        return swapped ? __builtin_bswap16(u16) : u16;
    default:
        return *at;
    }
}

static inline struct cursor cursor_over(const void *bytes, size_t size, bool swapped)
{
    const uint8_t *start = size ? bytes : (const uint8_t *)"";
    return (struct cursor){.at = start, .end = start + size, .origin = start, .swapped = swapped};
}

static inline size_t cursor_left(const struct cursor *in)
{
    return in->end - in->at;
}

static inline size_t cursor_position(const struct cursor *in)
{
    return in->at - in->origin;
}

// The next `size` bytes, or NULL where there are fewer.
static inline const uint8_t *cursor_bytes(struct cursor *in, uint64_t size)
{
    if (size > cursor_left(in)) {
        in->at = in->end;
        in->overran = true;
        return NULL;
    }
    in->at += size;
    return in->at - size;
}

static inline void cursor_skip(struct cursor *in, uint64_t size)
{
    cursor_bytes(in, size);
}

static inline uint64_t cursor_uint(struct cursor *in, size_t size)
{
    const uint8_t *bytes = cursor_bytes(in, size);
    return bytes ? load_uint(bytes, size, in->swapped) : 0;
}

#define cursor_u8(in) ((uint8_t)cursor_uint(in, 1))
#define cursor_u16(in) ((uint16_t)cursor_uint(in, 2))
#define cursor_u32(in) ((uint32_t)cursor_uint(in, 4))
#define cursor_u64(in) cursor_uint(in, 8)

// A cursor over the next `size` bytes. Where there are fewer it holds those, and `in` is marked.
static inline struct cursor cursor_take(struct cursor *in, uint64_t size)
{
    struct cursor part = *in;
    cursor_skip(in, size);
    part.end = in->at;
    return part;
}

// LEB128, as protobuf uses.
static inline uint64_t cursor_varint(struct cursor *in)
{
    uint64_t value = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
        uint8_t byte = cursor_u8(in);
        value |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return value;
    }
    cursor_skip(in, UINT64_MAX);
    return 0;
}

const char *cursor_string(struct cursor *in);                         // up to a NUL; "" where there is none
bool cursor_match(struct cursor *in, const void *bytes, size_t size); // moves past them only if they are next
struct cursor cursor_at(const struct cursor *whole, uint64_t position); // from there to the end

// An error where the cursor has overrun: "it ends inside <what>, at byte 4112".
MUST_CHECK struct ccviz_error *cursor_check(const struct cursor *in, const char *what);
