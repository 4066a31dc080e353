// Writes a canvas as PNG or PDF, through cairo and pango.
#include "render/canvas/canvas_backends.h"
#include "render/canvas/png.h"

#include <cairo-pdf.h>
#include <math.h>
#include <pango/pangocairo.h>

enum {
    PNG_SCALE = 2,
    LARGEST_SIDE_PIXELS = 32767, // cairo's limit
};

#define PDF_POINTS_PER_UNIT 0.75

static void trace_rect(cairo_t *cairo, struct box box, double radius)
{
    radius = fmin(radius, fmin(box.width, box.height) / 2);
    if (radius <= 0) {
        cairo_rectangle(cairo, box.x, box.y, box.width, box.height);
        return;
    }
    cairo_new_sub_path(cairo);
    for (int corner = 0; corner < 4; corner++)
        cairo_arc(cairo, corner == 0 || corner == 3 ? box.x + box.width - radius : box.x + radius,
                  corner < 2 ? box.y + box.height - radius : box.y + radius, radius, corner * M_PI_2,
                  (corner + 1) * M_PI_2);
    cairo_close_path(cairo);
}

static void draw_hatch(cairo_t *cairo, struct box box)
{
    cairo_save(cairo);
    trace_rect(cairo, box, 0);
    cairo_clip(cairo);
    // Stripes lie where x + y is a whole number of steps, so that those of neighbouring boxes join.
    long last = lround(ceil((box.x + box.width + box.y + box.height) / HATCH_STEP));
    for (long stripe = lround(floor((box.x + box.y) / HATCH_STEP)); stripe <= last; stripe++) {
        cairo_move_to(cairo, stripe * HATCH_STEP - box.y + 1, box.y - 1);
        cairo_rel_line_to(cairo, -box.height - 2, box.height + 2);
    }
    cairo_set_line_width(cairo, 1);
    cairo_stroke(cairo);
    cairo_restore(cairo);
}

static void draw_text(cairo_t *cairo, PangoLayout *layout, const struct shape *shape)
{
    PangoFontDescription *font = pango_font_description_new();
    pango_font_description_set_family_static(font, FONT_FAMILIES);
    pango_font_description_set_absolute_size(font, shape->style.size * PANGO_SCALE);
    pango_font_description_set_weight(font, shape->style.bold ? PANGO_WEIGHT_BOLD : PANGO_WEIGHT_NORMAL);
    pango_layout_set_font_description(layout, font);
    pango_font_description_free(font);
    pango_layout_set_text(layout, shape->text, -1);
    int width;
    pango_layout_get_size(layout, &width, NULL);
    cairo_move_to(cairo, shape->box.x - pango_units_to_double(width) * shape->style.anchor / ANCHOR_END,
                  shape->box.y + BASELINE_BELOW_MIDDLE * shape->style.size);
    pango_cairo_show_layout_line(cairo, pango_layout_get_line_readonly(layout, 0));
    cairo_new_path(cairo);
}

static void draw_image(cairo_t *cairo, const struct shape *shape)
{
    if (shape->box.width <= 0 || shape->box.height <= 0 || !shape->pixel_columns || !shape->pixel_rows)
        return;
    cairo_surface_t *image = cairo_image_surface_create_for_data(
        (unsigned char *)shape->pixels, CAIRO_FORMAT_RGB24, shape->pixel_columns, shape->pixel_rows,
        shape->pixel_columns * sizeof(rgb));
    cairo_save(cairo);
    trace_rect(cairo, shape->box, 0);
    cairo_translate(cairo, shape->box.x, shape->box.y);
    cairo_scale(cairo, shape->box.width / shape->pixel_columns, shape->box.height / shape->pixel_rows);
    cairo_set_source_surface(cairo, image, 0, 0);
    cairo_pattern_set_filter(cairo_get_source(cairo), CAIRO_FILTER_NEAREST);
    cairo_fill(cairo);
    cairo_restore(cairo);
    cairo_surface_destroy(image);
}

