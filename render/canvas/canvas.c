// A picture as a list of shapes.
#include "render/canvas/canvas.h"

#include "base/text.h"
#include "render/canvas/canvas_backends.h"

void canvas_free(struct canvas *canvas)
{
    array_each (shape, &canvas->shapes) {
        free(shape->points);
        free(shape->text);
        free(shape->pixels);
        free(shape->tooltip);
    }
    array_free(&canvas->shapes);
}

static struct shape *add(struct canvas *canvas, enum shape_kind kind, struct box box, rgb color)
{
    array_push(&canvas->shapes, {kind, box, color, .opacity = 1});
    return array_last(&canvas->shapes);
}

struct shape *canvas_rect(struct canvas *canvas, struct box box, rgb color)
{
    return add(canvas, SHAPE_RECT, box, color);
}

struct shape *canvas_hatch(struct canvas *canvas, struct box box, rgb color)
{
    return add(canvas, SHAPE_HATCH, box, color);
}

struct shape *canvas_disc(struct canvas *canvas, struct point centre, double radius, rgb color)
{
    struct shape *shape = add(canvas, SHAPE_DISC, (struct box){centre.x, centre.y}, color);
    shape->radius = radius;
    return shape;
}

struct shape *canvas_polygon(struct canvas *canvas, const struct point *points, size_t count, rgb color)
{
    struct shape *shape = add(canvas, SHAPE_POLYGON, (struct box){0}, color);
    shape->points = allocate(count, sizeof *points);
    shape->point_count = count;
    if (count)
        memcpy(shape->points, points, count * sizeof *points);
    return shape;
}

struct shape *canvas_line(struct canvas *canvas, const struct point *points, size_t count, rgb color,
                          double thickness)
{
    struct shape *shape = canvas_polygon(canvas, points, count, color);
    shape->kind = SHAPE_LINE;
    shape->thickness = thickness;
    return shape;
}

// In ems, for DejaVu Sans, the widest of the usual fonts.
static double advance(uint32_t point, bool bold)
{
    static const struct {
        const char *letters;
        double ems;
    } widths[] = {
        {"ijl'", 0.28},      {" .,:;IJ/\\|", 0.33}, {"ft-()[]!r", 0.40},       {"cszL_*?\"", 0.54},
        {"w<>=+#&~^", 0.84}, {"mMW%@", 0.98},       {"ABCDGHKNOQRUVXZ", 0.74},
    };
    double ems = point >= 0x1100 && (point < 0x2000 || point > 0x2022) ? 1 : point >= 0x370 ? 0.70 : 0.63;
    for (size_t i = 0; i < COUNT_OF(widths) && point < 0x80; i++)
        if (strchr(widths[i].letters, (int)point))
            ems = widths[i].ems;
    return bold ? 1.12 * ems : ems;
}

static double printable_width(const char *text, struct text_style style)
{
    double ems = 0;
    while (*text)
        ems += advance(utf8_next(&text), style.bold);
    return ems * style.size;
}

double text_width(const char *text, struct text_style style)
{
    AUTO_FREE char *printable = text_printable(text);
    return printable_width(printable, style);
}

static char *fit(const char *text, struct text_style style)
{
    AUTO_FREE char *printable = text_printable(text);
    if (style.max_width <= 0 || printable_width(printable, style) <= style.max_width + 0.01)
        return STEAL(printable);
    const char *kept = printable, *next = printable;
    for (double left = style.max_width / style.size - 1;
         *next && (left -= advance(utf8_next(&next), style.bold)) >= 0;)
        kept = next;
    return string_format("%.*s…", (int)(kept - printable), printable);
}

struct shape *canvas_text(struct canvas *canvas, struct point at, struct text_style style, const char *text)
{
    struct shape *shape = add(canvas, SHAPE_TEXT, (struct box){at.x, at.y}, style.color);
    shape->style = style;
    shape->text = fit(text, style);
    return shape;
}

struct shape *canvas_image(struct canvas *canvas, struct box box, size_t columns, size_t rows)
{
    struct shape *shape = add(canvas, SHAPE_IMAGE, box, 0);
    shape->pixels = allocate(columns * rows, sizeof(rgb));
    shape->pixel_columns = columns;
    shape->pixel_rows = rows;
    return shape;
}

void shape_tooltip(struct shape *shape, const char *format, ...)
{
    AUTO_FREE char *line = FORMATTED(format), *printable = text_printable(line), *before = shape->tooltip;
    shape->tooltip = before ? string_format("%s\n%s", before, printable) : STEAL(printable);
}

struct ccviz_error *picture_format_of(const char *path, enum picture_format *format)
{
    static const char *const extensions[] = {
        [PICTURE_SVG] = ".svg", [PICTURE_PNG] = ".png", [PICTURE_PDF] = ".pdf"};
    const char *extension = strrchr(path, '.') ?: "";
    for (*format = 0; *format < COUNT_OF(extensions); ++*format)
        if (strcasecmp(extension, extensions[*format]) == 0)
            return NULL;
    return error_usage("cannot tell what kind of picture %s should be: end its name in .svg, .png or .pdf",
                       path);
}
