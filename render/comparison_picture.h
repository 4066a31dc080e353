// A comparison as a picture: the verdict, the two Cores Views one above the other, and the tables.
#pragma once

#include "analyzer/compare/run.h"
#include "render/canvas.h"
#include "render/palette.h"

// Starts both palettes, with one colour for each pair of matched threads. It holds for any selection.
void palettes_init_matched(struct palette palettes[2], const struct model *before, const struct model *after,
                           const struct theme *theme);

// Before, then after, on one time scale. Sets the canvas's size.
void draw_comparison(struct canvas *canvas, const struct compared_trace traces[2],
                     const struct palette palettes[2], const struct result *comparison);
