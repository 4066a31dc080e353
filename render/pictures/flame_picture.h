// The flame graph as a picture.
#pragma once

#include "render/pictures/page.h"

enum {
    FLAME_WIDTH = PICTURE_INNER_WIDTH // what to ask flame_query for
};

const char *flame_title(const struct result *flame);

// The graph of flame_query's result and its key, from `y` down. Sets the canvas's height.
void draw_flame(struct canvas *canvas, double y, const struct result *flame);

// The colour of one of its rows, for a page that draws the boxes itself.
rgb flame_color(const struct theme *theme, const struct table *frames, const struct row *row);
