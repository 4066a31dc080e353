// Each thread's colour.
#include "views/tracks/palette.h"

#include "base/map.h"

#include <math.h>

// Ordered so that each is as unlike those before it as can be, and none is near the grey of other threads.
static const rgb first_colors[] = {
    0x3b78d8, 0xf28c28, 0x2fa866, 0xdd4453, 0x8e62d0, 0x27bccf, 0xe9c62f, 0xec7fbd, 0x96623a, 0x9bc53d,
    0x1d7f80, 0xb02a8f, 0x8db4f5, 0xf7ae8a, 0x4b4aa8, 0x82dcb4, 0x9c2a2f, 0x7a8224, 0xc9a3ee, 0xc49a4c,
};

static unsigned channel(double linear)
{
    double level = linear <= 0.0031308 ? 12.92 * linear : 1.055 * pow(linear, 1 / 2.4) - 0.055;
    return lround(255 * CLAMP_TO(level, 0, 1));
}

// From Oklch, where equal steps look equal.
static rgb from_oklch(double lightness, double chroma, double hue)
{
    double a = chroma * cos(hue), b = chroma * sin(hue);
    double l = pow(lightness + 0.3963378 * a + 0.2158038 * b, 3);
    double m = pow(lightness - 0.1055613 * a - 0.0638542 * b, 3);
    double s = pow(lightness - 0.0894842 * a - 1.2914855 * b, 3);
    return channel(4.0767417 * l - 3.3077116 * m + 0.2309699 * s) << 16 |
           channel(-1.2684380 * l + 2.6097574 * m - 0.3413194 * s) << 8 |
           channel(-0.0041961 * l - 0.7034186 * m + 1.7076147 * s);
}

rgb palette_nth(const struct theme *theme, size_t rank)
{
    if (rank < COUNT_OF(first_colors))
        return rgb_mix(first_colors[rank], 0xffffff, theme->dark ? 0.08 : 0);
    // Irrational steps never repeat, and spread evenly however many are taken.
    double step = (double)rank;
    return from_oklch((theme->dark ? 0.56 : 0.50) + 0.30 * fmod(step * 0.7548776662, 1),
                      0.09 + 0.08 * fmod(step * 0.5698402910, 1), 2 * M_PI * fmod(step * 0.6180339887, 1));
}

static int compare_importance(const void *left, const void *right, void *context)
{
    const struct thread *threads = context;
    uint32_t i = *(const uint32_t *)left, j = *(const uint32_t *)right;
    return COMPARE(threads[j].is_target, threads[i].is_target) ?: COMPARE(threads[j].run_ns, threads[i].run_ns) ?: COMPARE(i, j);
}

void palette_init(struct palette *palette, const struct model *model, const struct theme *theme)
{
    *palette = (struct palette){theme, allocate(model->threads.count, sizeof(rgb))};
    palette->colors[OCCUPANT_IDLE] = theme->panel;
    palette->colors[OCCUPANT_GAP] = rgb_mix(theme->background, theme->warning, 0.16);
    palette->colors[OCCUPANT_UNOBSERVED] = theme->background;
    palette->colors[OCCUPANT_UNWATCHED] = rgb_mix(theme->background, theme->panel, 0.5);
    palette->colors[OCCUPANT_PAUSED] = theme->paused;

    size_t count = model->threads.count - FIRST_THREAD;
    AUTO_FREE uint32_t *order = allocate(count, sizeof *order);
    for (size_t i = 0; i < count; i++)
        order[i] = FIRST_THREAD + i;
    qsort_r(order, count, sizeof *order, compare_importance, model->threads.items);
    AUTO(map_free) struct map taken = {0};
    for (size_t i = 0, rank = 0; i < count; i++) {
        rgb color = palette_nth(theme, rank++);
        for (int tries = 0; tries < 8 && map_get(&taken, color) != MAP_ABSENT; tries++)
            color = palette_nth(theme, rank++);
        map_put(&taken, color, 0);
        palette->colors[order[i]] = color;
    }
}

void palette_free(struct palette *palette)
{
    free(STEAL(palette->colors));
}

void palette_color_rows(const struct palette *palette, struct table *table)
{
    table_insert_column(table, 0,
                        &(struct column){"color", "Colour", COLUMN_COLOR, "its colour in the chart"});
    array_each (row, &table->rows)
        table_set(table, row, 0, cell_int(palette->colors[row->id]));
}
