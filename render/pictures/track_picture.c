// One track within a picture: its bands, spans or counter, its labels, and what hovering tells.
#include "render/pictures/track_picture.h"

#include "render/bands.h"

#include <math.h>

// The first three are shared among all lanes, so that two charts still make a small SVG.
enum {
    MOST_SHAPES = 3600,
    MOST_HATCHES = 4000,
    MOST_COUNTER_STEPS = 16000,
    NARROWEST_LABEL = 34,
    LOWEST_LABELLED_ROW = 13,
    RASTER_ROWS_PER_UNIT = 2,
};

struct track_picture {
    struct canvas *canvas;
    const struct chart *chart;
    const struct track *track;
    struct box box;
    size_t lanes; // that share the picture: at least 1
};

double chart_x(const struct chart *chart, double left, int64_t time_ns)
{
    return left + chart_column_of(chart, CLAMP_TO(time_ns, chart->start_ns, chart->end_ns));
}

static struct box columns_box(const struct track_picture *picture, uint32_t from, uint32_t to)
{
    return (struct box){picture->box.x + from, picture->box.y, to - from, picture->box.height};
}

static void add_tooltip(struct shape *shape, const char *text)
{
    AUTO_FREE char *lines = string_copy(text ?: "");
    for (char *rest = lines; rest && *rest;) {
        char *value = strsep(&rest, "\n"), *label = strsep(&value, "\t");
        shape_tooltip(shape, "%s%s%s", label, value ? ": " : "", value ?: "");
    }
}

static void draw_hover(const struct track_picture *picture, const struct track_text *hover)
{
    struct shape *area = canvas_rect(picture->canvas, columns_box(picture, hover->from, hover->to), 0);
    area->opacity = 0;
    add_tooltip(area, hover->text);
}

static void draw_label(const struct track_picture *picture, const struct track_text *label)
{
    struct box box = columns_box(picture, label->from, label->to);
    if (box.width < NARROWEST_LABEL || box.height < LOWEST_LABELLED_ROW)
        return;
    struct text_style style = {fmin(11, box.height - 3), label->color, .max_width = box.width - 6};
    // A stump of a name would not tell threads apart.
    if (text_width(label->text, style) <= style.max_width || box.width >= 2 * NARROWEST_LABEL)
        canvas_text(picture->canvas, (struct point){box.x + 4, box.y + box.height / 2}, style, label->text)
            ->is_label = true;
}

// Returns the last shape drawn, or NULL.
static struct shape *draw_run(const struct track_picture *picture, struct column_range run)
{
    struct box box = columns_box(picture, run.from, run.to);
    struct band bands[MOST_BANDS];
    size_t count = painted_bands(picture->track, run.from, box.height * RASTER_ROWS_PER_UNIT, bands);
    struct shape *shape = NULL;
    double bottom = box.y + box.height;
    for (size_t i = 0; i < count; i++) {
        double height = box.height * bands[i].share;
        bottom -= height;
        if (height > 0.02)
            shape = canvas_rect(picture->canvas, (struct box){box.x, bottom, box.width, height},
                                band_fill(picture->canvas->theme, &bands[i]));
    }
    return shape;
}

// Where a hover covers just one shape, that shape carries its text.
static void draw_band_shapes(const struct track_picture *picture)
{
    const struct track *track = picture->track;
    size_t next = 0;
    track_each_run (run, track) {
        struct shape *shape = draw_run(picture, run);
        const struct track_text *hover = next < track->hovers.count ? &track->hovers.items[next] : NULL;
        if (!hover || hover->to > run.to)
            continue;
        if (shape && hover->from == run.from && track_column(track, run.from).count == 1)
            add_tooltip(shape, hover->text);
        else
            draw_hover(picture, hover);
        next++;
    }
}

// Even the briefest gap is a column wide, and those close together are joined.
static void hatch_gaps(const struct track_picture *picture)
{
    double joined_within = fmax(3, picture->box.width * (double)picture->lanes / MOST_HATCHES);
    struct shape *hatch = NULL;
    array_each (gap, &picture->track->gaps) {
        struct box box = columns_box(picture, gap->from, gap->to);
        if (hatch && box.x <= hatch->box.x + hatch->box.width + joined_within) {
            hatch->box.width = box.x + box.width - hatch->box.x;
        } else {
            hatch = canvas_hatch(picture->canvas, box, picture->canvas->theme->warning);
            shape_tooltip(hatch, "gap: events are missing");
        }
    }
}

// Columns that are mostly unknown, where enough of them stand together for stripes to show.
static void hatch_unknown(const struct track_picture *picture)
{
    double narrowest = fmax(3, picture->box.width * (double)picture->lanes / MOST_HATCHES);
    size_t columns = picture->track->column_ends.count, from = 0;
    rgb color = 0;
    for (size_t column = 0; column <= columns; column++) {
        struct column_bands bands =
            column < columns ? track_column(picture->track, column) : (struct column_bands){0};
        bool is_unknown = false;
        for (size_t i = 0; i < bands.count; i++) {
            if (bands.items[i].kind == BAND_HATCHED && bands.items[i].share > 0.9) {
                is_unknown = true;
                color = bands.items[i].color;
            }
        }
        if (!is_unknown && (double)(column - from) >= narrowest)
            canvas_hatch(picture->canvas, columns_box(picture, from, column), color);
        from = is_unknown ? from : column + 1;
    }
}

