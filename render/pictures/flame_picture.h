// The flame graph as a picture.
#pragma once

#include "analyzer/profile/flame.h"
#include "render/pictures/timeline.h"

enum {
    FLAME_WIDTH = PICTURE_WIDTH - 2 * PICTURE_MARGIN // what to ask flame_query for
};

// The whole view of flame_query's result: heading, graph, key and warnings. Sets the canvas's size.
void draw_flame_view(struct canvas *canvas, const struct profile *profile, const struct result *flame);

// The colour of one of its rows, for a page that draws the boxes itself.
rgb flame_color(const struct theme *theme, const struct table *frames, const struct row *row);
