// The Cores View as a picture.
#include "render/pictures/cores_picture.h"

#include "analyzer/cores/distances.h"
#include "analyzer/cores/hops.h"
#include "render/pictures/core_rows.h"
#include "render/pictures/lane_picture.h"
#include "render/pictures/table_picture.h"

#include <math.h>

enum {
    LABELS_WIDTH = 112,
    CORE_KIND_WIDTH = 76,
    UTILIZATION_WIDTH = 40,
    ALL_ROWS_HEIGHT = 560, // that the rows aim for
    TALLEST_ROW = 30,
    LOWEST_ROW = 3,
    LABEL_SPACE = 11,
    LEGEND_ROWS = 20,
    OTHER_TABLE_ROWS = 10,
};

struct chart {
    struct timeline timeline;
    const struct palette *palette;
    struct occupancy occupancy;
    core_rows rows;
    double row_height;
    double *middles; // of each core's row
    bool shows_siblings;
};

static void chart_free(struct chart *chart)
{
    occupancy_free(&chart->occupancy);
    array_free(&chart->rows);
    free(chart->middles);
}

static bool has_core_kinds(const struct model *model, const struct selection *selection)
{
    core_set_each (core, &selection->cores)
        if (*core_kind(model, core).text)
            return true;
    return false;
}

static double space_above(const struct chart *chart, const struct core_row *row)
{
    bool roomy = chart->row_height >= 10;
    if (row == chart->rows.items)
        return 0;
    if (row->starts_socket)
        return 12;
    if (chart->shows_siblings && row->starts_physical_core)
        return roomy ? 5 : 1;
    return roomy ? 1 + !chart->shows_siblings : !chart->shows_siblings && chart->row_height > LOWEST_ROW;
}

static void draw_row_labels(const struct chart *chart, const struct core_row *row)
{
    const struct timeline *timeline = &chart->timeline;
    struct canvas *canvas = timeline->canvas;
    double y = chart->middles[row->core], utilization = chart->occupancy.lanes.items[row->lane].utilization;
    bool roomy = chart->row_height >= 14;
    struct text_style style = {roomy ? 11.5 : 9.5, canvas->theme->text, ANCHOR_END};
    AUTO_FREE char *name = string_format("core %u", row->core);
    canvas_text(canvas, (struct point){timeline->x - 12, y}, style, name);
    style = (struct text_style){roomy ? 10 : 9, canvas->theme->muted_text, ANCHOR_END,
                                .max_width = CORE_KIND_WIDTH - 4};
    if (*core_kind(timeline->model, row->core).text)
        canvas_text(canvas, (struct point){PICTURE_MARGIN + 50 + CORE_KIND_WIDTH, y}, style,
                    core_kind(timeline->model, row->core).text);
    if (!isnan(utilization) && chart->row_height + 1 >= LABEL_SPACE) {
        AUTO_FREE char *percent = string_format("%.0f%%", 100 * utilization);
        canvas_text(canvas, (struct point){canvas->width - PICTURE_MARGIN, y}, style, percent);
    }
}

// A bar beside the rows of each physical core, and each socket's name at its first row.
static void draw_grouping(const struct chart *chart, const struct core_row *row)
{
    struct canvas *canvas = chart->timeline.canvas;
    const struct core_row *beyond = chart->rows.items + chart->rows.count, *last = row;
    double top = chart->middles[row->core] - chart->row_height / 2;
    if (chart->shows_siblings && row->starts_physical_core && chart->row_height >= 6) {
        while (last + 1 < beyond && !last[1].starts_physical_core)
            last++;
        struct box bar = {chart->timeline.x - 6, top, 2,
                          chart->middles[last->core] + chart->row_height / 2 - top};
        shape_tooltip(canvas_rect(canvas, bar, canvas->theme->other_threads), "one physical core");
    }
    if (row->starts_socket && row->socket >= 0) {
        AUTO_FREE char *name = string_format("socket %d", row->socket);
        canvas_text(canvas, (struct point){PICTURE_MARGIN, top + fmax(chart->row_height / 2, 4)},
                    (struct text_style){11, canvas->theme->muted_text}, name);
    }
}

static double draw_rows(struct chart *chart, double y)
{
    struct lane_picture lanes = {&chart->timeline, chart->palette, &chart->occupancy};
    array_each (row, &chart->rows) {
        y += space_above(chart, row);
        chart->middles[row->core] = y + chart->row_height / 2;
        draw_lane(&lanes, &chart->occupancy.lanes.items[row->lane], y, chart->row_height);
        y += chart->row_height;
    }
    size_t labels_apart = 1, since_socket = 0;
    while (labels_apart * (chart->row_height + 1) < LABEL_SPACE)
        labels_apart *= 2;
    array_each (row, &chart->rows) {
        since_socket = row->starts_socket ? 0 : since_socket + 1;
        if (since_socket % labels_apart == 0)
            draw_row_labels(chart, row);
        draw_grouping(chart, row);
    }
    return y;
}