static void draw_bands(const struct track_picture *picture)
{
    const struct track *track = picture->track;
    size_t shapes = 0, rows = lround(picture->box.height * RASTER_ROWS_PER_UNIT);
    track_each_run (run, track)
        shapes += track_column(track, run.from).count;
    if (shapes <= MOST_SHAPES / picture->lanes) {
        draw_band_shapes(picture);
    } else {
        bands_paint(track, picture->canvas->theme,
                    canvas_image(picture->canvas, picture->box, picture->chart->columns, rows)->pixels, rows);
        array_each (hover, &track->hovers)
            draw_hover(picture, hover);
    }
    if (!track->gaps.count)
        hatch_unknown(picture);
}

static double mean_height(const double *heights, size_t from, size_t to)
{
    double sum = 0;
    for (size_t column = from; column < to; column++)
        sum += isnan(heights[column]) ? 0 : heights[column];
    return sum / (double)(to - from);
}

// A stepped area. Over a lane it hangs from the top, and whatever there is of it shows.
static void draw_series(const struct track_picture *picture, const struct track_series *series)
{
    struct box box = picture->box;
    bool hangs = picture->track->is_overlay;
    size_t columns = picture->chart->columns;
    size_t step = picture->lanes * columns / MOST_COUNTER_STEPS + 1;
    double base = hangs ? box.y : box.y + box.height;
    AUTO_ARRAY ARRAY(struct point) outline = {0};
    for (size_t column = 0; column < columns + step; column += step) {
        double share =
            column < columns ? mean_height(series->heights, column, MIN(column + step, columns)) : 0;
        double height = share > 0 ? fmax(round(share * box.height * 4) / 4, 0.5) : 0;
        double x = box.x + (double)MIN(column, columns), y = hangs ? base + height : base - height;
        double before = outline.count ? array_last(&outline)->y : base;
        if (y != before) {
            array_push(&outline, {x, before});
            array_push(&outline, {x, y});
        }
    }
    if (outline.count)
        canvas_polygon(picture->canvas, outline.items, outline.count, series->color);
}

static void draw_counter(const struct track_picture *picture)
{
    const struct track *track = picture->track;
    struct box box = picture->box;
    array_each (series, &track->series)
        draw_series(picture, series);
    if (track->level_name)
        canvas_rect(picture->canvas,
                    (struct box){box.x, round(box.y + box.height * (1 - track->level)) - 0.5, box.width, 1},
                    picture->canvas->theme->text);
    // Over a lane, only its top answers the pointer, so that the lane's own tooltips can be reached.
    struct track_picture hovered = *picture;
    hovered.box.height /= track->is_overlay ? 3 : 1;
    array_each (hover, &track->hovers)
        draw_hover(&hovered, hover);
}

static struct box span_box(const struct track_picture *picture, const struct track_span *span)
{
    double x = chart_x(picture->chart, picture->box.x, span->start_ns);
    return (struct box){x, picture->box.y + span->row * SPAN_ROW_HEIGHT,
                        fmax(chart_x(picture->chart, picture->box.x, span->end_ns) - x - 0.5, 1),
                        SPAN_ROW_HEIGHT - 2};
}

static void draw_span(const struct track_picture *picture, const struct track_span *span)
{
    struct canvas *canvas = picture->canvas;
    struct box box = span_box(picture, span);
    double middle = box.y + box.height / 2;
    struct text_style style = {10, rgb_text_on(span->color), .max_width = box.width - 9};
    struct shape *shape;
    if (span->is_moment) {
        struct point diamond[] = {
            {box.x, middle - 5}, {box.x + 3, middle}, {box.x, middle + 5}, {box.x - 3, middle}};
        shape = canvas_polygon(canvas, diamond, COUNT_OF(diamond), span->color);
        bool is_last = span == array_last(&picture->track->spans) || span[1].row != span->row;
        double next = is_last ? picture->box.x + picture->box.width : span_box(picture, span + 1).x;
        style = (struct text_style){10, canvas->theme->text, .max_width = next - box.x - 10};
    } else {
        shape = canvas_rect(canvas, box, span->color);
        shape->radius = box.width > 6 ? 2 : 0;
    }
    add_tooltip(shape, span->tooltip);
    if (span->name && style.max_width >= NARROWEST_LABEL - 9)
        canvas_text(canvas, (struct point){box.x + 5, middle}, style, span->name)->is_label = true;
}

static void draw_frame(const struct track_picture *picture, const struct track_span *span)
{
    struct box box = span_box(picture, span);
    double left = box.x, right = box.x + box.width, top = picture->box.y, bottom = top + picture->box.height;
    struct point corners[] = {{left, top}, {right, top}, {right, bottom}, {left, bottom}, {left, top}};
    if (box.width >= 6) {
        canvas_line(picture->canvas, corners, COUNT_OF(corners), span->color, 2);
        return;
    }
    canvas_rect(picture->canvas, (struct box){left, top - 1, box.width + 0.5, 2}, span->color);
    canvas_rect(picture->canvas, (struct box){left, bottom - 1, box.width + 0.5, 2}, span->color);
}

void draw_track(struct canvas *canvas, const struct chart *chart, const struct track *track, struct box box)
{
    struct track_picture picture = {canvas, chart, track, box, chart->lanes.count};
    array_each (above, &chart->header)
        picture.lanes = above == track ? 1 : picture.lanes;
    if (track->shape == TRACK_BANDS)
        draw_bands(&picture);
    if (track->shape == TRACK_COUNTER)
        draw_counter(&picture);
    array_each (span, &track->spans)
        (track->is_overlay ? draw_frame : draw_span)(&picture, span);
    array_each (label, &track->labels)
        draw_label(&picture, label);
    hatch_gaps(&picture);
}
