// Packs a lane's columns.
#include "viewer/server/answers/stacks.h"

#include <endian.h>
#include <string.h>

enum {
    FULL_HEIGHT = 255,
    STACK_BYTES = 3,
    BAND_BYTES = 9,
};

// Rounding the running total keeps a full column full. No band is rounded away.
static size_t pack_bands(uint8_t *out, const struct band *bands, size_t count)
{
    size_t packed = 0;
    double below = 0;
    int bottom = 0;
    for (size_t i = 0; i < count && bottom < FULL_HEIGHT; i++) {
        const struct band *band = &bands[i];
        if (band->share <= 0)
            continue;
        below += band->share;
        int top = CLAMP_TO((int)(below * FULL_HEIGHT + 0.499), bottom + 1, FULL_HEIGHT);
        uint8_t *bytes = out + BAND_BYTES * packed++;
        const uint32_t words[] = {htole32(band->occupant), htobe32(band->color << 8 | band->kind)};
        memcpy(bytes, words, sizeof words);
        bytes[sizeof words] = top - bottom;
        bottom = top;
    }
    return packed;
}

void stacks_add(struct stacks_writer *writer, const struct band *bands, size_t count)
{
    uint8_t *stack = (uint8_t *)buffer_room(&writer->bytes, STACK_BYTES + count * BAND_BYTES);
    uint8_t *last = (uint8_t *)writer->bytes.bytes + writer->last;
    size_t packed = pack_bands(stack + STACK_BYTES, bands, count);
    if (last != stack && last[2] == packed &&
        memcmp(last + STACK_BYTES, stack + STACK_BYTES, packed * BAND_BYTES) == 0) {
        last[1] += ++last[0] == 0;
        return;
    }
    memcpy(stack, (uint8_t[]){1, 0, packed}, STACK_BYTES);
    writer->last = writer->bytes.size;
    buffer_advance(&writer->bytes, STACK_BYTES + packed * BAND_BYTES);
}

void stacks_writer_free(struct stacks_writer *writer)
{
    buffer_free(&writer->bytes);
}
