// Build ids.
#include "symbols/build_id.h"

#include "base/cursor.h"

#include <elf.h>

struct build_id build_id_from(const void *bytes, size_t size)
{
    struct build_id id = {.size = MIN(size, BUILD_ID_BYTES)};
    memcpy(id.bytes, bytes, id.size);
    return id;
}

struct build_id build_id_parse(const char *hexadecimal)
{
    struct build_id id = {0};
    for (size_t size = MIN(strlen(hexadecimal) / 2, BUILD_ID_BYTES); id.size < size; hexadecimal += 2)
        id.bytes[id.size++] = strtoul((char[]){hexadecimal[0], hexadecimal[1], '\0'}, NULL, 16);
    return id;
}

struct build_id_text build_id_format(const struct build_id *id)
{
    struct build_id_text hex = {0};
    static const char digits[] = "0123456789abcdef";
    for (size_t i = 0; i < MIN(id->size, BUILD_ID_BYTES); i++) {
        hex.text[2 * i] = digits[id->bytes[i] >> 4];
        hex.text[2 * i + 1] = digits[id->bytes[i] & 0xf];
    }
    return hex;
}

struct build_id build_id_in_notes(const void *notes, size_t size)
{
    for (struct cursor in = cursor_over(notes, size, false); cursor_left(&in);) {
        uint64_t name_bytes = cursor_u32(&in), body_bytes = cursor_u32(&in), type = cursor_u32(&in);
        struct cursor name = cursor_take(&in, roundup(name_bytes, 4));
        const uint8_t *body = cursor_bytes(&in, roundup(body_bytes, 4));
        if (body && type == NT_GNU_BUILD_ID && cursor_match(&name, ELF_NOTE_GNU, sizeof ELF_NOTE_GNU))
            return build_id_from(body, body_bytes);
    }
    return (struct build_id){0};
}

bool build_id_equal(const struct build_id *a, const struct build_id *b)
{
    return a->size && b->size && memcmp(a->bytes, b->bytes, BUILD_ID_BYTES) == 0;
}
