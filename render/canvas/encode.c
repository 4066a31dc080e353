// Turns a canvas into a file's bytes. It stands apart so that what only draws links no graphics library.
#include "render/canvas/canvas_backends.h"

struct ccviz_error *canvas_encode(const struct canvas *canvas, enum picture_format format, struct buffer *out)
{
    if (format == PICTURE_SVG)
        canvas_write_svg(canvas, out);
    return format == PICTURE_PNG   ? canvas_write_png(canvas, out)
           : format == PICTURE_PDF ? canvas_write_pdf(canvas, out)
                                   : NULL;
}
