// How a column of bands looks.
#include "render/bands.h"

enum {
    WHOLE_PIXEL = 256,
    FEWEST_ROWS_TO_ENLARGE = 8, // in a lower track, one pixel would overstate too much
};

static bool stands_out(const struct band *band)
{
    return !band->is_resting && band->kind != BAND_OTHER;
}

static bool is_edge(const struct track *track, size_t column)
{
    struct column_bands here = track_column(track, column);
    if (here.count != 2 || here.items[0].kind == BAND_HATCHED || here.items[1].kind == BAND_HATCHED)
        return false;
    for (size_t beside = column - 1; beside != column + 3; beside += 2) {
        if (beside >= track->column_ends.count)
            continue;
        struct column_bands there = track_column(track, beside);
        if (there.count == 1 && !there.items->is_resting &&
            (there.items->id == here.items[0].id || there.items->id == here.items[1].id))
            return true;
    }
    return false;
}

size_t painted_bands(const struct track *track, size_t column, double rows, struct band *bands)
{
    struct column_bands given = track_column(track, column);
    size_t count = MIN(given.count, MOST_BANDS);
    double total = 0, outstanding = 0;
    for (size_t i = 0; i < count; i++) {
        bands[i] = given.items[i];
        total += bands[i].share;
        outstanding += stands_out(&bands[i]) ? bands[i].share : 0;
    }
    if (is_edge(track, column)) {
        bands[0].color = rgb_mix(given.items[0].color, given.items[1].color, given.items[1].share / total);
        bands[0].share = (float)total;
        return 1;
    }
    if (outstanding <= 0 || rows < FEWEST_ROWS_TO_ENLARGE || outstanding * rows >= 1)
        return count;
    for (size_t i = 0; i < count; i++)
        bands[i].share *=
            (float)(stands_out(&bands[i]) ? 1 / (rows * outstanding) : (1 - 1 / rows) / (1 - outstanding));
    return count;
}

rgb band_fill(const struct theme *theme, const struct band *band)
{
    return band->kind == BAND_HATCHED ? rgb_mix(theme->background, band->color, 0.16) : band->color;
}

// Three channels of 20 bits, so that one multiplication weighs them all.
static inline uint64_t spread(rgb color)
{
    return (uint64_t)(color >> 16) << 40 | (uint64_t)(color >> 8 & 0xff) << 20 | (color & 0xff);
}

static void paint_column(const struct band *bands, size_t count, const struct theme *theme, rgb *top_pixel,
                         size_t stride, size_t rows)
{
    size_t done = 0, height = rows * WHOLE_PIXEL;
    uint64_t blend = 0;
    double share = 0;
    for (size_t i = 0; i <= count; i++) {
        share += i < count ? bands[i].share : 1;
        size_t top = MIN((size_t)(int64_t)(share * (double)(int64_t)height + 0.499), height);
        uint64_t color = spread(i < count ? band_fill(theme, &bands[i]) : theme->background);
        for (size_t edge; (edge = (done | (WHOLE_PIXEL - 1)) + 1) <= top; done = edge, blend = 0) {
            blend += color * (edge - done);
            top_pixel[(rows - edge / WHOLE_PIXEL) * stride] =
                (blend >> 48 & 0xff) << 16 | (blend >> 28 & 0xff) << 8 | (blend >> 8 & 0xff);
        }
        blend += color * (top - done);
        done = top;
    }
}

void bands_paint(const struct track *track, const struct theme *theme, rgb *pixels, size_t rows)
{
    struct band bands[MOST_BANDS];
    for (size_t column = 0; column < track->column_ends.count; column++) {
        size_t count = painted_bands(track, column, (double)rows, bands);
        paint_column(bands, count, theme, pixels + column, track->column_ends.count, rows);
    }
}
