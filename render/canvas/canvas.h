// A picture as a list of shapes, drawn once and then written as SVG, PNG or PDF. Units are CSS pixels.
#pragma once

#include "base/array.h"
#include "base/buffer.h"
#include "base/error.h"
#include "render/canvas/theme.h"

struct point {
    double x, y;
};

struct box {
    double x, y, width, height;
};

enum anchor {
    ANCHOR_START,
    ANCHOR_MIDDLE,
    ANCHOR_END,
};

struct text_style {
    double size;
    rgb color;
    enum anchor anchor;
    bool bold;
    double max_width; // longer text ends in …; 0 is no limit
};

enum shape_kind {
    SHAPE_RECT,
    SHAPE_HATCH,
    SHAPE_DISC,
    SHAPE_LINE,
    SHAPE_POLYGON,
    SHAPE_TEXT,
    SHAPE_IMAGE,
};

struct shape {
    enum shape_kind kind;
    struct box box; // of a text, only x and y count; its y is the middle of the line
    rgb color;
    double opacity;   // 1 unless changed; 0 makes a rectangle that only carries a tooltip
    double thickness; // of a line
    double radius;    // of a rectangle's corners
    struct point *points;
    size_t point_count;
    char *text;
    struct text_style style;
    bool is_label; // a text that lets the pointer through, to the tooltip of what it stands on
    rgb *pixels;   // row by row
    size_t pixel_columns, pixel_rows;
    char *tooltip;
};

// Start from {.theme = …, .width = …}. The height may be set last.
struct canvas {
    const struct theme *theme;
    double width, height;
    ARRAY(struct shape) shapes;
};

void canvas_free(struct canvas *canvas);

#define AUTO_CANVAS AUTO(canvas_free)

// Each returns its shape, to adjust before the next is added. Text may be any bytes.
struct shape *canvas_rect(struct canvas *canvas, struct box box, rgb color);
struct shape *canvas_hatch(struct canvas *canvas, struct box box, rgb color); // slanted stripes
struct shape *canvas_disc(struct canvas *canvas, struct point centre, double radius, rgb color);
struct shape *canvas_line(struct canvas *canvas, const struct point *points, size_t count, rgb color,
                          double thickness);
struct shape *canvas_polygon(struct canvas *canvas, const struct point *points, size_t count, rgb color);
struct shape *canvas_text(struct canvas *canvas, struct point at, struct text_style style, const char *text);
struct shape *canvas_image(struct canvas *canvas, struct box box, size_t columns,
                           size_t rows); // fill in its pixels

// Shown on hovering, in SVG. One line for each call.
void shape_tooltip(struct shape *shape, const char *format, ...) PRINTF_LIKE(2, 3);

// An estimate that errs on the wide side, so that layout needs no fonts and is the same in every format.
double text_width(const char *text, struct text_style style);

enum picture_format {
    PICTURE_SVG,
    PICTURE_PNG, // two pixels to the unit
    PICTURE_PDF,
};

MUST_CHECK struct ccviz_error *picture_format_of(const char *path,
                                                 enum picture_format *format); // by its extension
MUST_CHECK struct ccviz_error *canvas_encode(const struct canvas *canvas, enum picture_format format,
                                             struct buffer *out);
