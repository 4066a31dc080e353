// Puts a view's picture together from its result and its chart. render/ draws the parts.
#pragma once

#include "render/pictures/chart_picture.h"
#include "views/tracks/tracks.h"
#include "views/view.h"

#define TRACKS_FLAG                                                                                 \
    {                                                                                               \
        "tracks", "LIST",                                                                           \
            "more tracks in the chart, as queue,frequency,disk; -NAME hides one; also all and none" \
    }

// Fails where --tracks names one that such a chart of this trace cannot have.
MUST_CHECK struct ccviz_error *tracks_check(const struct question *question, enum chart_lanes lanes);

// What a picture's chart is built from, --tracks included.
struct chart_request picture_chart(const struct question *question, enum chart_lanes lanes);

// Each draws from `y` down and returns the y below it. The heading's subtitle is filled in, and `result` may
// be NULL.
double draw_view_heading(struct canvas *canvas, double y, const struct question *question,
                         struct heading heading, const struct result *result);
double draw_view_chart(struct canvas *canvas, double y, const struct chart_request *request);

// Draws the first table's top rows and fewer of the others', and sets the canvas's height.
void draw_view_tables(struct canvas *canvas, double y, const struct result *result, size_t rows,
                      size_t other_rows);

void print_view_chart(struct buffer *out, const struct question *question, enum chart_lanes lanes);
