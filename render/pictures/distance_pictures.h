// The core-to-core matrix and the threads' residency as heat maps. Each sets the canvas's size.
#pragma once

#include "analyzer/cores/distances.h"
#include "render/canvas/canvas.h"

void draw_matrix_view(struct canvas *canvas, const struct model *model, const struct selection *selection,
                      const struct result *matrix);
void draw_residency_view(struct canvas *canvas, const struct model *model, const struct selection *selection,
                         const struct result *residency);
