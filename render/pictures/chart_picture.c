// Lays a chart's tracks out in a picture, and draws what surrounds them.
#include "render/pictures/chart_picture.h"

#include "base/units.h"
#include "render/canvas/ticks.h"
#include "render/pictures/track_picture.h"

#include <math.h>

enum {
    PLOT_X = PICTURE_MARGIN + CHART_NAMES_WIDTH,
    OVERVIEW_HEIGHT = 56,
    COUNTER_HEIGHT = 30,
    PART_HEIGHT = 14,
    ALL_LANES_HEIGHT = 560, // that the lanes aim for
    TALLEST_LANE = 30,
    LOWEST_LANE = 3,
    MOST_NAMED_LANES = 64, // more may be too low for each to have its name
    NAME_SPACE = 12,
    GROUP_WIDTH = 56,
    MOST_TICKS = 32,
    FEW_ARROWS = 150,
};

struct layout {
    struct canvas *canvas;
    const struct chart *chart;
    double lane_height;
    double *tops; // of each lane
    bool has_siblings;
};

static struct box plot_box(const struct layout *layout, double y, double height)
{
    return (struct box){PLOT_X, y, (double)layout->chart->columns, height};
}

static void draw_scale(struct canvas *canvas, const struct track *track, struct box box)
{
    struct text_style style = {10, canvas->theme->muted_text, ANCHOR_END};
    double level = box.y + box.height * (1 - track->level);
    canvas_text(canvas, (struct point){box.x - 8, box.y + 4}, style, track->top ?: "");
    if (box.height >= OVERVIEW_HEIGHT)
        canvas_text(canvas, (struct point){box.x - 8, box.y + box.height - 4}, style, "0");
    if (track->level_name && level > box.y + 14 && level < box.y + box.height - 14)
        canvas_text(canvas, (struct point){box.x - 8, level}, style, track->level_name);
}

// A track of the header, or one below a lane, with its name beside it.
static double draw_strip(const struct layout *layout, const struct track *track, double y, double height)
{
    struct canvas *canvas = layout->canvas;
    bool is_part = height <= PART_HEIGHT;
    if (track->shape == TRACK_SPANS)
        height = MAX(track->rows, 1) * SPAN_ROW_HEIGHT - 2;
    struct box box = plot_box(layout, y, height);
    draw_track(canvas, layout->chart, track, box);

    AUTO_FREE char *rest = track->spans_left_out
                               ? string_format("+%s", format_count((int64_t)track->spans_left_out).text)
                               : NULL;
    const char *beside = rest ?: track->top ?: "";
    struct text_style style = {is_part ? 10 : 11, canvas->theme->muted_text};
    double x = PICTURE_MARGIN + (is_part ? 16 : 0), first_line = y + 7;
    if (is_part && layout->chart->lanes.items[0].group)
        x = PICTURE_MARGIN + GROUP_WIDTH;
    style.max_width = PLOT_X - 14 - x - text_width(beside, (struct text_style){10});
    if (track->shape == TRACK_COUNTER && !is_part) {
        draw_scale(canvas, track, box);
        first_line = y + height / 2 - (track->figure ? 8 : 0);
    } else {
        struct shape *note = canvas_text(canvas, (struct point){PLOT_X - 8, first_line},
                                         (struct text_style){10, style.color, ANCHOR_END}, beside);
        if (rest)
            shape_tooltip(note, "the longest are drawn; zoom in for %s more", rest + 1);
    }
    canvas_text(canvas, (struct point){x, first_line}, style, track->name);
    if (track->figure && track->shape == TRACK_COUNTER && !is_part)
        canvas_text(canvas, (struct point){x, first_line + 16},
                    (struct text_style){13, canvas->theme->text, .bold = true}, track->figure);
    return y + height;
}

static bool starts_group(const struct chart *chart, const struct track *lane)
{
    return lane == chart->lanes.items || strcmp(lane[-1].group ?: "", lane->group ?: "") != 0;
}

static double space_above(const struct layout *layout, const struct track *lane)
{
    bool roomy = layout->lane_height >= 10;
    if (lane == layout->chart->lanes.items)
        return 0;
    if (starts_group(layout->chart, lane))
        return 12;
    if (!layout->has_siblings)
        return layout->lane_height >= 20 ? 4 : roomy ? 2 : layout->lane_height > LOWEST_LANE;
    return lane->joins_previous ? roomy : roomy ? 5 : 1;
}

