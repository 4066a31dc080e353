// The parts that every picture with a time axis shares.
#include "render/pictures/timeline.h"

#include "base/units.h"

#include <math.h>

enum {
    UTILIZATION_HEIGHT = 56,
    MOST_TICKS = 32,
    MARK_HEIGHT = 16,
    MARK_ROWS = 4,
    MOST_MARKS = 600,
};

double timeline_x(const struct timeline *timeline, int64_t time_ns)
{
    const struct selection *selection = timeline->selection;
    int64_t into_ns = CLAMP_TO(time_ns, selection->start_ns, selection->end_ns) - selection->start_ns;
    return timeline->x +
           timeline->width * (double)into_ns / (double)(selection->end_ns - selection->start_ns);
}

static void draw_row_label(const struct timeline *timeline, double y, const char *text)
{
    canvas_text(timeline->canvas, (struct point){PICTURE_MARGIN, y},
                (struct text_style){11, timeline->canvas->theme->muted_text}, text);
}

// A stepped area, broken where nothing is known.
static void draw_area(const struct timeline *timeline, double bottom, const double *values, size_t columns,
                      rgb color)
{
    AUTO_ARRAY ARRAY(struct point) outline = {0};
    for (size_t column = 0; column <= columns; column++) {
        double x = timeline->x + timeline->width * (double)column / (double)columns;
        bool known = column < columns && !isnan(values[column]);
        double y = known ? bottom - round(values[column] * UTILIZATION_HEIGHT * 4) / 4 : bottom;
        double before = outline.count ? array_last(&outline)->y : bottom;
        if (y != before) {
            array_push(&outline, {x, before});
            array_push(&outline, {x, y});
        }
    }
    if (outline.count)
        canvas_polygon(timeline->canvas, outline.items, outline.count, color);
}

double draw_utilization(const struct timeline *timeline, double y, const struct occupancy *occupancy)
{
    struct canvas *canvas = timeline->canvas;
    const struct theme *theme = canvas->theme;
    double bottom = y + UTILIZATION_HEIGHT;
    struct text_style scale = {10, theme->muted_text, ANCHOR_END};
    AUTO_FREE double *observed = allocate(occupancy->columns, sizeof *observed);
    for (size_t column = 0; column < occupancy->columns; column++)
        observed[column] = !isnan(occupancy->utilization[column]);
    draw_area(timeline, bottom, observed, occupancy->columns, theme->panel);
    canvas_rect(canvas, (struct box){timeline->x, y + UTILIZATION_HEIGHT / 2.0, timeline->width, 0.5},
                theme->grid);
    draw_area(timeline, bottom, occupancy->busy, occupancy->columns, theme->other_threads);
    draw_area(timeline, bottom, occupancy->utilization, occupancy->columns,
              rgb_mix(theme->accent, theme->background, 0.25));
    canvas_text(canvas, (struct point){timeline->x - 8, y + 4}, scale, "100%");
    canvas_text(canvas, (struct point){timeline->x - 8, bottom - 4}, scale, "0");
    draw_row_label(timeline, y + UTILIZATION_HEIGHT / 2.0 - 7, "CPU");
    draw_row_label(timeline, y + UTILIZATION_HEIGHT / 2.0 + 7, "utilization");
    return bottom + 12;
}

static void draw_mark(const struct timeline *timeline, const struct mark *mark, struct box box)
{
    struct canvas *canvas = timeline->canvas;
    const struct theme *theme = canvas->theme;
    const char *name = model_text(timeline->model, mark->name);
    struct shape *shape;
    if (mark->is_span) {
        shape = canvas_rect(canvas, box, rgb_mix(theme->background, theme->accent, 0.28));
        shape->radius = 2;
    } else {
        double middle = box.y + box.height / 2;
        struct point diamond[] = {
            {box.x, middle - 5}, {box.x + 4, middle}, {box.x, middle + 5}, {box.x - 4, middle}};
        shape = canvas_polygon(canvas, diamond, COUNT_OF(diamond), theme->accent);
    }
    shape_tooltip(shape, "%s", name);
    shape_tooltip(shape, "%s, at %s%s%s", thread_name(timeline->model, mark->thread),
                  format_seconds(mark->start_ns).text, mark->is_span ? " for " : "",
                  mark->is_span ? format_duration(mark->end_ns - mark->start_ns).text : "");
    if (box.width >= 28)
        canvas_text(canvas, (struct point){box.x + (mark->is_span ? 5 : 8), box.y + box.height / 2},
                    (struct text_style){10, theme->text, .max_width = box.width - 9}, name)
            ->is_label = true;
}

