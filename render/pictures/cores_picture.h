// The Cores View as a picture.
#pragma once

#include "render/pictures/timeline.h"

// The whole view: heading, chart, and the result's tables below it. Sets the canvas's size.
void draw_cores_view(struct canvas *canvas, const struct model *model, const struct selection *selection,
                     const struct palette *palette, const struct result *legend);

// The chart alone: utilization, marks, a row for each core, the axis and the key. Returns the y below it.
double draw_cores_chart(struct canvas *canvas, double y, const struct model *model,
                        const struct selection *selection, const struct palette *palette);