static void draw_lane_name(const struct layout *layout, const struct track *lane, double middle)
{
    struct canvas *canvas = layout->canvas;
    bool roomy = layout->lane_height >= 14, two_lines = lane->subtitle && layout->lane_height >= 26;
    struct text_style figure = {roomy ? 10 : 9, canvas->theme->muted_text, ANCHOR_END};
    struct text_style name = {roomy ? 11.5 : 9.5, canvas->theme->text};
    double x = PICTURE_MARGIN + (lane->group ? GROUP_WIDTH : lane->has_color ? 16 : 0);
    name.max_width = PLOT_X - 16 - x - text_width(lane->figure ?: "", figure);
    canvas_text(canvas, (struct point){PLOT_X - 10, middle}, figure, lane->figure ?: "");
    if (lane->has_color)
        canvas_rect(canvas, (struct box){PICTURE_MARGIN, middle - 4.5, 9, 9}, lane->color)->radius = 2;
    canvas_text(canvas, (struct point){x, middle - (two_lines ? 6 : 0)}, name, lane->name);
    double after_name = two_lines ? 0 : text_width(lane->name, name) + 4;
    figure.anchor = ANCHOR_START;
    figure.max_width = name.max_width - after_name;
    if (lane->subtitle && figure.max_width > 0)
        canvas_text(canvas, (struct point){x + after_name, middle + (two_lines ? 7 : 0)}, figure,
                    lane->subtitle);
}

// Each group's name at its first lane, and a bar beside the lanes of each physical core.
static void draw_grouping(const struct layout *layout, size_t index)
{
    struct canvas *canvas = layout->canvas;
    const track_list *lanes = &layout->chart->lanes;
    const struct track *lane = &lanes->items[index];
    double top = layout->tops[index];
    if (lane->group && starts_group(layout->chart, lane))
        canvas_text(canvas, (struct point){PICTURE_MARGIN, top + fmax(layout->lane_height / 2, 4)},
                    (struct text_style){11, canvas->theme->muted_text}, lane->group);
    if (!layout->has_siblings || lane->joins_previous || layout->lane_height < 6)
        return;
    size_t last = index;
    while (last + 1 < lanes->count && lanes->items[last + 1].joins_previous)
        last++;
    struct box bar = {PLOT_X - 6, top, 2, layout->tops[last] + layout->lane_height - top};
    shape_tooltip(canvas_rect(canvas, bar, canvas->theme->other_threads), "one physical core");
}

static double draw_lanes(const struct layout *layout, double y)
{
    const struct chart *chart = layout->chart;
    size_t names_apart = 1, since_group = 0;
    while ((double)names_apart * (layout->lane_height + 1) < NAME_SPACE - 1)
        names_apart *= 2;
    array_each (lane, &chart->lanes) {
        y += space_above(layout, lane);
        layout->tops[lane - chart->lanes.items] = y;
        struct box box = plot_box(layout, y, layout->lane_height);
        draw_track(layout->canvas, chart, lane, box);
        since_group = starts_group(chart, lane) ? 0 : since_group + 1;
        if (since_group % names_apart == 0)
            draw_lane_name(layout, lane, y + layout->lane_height / 2);
        y += layout->lane_height;
        bool has_strips = false;
        array_each (part, &lane->parts) {
            if (part->is_overlay)
                draw_track(layout->canvas, chart, part, box);
            else
                y = draw_strip(layout, part, y + 2, PART_HEIGHT);
            has_strips |= !part->is_overlay;
        }
        y += has_strips ? 4 : 0;
    }
    for (size_t i = 0; i < chart->lanes.count; i++)
        draw_grouping(layout, i);
    return y;
}

static void draw_pauses(const struct layout *layout, double top, double bottom)
{
    struct canvas *canvas = layout->canvas;
    array_each (pause, &layout->chart->pauses) {
        double x = chart_x(layout->chart, PLOT_X, pause->start_ns);
        double width = chart_x(layout->chart, PLOT_X, pause->end_ns) - x;
        shape_tooltip(canvas_rect(canvas, (struct box){x, top, width, bottom - top}, pause->color), "%s",
                      pause->tooltip);
        if (width >= 50)
            canvas_text(canvas, (struct point){x + width / 2, (top + bottom) / 2},
                        (struct text_style){12, canvas->theme->muted_text, ANCHOR_MIDDLE}, pause->name)
                ->is_label = true;
    }
}

