// The Threads View as a picture.
#pragma once

#include "analyzer/threads/threads_view.h"
#include "render/pictures/timeline.h"

rgb state_color(const struct theme *theme, unsigned state); // one of the SHOWN_STATES

// The whole view: heading, a row for each of the table's threads as far as they fit, and the table below.
// Sets the canvas's size.
void draw_threads_view(struct canvas *canvas, const struct model *model, const struct selection *selection,
                       const struct result *threads);
