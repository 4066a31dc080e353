// What every picture starts with. Each part draws from `y` down and returns the y below it.
#pragma once

#include "base/result.h"
#include "render/canvas/canvas.h"

enum {
    PICTURE_WIDTH = 1280,
    PICTURE_MARGIN = 28,
    PICTURE_INNER_WIDTH = PICTURE_WIDTH - 2 * PICTURE_MARGIN,
};

struct heading {
    const char *title;
    const char *subtitle;         // names the trace, its command and the range
    const struct column *figures; // fields of the result to show large, from the right margin leftward
    size_t figure_count;
};

// With the result's figures and warnings, unless it is NULL. Sets the canvas's width.
double draw_heading(struct canvas *canvas, double y, const struct heading *heading,
                    const struct result *result);

double draw_warnings(struct canvas *canvas, double y, const struct result *result);

// Prose on a tinted panel. Its first line is the headline, in `color`.
double draw_conclusion(struct canvas *canvas, double y, const char *text, rgb color);