static void draw_arrow(const struct layout *layout, const struct chart_arrow *arrow)
{
    const struct chart *chart = layout->chart;
    size_t from_lane = arrow->from_lane - chart->first_lane, to_lane = arrow->to_lane - chart->first_lane;
    if (from_lane >= chart->lanes.count || to_lane >= chart->lanes.count)
        return;
    bool few = chart->arrows.count <= FEW_ARROWS, arrives = arrow->to_ns <= chart->end_ns;
    struct point from = {chart_x(chart, PLOT_X, arrow->from_ns),
                         layout->tops[from_lane] + layout->lane_height / 2};
    struct point to = {chart_x(chart, PLOT_X, arrow->to_ns), layout->tops[to_lane] + layout->lane_height / 2};
    if (!arrives)
        to.y = from.y + (to.y - from.y) * (double)(chart->end_ns - arrow->from_ns) /
                            (double)(arrow->to_ns - arrow->from_ns);
    canvas_line(layout->canvas, (struct point[]){from, to}, 2, arrow->color, few ? 1.25 : 0.75)->opacity =
        few ? 0.9 : 0.6;
    if (!few || !arrives)
        return;
    double angle = atan2(to.y - from.y, to.x - from.x);
    struct point head[] = {to,
                           {to.x - 8 * cos(angle - 0.45), to.y - 8 * sin(angle - 0.45)},
                           {to.x - 8 * cos(angle + 0.45), to.y - 8 * sin(angle + 0.45)}};
    if (arrow->is_hop)
        canvas_disc(layout->canvas, to, 2.2, arrow->color);
    else
        canvas_polygon(layout->canvas, head, COUNT_OF(head), arrow->color);
}

static double draw_axis(struct canvas *canvas, const struct chart *chart, double y)
{
    struct tick ticks[MOST_TICKS];
    double width = (double)chart->columns;
    size_t count = timeline_ticks(chart->start_ns, chart->end_ns, width, ticks, MOST_TICKS);
    struct text_style style = {11, canvas->theme->muted_text, ANCHOR_MIDDLE};
    canvas_rect(canvas, (struct box){PLOT_X, y + 3, width, 1},
                rgb_mix(canvas->theme->grid, style.color, 0.4));
    for (size_t i = 0; i < count; i++) {
        double x = fmin(floor(chart_x(chart, PLOT_X, ticks[i].time_ns)), PLOT_X + width - 1);
        canvas_rect(canvas, (struct box){x, y + 3, 1, 5}, style.color);
        x = fmin(x, canvas->width - 4 - text_width(ticks[i].label, style) / 2);
        canvas_text(canvas, (struct point){x, y + 18}, style, ticks[i].label);
    }
    return y + 32;
}

static double draw_key(struct canvas *canvas, const struct chart *chart, double y)
{
    enum {
        LINE_HEIGHT = 19
    };
    struct text_style style = {11, canvas->theme->muted_text, .max_width = CHART_COLUMNS};
    struct point at = {PLOT_X, y + 6};
    array_each (entry, &chart->key) {
        double width = 22 + text_width(entry->label, style);
        if (at.x + width > PLOT_X + CHART_COLUMNS)
            at = (struct point){PLOT_X, at.y + LINE_HEIGHT};
        struct box swatch = {at.x, at.y - 5, 16, 10};
        canvas_rect(canvas, (struct box){at.x - 0.5, at.y - 5.5, 17, 11}, canvas->theme->grid);
        canvas_rect(canvas, swatch, entry->hatched ? canvas->theme->background : entry->color);
        if (entry->hatched)
            canvas_hatch(canvas, swatch, entry->color);
        canvas_text(canvas, (struct point){at.x + 22, at.y}, style, entry->label);
        at.x += width + 14;
    }
    array_each (note, &chart->notes) {
        at.y += LINE_HEIGHT;
        canvas_text(canvas, (struct point){PLOT_X, at.y}, style, *note);
    }
    return at.y + 22;
}

double draw_chart(struct canvas *canvas, double y, const struct chart *chart)
{
    size_t lanes = MAX(chart->lanes.count, 1);
    size_t lowest = lanes <= MOST_NAMED_LANES ? NAME_SPACE : LOWEST_LANE;
    size_t lane_height = CLAMP_TO(ALL_LANES_HEIGHT / lanes, lowest, TALLEST_LANE);
    AUTO_FREE double *tops = allocate(lanes, sizeof *tops);
    struct layout layout = {canvas, chart, (double)lane_height, tops};
    array_each (lane, &chart->lanes)
        layout.has_siblings |= lane->joins_previous;

    double top = y;
    array_each (track, &chart->header)
        y = draw_strip(&layout, track, y, track == chart->header.items ? OVERVIEW_HEIGHT : COUNTER_HEIGHT) +
            10;
    y = draw_lanes(&layout, y);
    draw_pauses(&layout, top, y);
    array_each (arrow, &chart->arrows)
        draw_arrow(&layout, arrow);
    return draw_key(canvas, chart, draw_axis(canvas, chart, y));
}
