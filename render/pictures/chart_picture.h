// A chart within a picture: its tracks with their names, the arrows, the time axis and the key.
#pragma once

#include "render/pictures/page.h"
#include "render/track.h"

enum {
    CHART_NAMES_WIDTH = 184,
    CHART_COLUMNS = PICTURE_INNER_WIDTH - CHART_NAMES_WIDTH, // what to build the chart with
};

double draw_chart(struct canvas *canvas, double y, const struct chart *chart); // returns the y below it
