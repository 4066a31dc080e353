// The cursor's less frequent moves.
#include "base/cursor.h"

const char *cursor_string(struct cursor *in)
{
    const uint8_t *text = cursor_bytes(in, strnlen((const char *)in->at, cursor_left(in)) + 1);
    return text ? (const char *)text : "";
}

bool cursor_match(struct cursor *in, const void *bytes, size_t size)
{
    if (cursor_left(in) < size || memcmp(in->at, bytes, size) != 0)
        return false;
    in->at += size;
    return true;
}

struct cursor cursor_at(const struct cursor *whole, uint64_t position)
{
    struct cursor moved = {whole->origin, whole->end, whole->origin, whole->swapped, false};
    cursor_skip(&moved, position);
    return moved;
}

struct ccviz_error *cursor_check(const struct cursor *in, const char *what)
{
    if (!in->overran)
        return NULL;
    return error_new(
        "it ends inside %s, at byte %zu: the file is cut short or damaged; copy or record it again", what,
        cursor_position(in));
}
