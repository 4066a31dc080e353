// One track within a picture. The box is one unit wide for each of the chart's columns.
#pragma once

#include "render/canvas/canvas.h"
#include "render/track.h"

enum {
    SPAN_ROW_HEIGHT = 16
};

// Bands are shapes where the track's share of the picture's size allows, and otherwise a raster.
void draw_track(struct canvas *canvas, const struct chart *chart, const struct track *track, struct box box);

double chart_x(const struct chart *chart, double left, int64_t time_ns); // kept within the chart
