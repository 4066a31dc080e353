// Packs a track's columns.
#include "viewer/server/answers/stacks.h"

#include "render/bands.h"

#include <endian.h>
#include <string.h>

enum {
    FULL_HEIGHT = 255,
    STACK_BYTES = 3,
    BAND_BYTES = 9,
    FINEST_ROWS = 12, // a thread with less than a twelfth of a column is blended with its like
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
        const uint32_t words[] = {htole32(band->id), htobe32(band->color << 8 | band->kind)};
        memcpy(bytes, words, sizeof words);
        bytes[sizeof words] = top - bottom;
        bottom = top;
    }
    return packed;
}

// A band that stands for several. Its colour is their mean.
struct blend {
    struct band *band;
    double red, green, blue;
};

static void blend_add(struct blend *blend, const struct band *band)
{
    blend->red += (double)(band->color >> 16) * band->share;
    blend->green += (double)(band->color >> 8 & 0xff) * band->share;
    blend->blue += (double)(band->color & 0xff) * band->share;
}

static void blend_finish(const struct blend *blend)
{
    if (!blend->band || blend->band->kind != BAND_BLEND || blend->band->share <= 0)
        return;
    double scale = 1 / (double)blend->band->share;
    blend->band->color =
        (rgb)(blend->red * scale) << 16 | (rgb)(blend->green * scale) << 8 | (rgb)(blend->blue * scale);
}

// Leaves as few bands as look the same: the brief threads become one, and so do the grey ones.
static size_t merge_bands(struct band *bands, size_t count)
{
    size_t kept = 0;
    struct blend brief = {0};
    struct band *others = NULL;
    for (size_t i = 0; i < count; i++) {
        struct band band = bands[i];
        bool is_brief = band.kind == BAND_THREAD && band.share * FINEST_ROWS < 1;
        struct band **shared = band.kind == BAND_OTHER ? &others : is_brief ? &brief.band : NULL;
        if (is_brief)
            blend_add(&brief, &band);
        if (shared && *shared) {
            (*shared)->id = 0;
            (*shared)->kind = is_brief ? BAND_BLEND : BAND_OTHER;
            (*shared)->share += band.share;
        } else if (band.kind != BAND_IDLE) {
            bands[kept++] = band;
            if (shared)
                *shared = &bands[kept - 1];
        }
    }
    blend_finish(&brief);
    return kept;
}

void stacks_pack(const struct track *track, struct buffer *bytes)
{
    size_t latest = bytes->size;
    for (size_t column = 0; column < track->column_ends.count; column++) {
        struct band bands[MOST_BANDS];
        // The page knows a lane's height, so it is the one to give brief threads a whole pixel.
        size_t count = merge_bands(bands, painted_bands(track, column, FULL_HEIGHT, bands));
        uint8_t *stack = (uint8_t *)buffer_room(bytes, STACK_BYTES + count * BAND_BYTES);
        uint8_t *last = (uint8_t *)bytes->bytes + latest;
        size_t packed = pack_bands(stack + STACK_BYTES, bands, count);
        if (last != stack && last[2] == packed &&
            memcmp(last + STACK_BYTES, stack + STACK_BYTES, packed * BAND_BYTES) == 0) {
            last[1] += ++last[0] == 0;
            continue;
        }
        memcpy(stack, (uint8_t[]){1, 0, packed}, STACK_BYTES);
        latest = bytes->size;
        buffer_advance(bytes, STACK_BYTES + packed * BAND_BYTES);
    }
}
