// Writes a canvas as SVG, with real text and tooltips.
#include "base/map.h"
#include "base/text.h"
#include "render/canvas/canvas_backends.h"
#include "render/canvas/png.h"

#include <glib.h>
#include <math.h>

enum {
    LARGEST_BYTES = 1900 * 1000, // rasters get coarser until the file is within it
    MOST_HALVINGS = 8,
};

static void add_number(struct buffer *out, double value)
{
    long hundredths = lround(fabs(value) * 100);
    buffer_printf(out, "%s%ld", value < 0 && hundredths ? "-" : "", hundredths / 100);
    if (hundredths % 10)
        buffer_printf(out, ".%02ld", hundredths % 100);
    else if (hundredths % 100)
        buffer_printf(out, ".%ld", hundredths % 100 / 10);
}

static void add_attribute(struct buffer *out, const char *name, double value)
{
    buffer_printf(out, " %s=\"", name);
    add_number(out, value);
    buffer_text(out, "\"");
}

static void open_box(struct buffer *out, const char *element, struct box box)
{
    buffer_printf(out, "<%s", element);
    add_attribute(out, "x", box.x);
    add_attribute(out, "y", box.y);
    add_attribute(out, "width", box.width);
    add_attribute(out, "height", box.height);
}

static void open_points(struct buffer *out, const char *element, const struct shape *shape)
{
    buffer_printf(out, "<%s points=\"", element);
    for (size_t i = 0; i < shape->point_count; i++) {
        buffer_text(out, i ? " " : "");
        add_number(out, shape->points[i].x);
        buffer_text(out, ",");
        add_number(out, shape->points[i].y);
    }
    buffer_text(out, "\"");
}

static void open_text(struct buffer *out, const struct shape *shape)
{
    static const char *const anchors[] = {"", " text-anchor=\"middle\"", " text-anchor=\"end\""};
    buffer_text(out, "<text");
    add_attribute(out, "x", shape->box.x);
    add_attribute(out, "y", shape->box.y + BASELINE_BELOW_MIDDLE * shape->style.size);
    add_attribute(out, "font-size", shape->style.size);
    buffer_printf(out, "%s%s", anchors[shape->style.anchor],
                  shape->style.bold ? " font-weight=\"bold\"" : "");
    // A label must not hide the tooltip of what it stands on.
    buffer_text(out, shape->is_label ? " pointer-events=\"none\"" : "");
}

// Averages the pixels down by `coarseness` halvings: the rows first, since a column is a moment in time.
static void write_coarser_png(struct buffer *png, const struct shape *image, unsigned coarseness)
{
    size_t columns = image->pixel_columns, rows = image->pixel_rows;
    for (; coarseness; coarseness--)
        *(rows > 1 ? &rows : &columns) = ((rows > 1 ? rows : columns) + 1) / 2;
    AUTO_FREE rgb *pixels = allocate(columns * rows, sizeof *pixels);
    for (size_t i = 0; i < columns * rows; i++) {
        size_t row = i / columns, column = i % columns, sums[3] = {0}, count = 0;
        for (size_t y = row * image->pixel_rows / rows; y < (row + 1) * image->pixel_rows / rows; y++)
            for (size_t x = column * image->pixel_columns / columns;
                 x < (column + 1) * image->pixel_columns / columns; x++, count++)
                for (int channel = 0; channel < 3; channel++)
                    sums[channel] += image->pixels[y * image->pixel_columns + x] >> 8 * channel & 0xff;
        for (int channel = 0; channel < 3 && count; channel++)
            pixels[i] |= (sums[channel] + count / 2) / count << 8 * channel;
    }
    png_write(png, pixels, columns, rows, PNG_SMALL);
}

static void open_image(struct buffer *out, const struct shape *shape, unsigned coarseness)
{
    AUTO_BUFFER struct buffer png = {0};
    write_coarser_png(&png, shape, coarseness);
    gchar *encoded = g_base64_encode((const guchar *)png.bytes, png.size);
    open_box(out, "image", shape->box);
    buffer_printf(out,
                  " preserveAspectRatio=\"none\" image-rendering=\"optimizeSpeed\" "
                  "xlink:href=\"data:image/png;base64,%s\"",
                  encoded);
    g_free(encoded);
}

