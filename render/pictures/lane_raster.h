// A lane as pixels. Each column is stacked by its occupants' shares, so a pixel never shows just its first
// slice.
#pragma once

#include "analyzer/cores/occupancy.h"
#include "render/pictures/palette.h"

// A selected thread's own colour; grey for the rest; the theme's for idle time, gaps and the like.
rgb occupant_color(const struct palette *palette, const struct selection *selection, uint32_t occupant);

// A band of a column.
struct layer {
    uint32_t occupant;
    rgb color;
    double share; // of the column's height
};

enum {
    MOST_LAYERS = COLUMN_PARTS + FIRST_THREAD + 2
};

// From the bottom up: the selected threads, the other threads, then idle time and the like. Where selected
// threads ran at all, they get at least one of the column's `rows` pixels. The edge of a wide slice is one
// layer instead, of the two colours blended. Returns how many layers there are.
size_t column_layers(const struct occupancy *occupancy, const struct lane *lane, size_t column,
                     const struct palette *palette, const struct selection *selection, double rows,
                     struct layer *layers);

// Fills a column of `rows` pixels, `stride` apart, from its bottom. What the layers leave is `rest`.
void paint_layers(const struct layer *layers, size_t count, rgb rest, rgb *top_pixel, size_t stride,
                  size_t rows);

// Fills `rows` rows of occupancy->columns pixels. A pixel that several share is the blend of their colours.
void lane_paint(const struct occupancy *occupancy, const struct lane *lane, const struct palette *palette,
                const struct selection *selection, rgb *pixels, size_t rows);
