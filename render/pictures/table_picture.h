// A table within a picture.
#pragma once

#include "base/table.h"
#include "render/canvas/canvas.h"

// Draws the title, the columns for the eye and at most `most_rows`, counting the rest. Only x, y and the
// width of `place` count. Returns the y below it.
double draw_table(struct canvas *canvas, struct box place, const struct table *table, size_t most_rows);