static void draw_hops(const struct chart *chart, const struct hops *hops)
{
    struct canvas *canvas = chart->timeline.canvas;
    bool few = hops->all.count <= 150;
    array_each (hop, &hops->all) {
        const struct selection *selection = chart->timeline.selection;
        struct point from = {timeline_x(&chart->timeline, hop->left_ns), chart->middles[hop->from_core]};
        struct point to = {timeline_x(&chart->timeline, hop->arrived_ns), chart->middles[hop->to_core]};
        bool arrives = hop->arrived_ns <= selection->end_ns;
        if (!arrives)
            to.y = from.y + (to.y - from.y) * (double)(selection->end_ns - hop->left_ns) /
                                (double)(hop->arrived_ns - hop->left_ns);
        rgb color = rgb_mix(chart->palette->colors[hop->thread], canvas->theme->text, 0.25);
        canvas_line(canvas, (struct point[]){from, to}, 2, color, few ? 1.25 : 0.75)->opacity =
            few ? 0.9 : 0.6;
        if (few && arrives)
            canvas_disc(canvas, to, 2.2, color);
    }
}

static double draw_key_entry(struct canvas *canvas, struct point at, rgb color, bool hatched,
                             const char *meaning)
{
    struct text_style style = {11, canvas->theme->muted_text};
    struct box swatch = {at.x, at.y - 5, 16, 10};
    canvas_rect(canvas, (struct box){at.x - 0.5, at.y - 5.5, 17, 11}, canvas->theme->grid);
    canvas_rect(canvas, swatch, color);
    if (hatched)
        canvas_hatch(canvas, swatch, canvas->theme->warning);
    canvas_text(canvas, (struct point){at.x + 22, at.y}, style, meaning);
    return at.x + 22 + text_width(meaning, style) + 14;
}

// Only what the chart has.
static double draw_key(const struct chart *chart, const struct hops *hops, double y)
{
    static const char *const meanings[FIRST_THREAD] = {"idle", "events missing", "not observed",
                                                       "idle or another process", "paused"};
    struct canvas *canvas = chart->timeline.canvas;
    bool present[FIRST_THREAD] = {0}, has_others = false;
    array_each (lane, &chart->occupancy.lanes)
        array_each (share, &lane->shares)
            *(share->occupant < FIRST_THREAD ? &present[share->occupant] : &has_others) |=
                share->occupant < FIRST_THREAD || !chart->timeline.selection->threads[share->occupant];
    struct point at = {chart->timeline.x, y + 6};
    if (has_others)
        at.x = draw_key_entry(canvas, at, canvas->theme->other_threads, false, "other threads");
    for (uint32_t occupant = 0; occupant < FIRST_THREAD; occupant++)
        if (present[occupant])
            at.x = draw_key_entry(canvas, at, chart->palette->colors[occupant], occupant == OCCUPANT_GAP,
                                  meanings[occupant]);
    if (hops->all.count)
        canvas_text(canvas, (struct point){chart->timeline.x + chart->timeline.width, at.y},
                    (struct text_style){11, canvas->theme->muted_text, ANCHOR_END},
                    hops->thinned ? "lines join some of the hops: zoom in for all"
                                  : "lines join the hops from core to core");
    return y + 28;
}

double draw_cores_chart(struct canvas *canvas, double y, const struct model *model,
                        const struct selection *selection, const struct palette *palette)
{
    double x = PICTURE_MARGIN + LABELS_WIDTH + (has_core_kinds(model, selection) ? CORE_KIND_WIDTH : 0);
    AUTO(chart_free)
    struct chart chart = {
        .timeline = {canvas, model, selection, x,
                     floor(canvas->width - PICTURE_MARGIN - UTILIZATION_WIDTH - x)},
        .palette = palette,
        .rows = core_rows_of(model, &selection->cores),
        .middles = allocate(model->cores.count, sizeof(double)),
    };
    chart.row_height = CLAMP_TO(ALL_ROWS_HEIGHT / MAX(chart.rows.count, 1), LOWEST_ROW, TALLEST_ROW);
    array_each (row, &chart.rows)
        chart.shows_siblings |= !row->starts_physical_core;
    occupancy_query(model, selection, chart.timeline.width, &chart.occupancy);
    AUTO(hops_free) struct hops hops;
    hops_query(model, selection, chart.timeline.width / 3, &hops);

    double top = y;
    y = draw_utilization(&chart.timeline, y, &chart.occupancy);
    y = draw_marks(&chart.timeline, y);
    y = draw_rows(&chart, y);
    draw_pauses(&chart.timeline, top, y);
    draw_hops(&chart, &hops);
    return draw_key(&chart, &hops, draw_axis(&chart.timeline, y));
}

static const struct column figures[] = {
    {"utilization_percent", "CPU utilization", COLUMN_PERCENT},
    {"totals.cross_core_percent", "cross cores", COLUMN_PERCENT},
    {"totals.total_switches", "context switches", COLUMN_COUNT},
    {"totals.threads", "threads", COLUMN_COUNT},
};

void draw_cores_view(struct canvas *canvas, const struct model *model, const struct selection *selection,
                     const struct palette *palette, const struct result *legend)
{
    canvas->width = PICTURE_WIDTH;
    double figures_x = draw_figures(canvas, PICTURE_MARGIN, legend, figures, COUNT_OF(figures));
    double y = draw_heading_within(canvas, (struct box){PICTURE_MARGIN, PICTURE_MARGIN, figures_x},
                                   "Cores View", model, selection);
    y = draw_warnings(canvas, y, legend);
    y = draw_cores_chart(canvas, y + 4, model, selection, palette);
    array_each (table, &legend->tables) {
        bool is_legend = table == legend->tables.items;
        struct box place = {PICTURE_MARGIN, y + (is_legend ? 4 : 24), PICTURE_WIDTH - 2 * PICTURE_MARGIN};
        y = draw_table(canvas, place, *table, is_legend ? LEGEND_ROWS : OTHER_TABLE_ROWS);
    }
    canvas->height = y + PICTURE_MARGIN;
}
