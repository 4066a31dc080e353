// The pictures of the views that have a chart. Each sets the canvas's size.
#pragma once

#include "views/pictures/pictures.h"

void draw_cores_view(const struct question *question, struct result *legend, struct canvas *canvas);

// A lane for each of the table's threads, as far as they fit.
void draw_threads_view(const struct question *question, struct result *threads, struct canvas *canvas);
