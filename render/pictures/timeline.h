// The parts that every picture with a time axis shares. Each draws from `y` down and returns the y below it.
#pragma once

#include "analyzer/cores/occupancy.h"
#include "render/canvas/canvas.h"
#include "render/pictures/palette.h"

enum {
    PICTURE_WIDTH = 1280,
    PICTURE_MARGIN = 28,
};

struct timeline {
    struct canvas *canvas;
    const struct model *model;
    const struct selection *selection;
    double x, width; // of the plot, in whole units; labels stand to its left
};

double timeline_x(const struct timeline *timeline, int64_t time_ns); // kept within the plot

struct tick {
    int64_t time_ns;
    char label[40];
};

// Round times in a fitting unit, at least 80 units apart. Returns how many of at most `capacity`.
size_t timeline_ticks(int64_t start_ns, int64_t end_ns, double width, struct tick *ticks, size_t capacity);

// The title, and a line that names the trace, its command and the range.
double draw_heading(struct canvas *canvas, double y, const char *title, const struct model *model,
                    const struct selection *selection);
double draw_heading_within(struct canvas *canvas, struct box place, const char *title,
                           const struct model *model, const struct selection *selection);
// A few of the result's fields, large, from the right margin leftward. Returns the x that they reach.
double draw_figures(struct canvas *canvas, double y, const struct result *result,
                    const struct column *figures, size_t count);

double draw_warnings(struct canvas *canvas, double y, const struct result *result);

double draw_utilization(const struct timeline *timeline, double y, const struct occupancy *occupancy);
double draw_marks(const struct timeline *timeline, double y); // nothing where the range has none
double draw_axis(const struct timeline *timeline, double y);
void draw_pauses(const struct timeline *timeline, double top, double bottom);
