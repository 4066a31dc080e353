// A lane as pixels.
#include "render/lane_raster.h"

rgb occupant_color(const struct palette *palette, const struct selection *selection, uint32_t occupant)
{
    return occupant < FIRST_THREAD || selection->threads[occupant] ? palette->colors[occupant]
                                                                   : palette->theme->other_threads;
}

// Fills one column from the bottom up.
struct brush {
    rgb *pixel;
    size_t stride;
    uint64_t blend; // three channels of 20 bits, each a sum of level × coverage
    unsigned filled, rows_left;
    double coverage_per_ns;
    int64_t done_ns;
    unsigned done, height; // in coverage
};

enum {
    WHOLE_PIXEL = 256
};

static inline void brush_add(struct brush *brush, rgb color, unsigned coverage)
{
    uint64_t spread = (uint64_t)(color >> 16) << 40 | (uint64_t)(color >> 8 & 0xff) << 20 | (color & 0xff);
    while (coverage) {
        unsigned part = MIN(coverage, WHOLE_PIXEL - brush->filled);
        brush->blend += spread * part;
        brush->filled += part;
        coverage -= part;
        if (brush->filled == WHOLE_PIXEL) {
            brush->pixel[--brush->rows_left * brush->stride] = (brush->blend >> 48 & 0xff) << 16 |
                                                               (brush->blend >> 28 & 0xff) << 8 |
                                                               (brush->blend >> 8 & 0xff);
            brush->blend = brush->filled = 0;
        }
    }
}

static inline void brush_stack(struct brush *brush, rgb color, int64_t ns)
{
    brush->done_ns += ns;
    unsigned top = MIN((unsigned)((double)brush->done_ns * brush->coverage_per_ns + 0.499), brush->height);
    brush_add(brush, color, top - brush->done);
    brush->done = top;
}

// The selected threads lie lowest, then the other threads, then idle time and the like.
static void paint_column(const struct share *shares, size_t count, const struct palette *palette,
                         const struct selection *selection, struct brush brush)
{
    int64_t total_ns = 0, others_ns = 0;
    size_t first_thread = 0;
    for (size_t i = 0; i < count; i++) {
        total_ns += shares[i].ns;
        first_thread += shares[i].occupant < FIRST_THREAD;
    }
    brush.coverage_per_ns = total_ns ? brush.height / (double)total_ns : 0;
    for (size_t i = first_thread; i < count; i++) {
        if (selection->threads[shares[i].occupant])
            brush_stack(&brush, palette->colors[shares[i].occupant], shares[i].ns);
        else
            others_ns += shares[i].ns;
    }
    brush_stack(&brush, palette->theme->other_threads, others_ns);
    for (size_t i = 0; i < first_thread; i++)
        brush_stack(&brush, palette->colors[shares[i].occupant], shares[i].ns);
    brush_add(&brush, palette->theme->background, brush.height - brush.done);
}

void lane_paint(const struct occupancy *occupancy, const struct lane *lane, const struct palette *palette,
                const struct selection *selection, rgb *pixels, size_t rows)
{
    for (size_t column = 0; column < occupancy->columns; column++) {
        struct column_shares shares = lane_column(lane, column);
        paint_column(shares.items, shares.count, palette, selection,
                     (struct brush){pixels + column, occupancy->columns, .rows_left = rows,
                                    .height = rows * WHOLE_PIXEL});
    }
}