// Writes the start tag but for its end, and gives the element's name.
static const char *open_shape(struct buffer *out, const struct shape *shape, unsigned coarseness)
{
    switch (shape->kind) {
    case SHAPE_RECT:
    case SHAPE_HATCH:
        open_box(out, "rect", shape->box);
        if (shape->radius > 0)
            add_attribute(out, "rx", shape->radius);
        return "rect";
    case SHAPE_DISC:
        buffer_text(out, "<circle");
        add_attribute(out, "cx", shape->box.x);
        add_attribute(out, "cy", shape->box.y);
        add_attribute(out, "r", shape->radius);
        return "circle";
    case SHAPE_LINE:
        open_points(out, "polyline", shape);
        add_attribute(out, "stroke-width", shape->thickness);
        return "polyline";
    case SHAPE_POLYGON:
        open_points(out, "polygon", shape);
        return "polygon";
    case SHAPE_TEXT:
        open_text(out, shape);
        return "text";
    default:
        open_image(out, shape, coarseness);
        return "image";
    }
}

static void add_tooltip(struct buffer *out, const char *tooltip)
{
    AUTO_FREE char *copy = string_copy(tooltip);
    buffer_text(out, "<title>");
    for (char *rest = copy; rest;) {
        text_add_markup(out, strsep(&rest, "\n"));
        buffer_text(out, rest ? "\n" : "");
    }
    buffer_text(out, "</title>");
}

static void write_shape(struct buffer *out, const struct shape *shape, unsigned coarseness)
{
    const char *element = open_shape(out, shape, coarseness);
    if (shape->kind == SHAPE_HATCH)
        buffer_printf(out, " fill=\"url(#hatch-%06x)\"", shape->color);
    else if (shape->kind == SHAPE_LINE)
        buffer_printf(out, " fill=\"none\" stroke=\"#%06x\"", shape->color);
    else if (shape->kind != SHAPE_IMAGE && shape->opacity > 0)
        buffer_printf(out, " fill=\"#%06x\"", shape->color);
    if (shape->opacity < 1)
        add_attribute(out, "opacity", shape->opacity);
    if (!shape->text && !shape->tooltip) {
        buffer_text(out, "/>\n");
        return;
    }
    buffer_text(out, ">");
    text_add_markup(out, shape->text ?: "");
    if (shape->tooltip)
        add_tooltip(out, shape->tooltip);
    buffer_printf(out, "</%s>\n", element);
}

static void define_hatches(struct buffer *out, const struct canvas *canvas)
{
    AUTO(map_free) struct map defined = {0};
    array_each (shape, &canvas->shapes) {
        if (shape->kind != SHAPE_HATCH || map_get(&defined, shape->color) != MAP_ABSENT)
            continue;
        map_put(&defined, shape->color, 0);
        buffer_printf(out,
                      "<defs><pattern id=\"hatch-%06x\" patternUnits=\"userSpaceOnUse\" "
                      "patternTransform=\"rotate(45)\"",
                      shape->color);
        add_attribute(out, "width", HATCH_STEP / M_SQRT2);
        buffer_printf(out, " height=\"8\"><rect width=\"1\" height=\"8\" fill=\"#%06x\"/></pattern></defs>\n",
                      shape->color);
    }
}

void canvas_write_svg(const struct canvas *canvas, struct buffer *out)
{
    long width = lround(ceil(canvas->width)), height = lround(ceil(canvas->height));
    buffer_printf(
        out,
        "<svg xmlns=\"http://www.w3.org/2000/svg\" xmlns:xlink=\"http://www.w3.org/1999/xlink\" "
        "width=\"%ld\" height=\"%ld\" "
        "viewBox=\"0 0 %ld %ld\" font-family=\"" FONT_FAMILIES
        "\" style=\"font-variant-ligatures:none\" stroke-linejoin=\"round\" xml:space=\"preserve\">\n",
        width, height, width, height);
    define_hatches(out, canvas);
    write_shape(
        out, &(struct shape){SHAPE_RECT, {0, 0, width, height}, canvas->theme->background, .opacity = 1}, 0);
    size_t shapes_start = out->size;
    for (unsigned coarseness = 0;; coarseness++) {
        bool last_try = coarseness == MOST_HALVINGS, has_image = false;
        out->size = shapes_start;
        array_each (shape, &canvas->shapes) {
            write_shape(out, shape, coarseness);
            has_image |= shape->kind == SHAPE_IMAGE;
            if (has_image && !last_try && out->size - shapes_start > LARGEST_BYTES)
                break;
        }
        if (!has_image || last_try || out->size - shapes_start <= LARGEST_BYTES)
            break;
    }
    buffer_text(out, "</svg>\n");
}