double draw_marks(const struct timeline *timeline, double y)
{
    const struct selection *selection = timeline->selection;
    double row_ends[MARK_ROWS] = {0}, right = timeline->x + timeline->width;
    size_t rows = 0, drawn = 0, left_out = 0;
    array_each (mark, &timeline->model->marks) {
        if (mark->start_ns >= selection->end_ns || mark->end_ns < selection->start_ns ||
            (selection->by_thread && !selection->threads[mark->thread]))
            continue;
        double x = timeline_x(timeline, mark->start_ns);
        size_t row = 0;
        while (row < MARK_ROWS && row_ends[row] > x)
            row++;
        if (row == MARK_ROWS || drawn == MOST_MARKS) {
            left_out++;
            continue;
        }
        double width =
            mark->is_span
                ? fmax(timeline_x(timeline, mark->end_ns) - x - 0.5, 1)
                : fmin(text_width(model_text(timeline->model, mark->name), (struct text_style){10}) + 10,
                       fmin(160, right - x));
        draw_mark(timeline, mark, (struct box){x, y + row * MARK_HEIGHT, width, MARK_HEIGHT - 2});
        row_ends[row] = x + fmax(width, 6); // crowded marks are thinned, not drawn over each other
        rows = MAX(rows, row + 1);
        drawn++;
    }
    if (!drawn)
        return y;
    draw_row_label(timeline, y + 7, "Marks");
    if (left_out) {
        AUTO_FREE char *rest = string_format("+%s", format_count(left_out).text);
        draw_row_label(timeline, y + 7 + MARK_HEIGHT, rest);
    }
    return y + MAX(rows, left_out ? 2 : 1) * MARK_HEIGHT + 10;
}

double draw_axis(const struct timeline *timeline, double y)
{
    struct canvas *canvas = timeline->canvas;
    struct tick ticks[MOST_TICKS];
    size_t count = timeline_ticks(timeline->selection->start_ns, timeline->selection->end_ns, timeline->width,
                                  ticks, MOST_TICKS);
    struct text_style style = {11, canvas->theme->muted_text, ANCHOR_MIDDLE};
    canvas_rect(canvas, (struct box){timeline->x, y + 3, timeline->width, 1},
                rgb_mix(canvas->theme->grid, style.color, 0.4));
    for (size_t i = 0; i < count; i++) {
        double x = fmin(floor(timeline_x(timeline, ticks[i].time_ns)), timeline->x + timeline->width - 1);
        canvas_rect(canvas, (struct box){x, y + 3, 1, 5}, style.color);
        canvas_text(
            canvas,
            (struct point){fmin(x, canvas->width - 4 - text_width(ticks[i].label, style) / 2), y + 18}, style,
            ticks[i].label);
    }
    return y + 32;
}

void draw_pauses(const struct timeline *timeline, double top, double bottom)
{
    struct canvas *canvas = timeline->canvas;
    double drawn_to = 0;
    array_each (pause, &timeline->model->pauses) {
        double x = timeline_x(timeline, pause->start_ns), width = timeline_x(timeline, pause->end_ns) - x;
        if (width <= 0 || x + width < drawn_to + 1)
            continue;
        drawn_to = x + width;
        shape_tooltip(canvas_rect(canvas, (struct box){x, top, width, bottom - top}, canvas->theme->paused),
                      "paused for %s", format_duration(pause->end_ns - pause->start_ns).text);
        if (width >= 50)
            canvas_text(canvas, (struct point){x + width / 2, (top + bottom) / 2},
                        (struct text_style){12, canvas->theme->muted_text, ANCHOR_MIDDLE}, "paused")
                ->is_label = true;
    }
}
