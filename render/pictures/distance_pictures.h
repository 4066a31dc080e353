// The core-to-core matrix and the threads' residency as heat maps, from `y` down. Each sets the canvas's
// height.
#pragma once

#include "events/facts.h"
#include "render/pictures/page.h"

void draw_matrix(struct canvas *canvas, double y, const struct trace_facts *facts,
                 const struct result *matrix);
void draw_residency(struct canvas *canvas, double y, const struct trace_facts *facts,
                    const struct result *residency);

// A whole picture, with its heading.
void draw_calibration(struct canvas *canvas, const struct trace_facts *machine,
                      const struct result *calibration);
