// One core's row in a picture.
#include "render/pictures/lane_picture.h"

#include "base/units.h"
#include "render/pictures/lane_raster.h"

#include <math.h>

enum {
    MOST_SHAPES = 3600, // in all lanes, so that two charts still make a small SVG
    MOST_HOVER_CELLS = 1600,
    NAMED_IN_HOVER = 3,
    NARROWEST_LABEL = 34,
    LOWEST_LABELLED_ROW = 13,
    RASTER_ROWS_PER_UNIT = 2,
};

// Columns that one occupant fills whole, or a single column that several share.
struct run_of_columns {
    size_t first, beyond;
    struct column_shares shares;
};

static struct run_of_columns run_at(const struct occupancy *occupancy, const struct lane *lane, size_t first)
{
    struct run_of_columns run = {first, first + 1, lane_column(lane, first)};
    for (; run.shares.count == 1 && run.beyond < occupancy->columns; run.beyond++) {
        struct column_shares next = lane_column(lane, run.beyond);
        if (next.count != 1 || next.items->occupant != run.shares.items->occupant)
            break;
    }
    return run;
}

#define each_run(run, occupancy, lane)    \
    for (struct run_of_columns run = {0}; \
         run.beyond < (occupancy)->columns && (run = run_at(occupancy, lane, run.beyond), true);)

static int64_t column_time_ns(const struct occupancy *occupancy, size_t column)
{
    return column_start_ns(occupancy->start_ns, occupancy->end_ns, occupancy->columns, column);
}

static void name_thread(struct shape *shape, const struct model *model, uint32_t thread, const char *after)
{
    if (thread < FIRST_THREAD)
        shape_tooltip(shape, "%s%s",
                      thread == OCCUPANT_GAP ? "gap: events are missing" : thread_name(model, thread), after);
    else
        shape_tooltip(shape, "%s (%d)%s", thread_name(model, thread), model->threads.items[thread].tid,
                      after);
}

static void draw_label(const struct lane_picture *picture, uint32_t thread, struct box box)
{
    const struct timeline *timeline = picture->timeline;
    if (thread < FIRST_THREAD || box.width < NARROWEST_LABEL || box.height < LOWEST_LABELLED_ROW)
        return;
    struct text_style style = {fmin(11, box.height - 3),
                               rgb_text_on(occupant_color(picture->palette, timeline->selection, thread)),
                               .max_width = box.width - 6};
    if (!timeline->selection->threads[thread])
        style.color = rgb_mix(style.color, timeline->canvas->theme->other_threads, 0.35);
    const char *name = thread_name(timeline->model, thread);
    if (text_width(name, style) <= style.max_width ||
        box.width >= 2 * NARROWEST_LABEL) // a stump would not tell threads apart
        canvas_text(timeline->canvas, (struct point){box.x + 4, box.y + box.height / 2}, style, name)
            ->is_label = true;
}

static void draw_whole_run(const struct lane_picture *picture, const struct lane *lane,
                           struct run_of_columns run, struct box box)
{
    const struct timeline *timeline = picture->timeline;
    uint32_t occupant = run.shares.items->occupant;
    if (occupant == OCCUPANT_IDLE)
        return;
    struct shape *shape =
        canvas_rect(timeline->canvas, box, occupant_color(picture->palette, timeline->selection, occupant));
    const struct slice *slice =
        model_slice_at(timeline->model, lane->core, column_time_ns(picture->occupancy, run.first));
    name_thread(shape, timeline->model, occupant, "");
    if (slice)
        shape_tooltip(shape, "core %u, %s from %s", lane->core,
                      format_duration(slice_end_ns(slice) - slice->start_ns).text,
                      format_seconds(slice->start_ns).text);
}

static void draw_shared_column(const struct lane_picture *picture, const struct lane *lane, size_t column,
                               struct box box)
{
    const struct timeline *timeline = picture->timeline;
    struct layer layers[MOST_LAYERS];
    size_t count = column_layers(picture->occupancy, lane, column, picture->palette, timeline->selection,
                                 box.height * RASTER_ROWS_PER_UNIT, layers);
    double bottom = box.y + box.height;
    for (size_t i = 0; i < count; i++) {
        double height = box.height * layers[i].share;
        bottom -= height;
        if (layers[i].occupant != OCCUPANT_IDLE && height > 0.02)
            name_thread(canvas_rect(timeline->canvas, (struct box){box.x, bottom, box.width, height},
                                    layers[i].color),
                        timeline->model, layers[i].occupant, "");
    }
}

static int compare_longest_first(const void *left, const void *right)
{
    const struct share *a = left, *b = right;
    return COMPARE(b->ns, a->ns) ?: COMPARE(a->occupant, b->occupant);
}

