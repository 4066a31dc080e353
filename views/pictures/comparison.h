// A comparison as a picture: the verdict, the two Cores Views one above the other, and the tables.
#pragma once

#include "analyzer/compare/verdict.h"
#include "views/pictures/pictures.h"

// Starts both palettes, with one colour for each pair of matched threads. The time ranges play no part.
void palettes_init_matched(struct palette palettes[SIDES], const struct compared_trace traces[SIDES],
                           const struct theme *theme);

// Sets the canvas's size. Two whole traces are drawn on one time scale.
void draw_comparison(struct canvas *canvas, const struct compared_trace traces[SIDES],
                     const struct palette palettes[SIDES], const struct result *comparison);
