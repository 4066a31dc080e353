// A lane as pixels.
#include "render/pictures/lane_raster.h"

enum {
    WHOLE_PIXEL = 256
};

rgb occupant_color(const struct palette *palette, const struct selection *selection, uint32_t occupant)
{
    return occupant < FIRST_THREAD || selection->threads[occupant] ? palette->colors[occupant]
                                                                   : palette->theme->other_threads;
}

static size_t stack_shares(struct column_shares shares, const struct palette *palette,
                           const struct selection *selection, double rows, struct layer *layers)
{
    int64_t total_ns = 0, selected_ns = 0;
    size_t first_thread = 0, selected = 0;
    for (size_t i = 0; i < shares.count; i++) {
        struct share share = shares.items[i];
        bool is_selected = share.occupant >= FIRST_THREAD && selection->threads[share.occupant];
        total_ns += share.ns;
        selected_ns += is_selected * share.ns;
        selected += is_selected;
        first_thread += share.occupant < FIRST_THREAD;
    }
    if (!total_ns)
        return 0;
    double selected_scale = 1 / (double)total_ns, rest_scale = selected_scale;
    if (selected_ns && rows >= 8 && (double)selected_ns * rows < (double)total_ns) {
        selected_scale = 1 / (rows * (double)selected_ns);
        rest_scale = (1 - 1 / rows) / (double)(total_ns - selected_ns);
    }
    size_t next_selected = 0, next_other = selected, next_empty = shares.count - first_thread;
    for (size_t i = 0; i < shares.count; i++) {
        struct share share = shares.items[i];
        size_t *next = i < first_thread                     ? &next_empty
                       : selection->threads[share.occupant] ? &next_selected
                                                            : &next_other;
        layers[(*next)++] =
            (struct layer){share.occupant, occupant_color(palette, selection, share.occupant),
                           (double)share.ns * (next == &next_selected ? selected_scale : rest_scale)};
    }
    return shares.count;
}

static bool is_edge(const struct occupancy *occupancy, const struct lane *lane, size_t column)
{
    struct column_shares here = lane_column(lane, column);
    for (size_t beside = column - 1; here.count == 2 && beside != column + 3; beside += 2) {
        struct column_shares there = beside < occupancy->columns ? lane_column(lane, beside) : here;
        if (there.count == 1 && there.items->occupant >= FIRST_THREAD &&
            (there.items->occupant == here.items[0].occupant ||
             there.items->occupant == here.items[1].occupant))
            return true;
    }
    return false;
}

size_t column_layers(const struct occupancy *occupancy, const struct lane *lane, size_t column,
                     const struct palette *palette, const struct selection *selection, double rows,
                     struct layer *layers)
{
    size_t count = stack_shares(lane_column(lane, column), palette, selection, rows, layers);
    if (!is_edge(occupancy, lane, column))
        return count;
    layers[0] =
        (struct layer){layers[0].occupant, rgb_mix(layers[0].color, layers[1].color, layers[1].share), 1};
    return 1;
}

// Three channels of 20 bits, so that one multiplication weighs them all.
static inline uint64_t spread(rgb color)
{
    return (uint64_t)(color >> 16) << 40 | (uint64_t)(color >> 8 & 0xff) << 20 | (color & 0xff);
}

void paint_layers(const struct layer *layers, size_t count, rgb rest, rgb *top_pixel, size_t stride,
                  size_t rows)
{
    size_t done = 0, height = rows * WHOLE_PIXEL;
    uint64_t blend = 0;
    double share = 0;
    for (size_t i = 0; i <= count; i++) {
        share += i < count ? layers[i].share : 1;
        size_t top = MIN((size_t)(int64_t)(share * (double)(int64_t)height + 0.499), height);
        uint64_t color = spread(i < count ? layers[i].color : rest);
        for (size_t edge; (edge = (done | (WHOLE_PIXEL - 1)) + 1) <= top; done = edge, blend = 0) {
            blend += color * (edge - done);
            top_pixel[(rows - edge / WHOLE_PIXEL) * stride] =
                (blend >> 48 & 0xff) << 16 | (blend >> 28 & 0xff) << 8 | (blend >> 8 & 0xff);
        }
        blend += color * (top - done);
        done = top;
    }
}

void lane_paint(const struct occupancy *occupancy, const struct lane *lane, const struct palette *palette,
                const struct selection *selection, rgb *pixels, size_t rows)
{
    struct layer layers[MOST_LAYERS];
    for (size_t column = 0; column < occupancy->columns; column++) {
        size_t count = column_layers(occupancy, lane, column, palette, selection, (double)rows, layers);
        paint_layers(layers, count, palette->theme->background, pixels + column, occupancy->columns, rows);
    }
}
