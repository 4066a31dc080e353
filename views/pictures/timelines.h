// The pictures of the views that have a chart. Each sets the canvas's size.
#pragma once

#include "views/pictures/pictures.h"

void draw_cores_view(const struct question *question, struct result *legend, struct canvas *canvas);

// A lane for each of the table's threads, as far as they fit.
void draw_threads_view(const struct question *question, struct result *threads, struct canvas *canvas);

// The lanes of the threads involved, with frames and arrows along the way.
void draw_why_view(const struct question *question, struct result *why, struct canvas *canvas);
void draw_path_view(const struct question *question, struct result *path, struct canvas *canvas);