static void draw_shape(cairo_t *cairo, PangoLayout *layout, const struct shape *shape)
{
    rgb color = shape->color;
    cairo_set_source_rgba(cairo, (color >> 16 & 0xff) / 255.0, (color >> 8 & 0xff) / 255.0,
                          (color & 0xff) / 255.0, shape->opacity);
    for (size_t i = 0; i < shape->point_count; i++)
        cairo_line_to(cairo, shape->points[i].x, shape->points[i].y);
    switch (shape->kind) {
    case SHAPE_RECT:
        trace_rect(cairo, shape->box, shape->radius);
        cairo_fill(cairo);
        break;
    case SHAPE_DISC:
        cairo_arc(cairo, shape->box.x, shape->box.y, shape->radius, 0, 2 * M_PI);
        cairo_fill(cairo);
        break;
    case SHAPE_POLYGON:
        cairo_fill(cairo);
        break;
    case SHAPE_LINE:
        cairo_set_line_width(cairo, shape->thickness);
        cairo_stroke(cairo);
        break;
    case SHAPE_HATCH:
        draw_hatch(cairo, shape->box);
        break;
    case SHAPE_TEXT:
        draw_text(cairo, layout, shape);
        break;
    case SHAPE_IMAGE:
        draw_image(cairo, shape);
        break;
    }
}

static cairo_status_t draw_all(const struct canvas *canvas, cairo_surface_t *surface, double scale)
{
    cairo_t *cairo = cairo_create(surface);
    cairo_scale(cairo, scale, scale);
    cairo_set_line_join(cairo, CAIRO_LINE_JOIN_ROUND);
    PangoContext *context = pango_cairo_create_context(cairo);
    cairo_font_options_t *options = cairo_font_options_create();
    cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
    cairo_font_options_set_hint_metrics(options, CAIRO_HINT_METRICS_OFF);
    cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_NONE);
    pango_cairo_context_set_font_options(context, options);
    pango_context_set_round_glyph_positions(context, false);
    pango_context_set_language(context,
                               pango_language_from_string("en")); // or the locale would choose the fonts
    PangoLayout *layout = pango_layout_new(context);
    pango_layout_set_auto_dir(layout, false);
    PangoAttrList *plain = pango_attr_list_new(); // or the font would draw operator-> with an arrow
    pango_attr_list_insert(plain, pango_attr_font_features_new("calt=0,liga=0"));
    pango_layout_set_attributes(layout, plain);
    pango_attr_list_unref(plain);

    draw_shape(cairo, layout,
               &(struct shape){SHAPE_RECT,
                               {0, 0, canvas->width + 1, canvas->height + 1},
                               canvas->theme->background,
                               .opacity = 1});
    array_each (shape, &canvas->shapes)
        if (shape->opacity > 0)
            draw_shape(cairo, layout, shape);

    cairo_status_t status = cairo_status(cairo);
    g_object_unref(layout);
    g_object_unref(context);
    cairo_font_options_destroy(options);
    cairo_destroy(cairo);
    return status;
}

static struct ccviz_error *check(cairo_status_t status)
{
    return status ? error_new("%s; try an .svg, or fewer rows with --core or --thread",
                              cairo_status_to_string(status))
                  : NULL;
}

struct ccviz_error *canvas_write_png(const struct canvas *canvas, struct buffer *out)
{
    double scale = fmax(canvas->width, canvas->height) * PNG_SCALE < LARGEST_SIDE_PIXELS ? PNG_SCALE : 1;
    int columns = ceil(canvas->width) * scale, rows = ceil(canvas->height) * scale;
    cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_RGB24, columns, rows);
    cairo_status_t status = cairo_surface_status(surface) ?: draw_all(canvas, surface, scale);
    cairo_surface_flush(surface);
    if (!status)
        png_write(out, (const rgb *)cairo_image_surface_get_data(surface), columns, rows, PNG_QUICK);
    cairo_surface_destroy(surface);
    return check(status);
}

static cairo_status_t append(void *out, const unsigned char *bytes, unsigned size)
{
    buffer_add(out, bytes, size);
    return CAIRO_STATUS_SUCCESS;
}

struct ccviz_error *canvas_write_pdf(const struct canvas *canvas, struct buffer *out)
{
    cairo_surface_t *surface = cairo_pdf_surface_create_for_stream(
        append, out, canvas->width * PDF_POINTS_PER_UNIT, canvas->height * PDF_POINTS_PER_UNIT);
    cairo_status_t status = draw_all(canvas, surface, PDF_POINTS_PER_UNIT);
    cairo_surface_finish(surface);
    status = status ?: cairo_surface_status(surface);
    cairo_surface_destroy(surface);
    return check(status);
}