static void draw_hover_cell(const struct lane_picture *picture, struct mixer *mixer, struct box box)
{
    const struct timeline *timeline = picture->timeline;
    AUTO_ARRAY share_array shares = {0};
    mixer_pour(mixer, timeline->selection->threads, COLUMN_PARTS, &shares);
    array_sort(&shares, compare_longest_first);
    int64_t total_ns = 0;
    array_each (share, &shares)
        total_ns += share->ns;
    struct shape *shape = NULL;
    size_t named = 0;
    array_each (share, &shares) {
        if (share->occupant == OCCUPANT_IDLE)
            continue;
        shape = shape ?: canvas_rect(timeline->canvas, box, 0);
        shape->opacity = 0;
        if (named++ == NAMED_IN_HOVER) {
            shape_tooltip(shape, "and others");
            return;
        }
        AUTO_FREE char *percent = string_format(" %.0f%%", 100.0 * (double)share->ns / (double)total_ns);
        name_thread(shape, timeline->model, share->occupant, share->stands_for_many ? "" : percent);
    }
}

static void draw_raster(const struct lane_picture *picture, const struct lane *lane, struct box box)
{
    const struct occupancy *occupancy = picture->occupancy;
    size_t rows = lround(box.height * RASTER_ROWS_PER_UNIT);
    struct shape *image = canvas_image(picture->timeline->canvas, box, occupancy->columns, rows);
    lane_paint(occupancy, lane, picture->palette, picture->timeline->selection, image->pixels, rows);

    size_t cells = MAX(MOST_HOVER_CELLS / occupancy->lanes.count, 1),
           cell_columns = MAX(occupancy->columns / cells, 4);
    AUTO(mixer_free) struct mixer mixer;
    mixer_init(&mixer, picture->timeline->model);
    for (size_t first = 0; first < occupancy->columns && occupancy->lanes.count <= MOST_HOVER_CELLS;
         first += cell_columns) {
        size_t beyond = MIN(first + cell_columns, occupancy->columns);
        for (size_t i = first ? lane->column_ends[first - 1] : 0; i < lane->column_ends[beyond - 1]; i++)
            mixer_add_share(&mixer, &lane->shares.items[i]);
        draw_hover_cell(picture, &mixer, (struct box){box.x + first, box.y, beyond - first, box.height});
    }
}

// Even the briefest gap is a column wide.
static void draw_gaps(const struct lane_picture *picture, const struct lane *lane, struct box box)
{
    enum {
        MOST_HATCHES = 4000
    };
    const struct timeline *timeline = picture->timeline;
    double joined_within = fmax(3, box.width * picture->occupancy->lanes.count / MOST_HATCHES);
    struct shape *hatch = NULL;
    array_each (gap, &timeline->model->gaps) {
        if (gap->core != lane->core || gap->end_ns < timeline->selection->start_ns ||
            gap->start_ns >= timeline->selection->end_ns)
            continue;
        double x = timeline_x(timeline, gap->start_ns),
               right = fmax(timeline_x(timeline, gap->end_ns), x + 1);
        if (!hatch || x > hatch->box.x + hatch->box.width + joined_within) {
            hatch = canvas_hatch(timeline->canvas, (struct box){x, box.y, 0, box.height},
                                 timeline->canvas->theme->warning);
            name_thread(hatch, timeline->model, OCCUPANT_GAP, "");
        }
        hatch->box.width = fmax(hatch->box.width, right - hatch->box.x);
    }
}

void draw_lane(const struct lane_picture *picture, const struct lane *lane, double y, double height)
{
    const struct occupancy *occupancy = picture->occupancy;
    struct box box = {picture->timeline->x, y, picture->timeline->width, height};
    size_t shapes = 0;
    each_run (run, occupancy, lane)
        for (size_t i = 0; i < run.shares.count; i++)
            shapes += run.shares.items[i].occupant != OCCUPANT_IDLE;
    bool dense = shapes > MAX(MOST_SHAPES / occupancy->lanes.count, 1);
    if (dense)
        draw_raster(picture, lane, box);
    else
        canvas_rect(picture->timeline->canvas,
                    (struct box){box.x, y,
                                 timeline_x(picture->timeline, picture->timeline->model->end_ns) - box.x,
                                 height},
                    picture->palette->colors[OCCUPANT_IDLE]);
    each_run (run, occupancy, lane) {
        struct box place = {box.x + run.first, y, run.beyond - run.first, height};
        if (!dense && run.shares.count == 1)
            draw_whole_run(picture, lane, run, place);
        else if (!dense)
            draw_shared_column(picture, lane, run.first, place);
        if (run.shares.count == 1)
            draw_label(picture, run.shares.items->occupant, place);
    }
    draw_gaps(picture, lane, box);
}
