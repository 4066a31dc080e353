// The colours of everything but the data.
#include "render/canvas/theme.h"

const struct theme *theme_get(bool dark)
{
    static const struct theme themes[] = {
        {.background = 0xffffff,
         .panel = 0xf3f5f8,
         .grid = 0xdfe3ea,
         .text = 0x1b2330,
         .muted_text = 0x626d7e,
         .accent = 0x2f6fde,
         .other_threads = 0xc8ced7,
         .warning = 0xc8372d,
         .paused = 0xe6e0f0},
        {.dark = true,
         .background = 0x12161d,
         .panel = 0x1d232d,
         .grid = 0x303947,
         .text = 0xe6eaf0,
         .muted_text = 0x95a0b1,
         .accent = 0x63a0ff,
         .other_threads = 0x4d5766,
         .warning = 0xff7a6e,
         .paused = 0x332d45},
    };
    return &themes[dark];
}

rgb rgb_mix(rgb from, rgb to, double share)
{
    rgb mixed = 0;
    for (int shift = 0; shift < 24; shift += 8)
        mixed |= (rgb)((from >> shift & 0xff) * (1 - share) + (to >> shift & 0xff) * share + 0.499) << shift;
    return mixed;
}

rgb rgb_text_on(rgb background)
{
    double luma =
        0.299 * (background >> 16 & 0xff) + 0.587 * (background >> 8 & 0xff) + 0.114 * (background & 0xff);
    return luma > 140 ? 0x10141a : 0xffffff;
}
