// The writers of a canvas, and what they agree on.
#pragma once

#include "render/canvas/canvas.h"

#define FONT_FAMILIES "Inter,Noto Sans,Segoe UI,Helvetica Neue,Arial,DejaVu Sans,sans-serif"
#define BASELINE_BELOW_MIDDLE 0.35 // ems
#define HATCH_STEP 6.0

void canvas_write_svg(const struct canvas *canvas, struct buffer *out);
MUST_CHECK struct ccviz_error *canvas_write_png(const struct canvas *canvas, struct buffer *out);
MUST_CHECK struct ccviz_error *canvas_write_pdf(const struct canvas *canvas, struct buffer *out);
