// The Threads View as a picture.
#include "render/pictures/threads_picture.h"

#include "base/text.h"
#include "base/units.h"
#include "render/pictures/lane_raster.h"
#include "render/pictures/table_picture.h"

#include <math.h>

enum {
    LABEL_WIDTH = 168,
    LOAD_HEIGHT = 72,
    MOST_ROWS = 64,
    MOST_TABLE_ROWS = 12,
    MOST_HOVER_CELLS = 1500, // over all rows, which bounds an SVG's size
    LONGEST_HOVER_NAME = 32,
};

static const struct column figures[] = {
    {"latency.p99_ns", "p99 wait", COLUMN_DURATION},
    {"latency.median_ns", "median wait", COLUMN_DURATION},
    {"waited_ns", "waiting for a core", COLUMN_DURATION},
    {"run_ns", "running", COLUMN_DURATION},
};

// From the bottom of a column up, so that waiting lies next to running.
static const unsigned stacking[SHOWN_STATES] = {
    STATE_RUNNING,         STATE_PREEMPTED, STATE_WOKEN,   STATE_ELSEWHERE,
    STATE_UNINTERRUPTIBLE, STATE_STOPPED,   STATE_UNKNOWN, STATE_SLEEPING,
};

// The warm colours are the waits for a core. The set stays distinct without red-green vision.
rgb state_color(const struct theme *theme, unsigned state)
{
    static const rgb colors[SHOWN_STATES][2] = {
        [STATE_RUNNING] = {0x3b78d8, 0x4f8df0},         [STATE_PREEMPTED] = {0xdd4a3c, 0xf0614f},
        [STATE_WOKEN] = {0xf5b32e, 0xf7bf4a},           [STATE_SLEEPING] = {0xe9edf2, 0x232a36},
        [STATE_UNINTERRUPTIBLE] = {0x1fa08a, 0x35c2a8}, [STATE_STOPPED] = {0x3d4452, 0xc9d0db},
        [STATE_UNKNOWN] = {0xddd3e8, 0x40365a},         [STATE_ELSEWHERE] = {0xa9b3c1, 0x566173},
    };
    return colors[state][theme->dark];
}

// Stacks the states' times in one column of an image, `full_ns` being its height.
static void paint_column(struct shape *image, size_t column, const struct theme *theme,
                         const struct state_column *states, double full_ns, rgb empty)
{
    struct layer layers[SHOWN_STATES];
    for (size_t i = 0; i < SHOWN_STATES; i++)
        layers[i] = (struct layer){.color = state_color(theme, stacking[i]),
                                   .share = states->ns[stacking[i]] / full_ns};
    paint_layers(layers, SHOWN_STATES, empty, image->pixels + column, image->pixel_columns,
                 image->pixel_rows);
}

static struct interval columns_interval(const struct timeline *timeline, size_t columns, size_t first,
                                        size_t end)
{
    int64_t start_ns = timeline->selection->start_ns, end_ns = timeline->selection->end_ns;
    return (struct interval){column_start_ns(start_ns, end_ns, columns, first),
                             column_start_ns(start_ns, end_ns, columns, end)};
}

static int64_t column_ns(const struct timeline *timeline, size_t columns, size_t column)
{
    struct interval interval = columns_interval(timeline, columns, column, column + 1);
    return interval.end_ns - interval.start_ns;
}

// One a unit of width, but none shorter than a nanosecond.
static size_t column_count(const struct timeline *timeline)
{
    return MIN(timeline->width, timeline->selection->end_ns - timeline->selection->start_ns);
}

static double round_up(double value) // to 1, 2, 3, 4, 6, 8, 12, 16, 24…, as cores come
{
    double power = exp2(ceil(log2(fmax(value, 1))));
    return power >= 4 && value <= 0.75 * power ? 0.75 * power : power;
}

// How many of all the selected threads, drawn or not, were running and waiting.
static double draw_load(const struct timeline *timeline, double y, const struct state_column *totals)
{
    struct canvas *canvas = timeline->canvas;
    const struct theme *theme = canvas->theme;
    size_t columns = column_count(timeline);
    AUTO_FREE struct state_column *load = allocate(columns, sizeof *load);
    double peak = 0;
    for (size_t column = 0; column < columns; column++) {
        double runnable_ns = 0;
        for (unsigned state = STATE_RUNNING; state <= STATE_WOKEN; state++)
            runnable_ns += load[column].ns[state] = totals[column].ns[state];
        peak = fmax(peak, runnable_ns / column_ns(timeline, columns, column));
    }
    double most = round_up(peak), cores = core_set_count(&timeline->selection->cores);
    struct shape *image = canvas_image(canvas, (struct box){timeline->x, y, timeline->width, LOAD_HEIGHT},
                                       columns, LOAD_HEIGHT);
    for (size_t column = 0; column < columns; column++)
        paint_column(image, column, theme, &load[column], most * column_ns(timeline, columns, column),
                     theme->panel);

    struct text_style scale = {10, theme->muted_text, ANCHOR_END}, title = {11, theme->muted_text};
    canvas_text(canvas, (struct point){PICTURE_MARGIN, y + LOAD_HEIGHT / 2.0}, title, "Runnable threads");
    canvas_text(canvas, (struct point){timeline->x - 8, y + 4}, scale, format_count(most).text);
    canvas_text(canvas, (struct point){timeline->x - 8, y + LOAD_HEIGHT - 4}, scale, "0");
    if (cores < most) {
        double level = round(y + LOAD_HEIGHT * (1 - cores / most));
        canvas_rect(canvas, (struct box){timeline->x, level - 0.5, timeline->width, 1}, theme->text);
        AUTO_FREE char *label = string_format("%.0f core%s", cores, plural(cores));
        if (level > y + 14 && level < y + LOAD_HEIGHT - 14)
            canvas_text(canvas, (struct point){timeline->x - 8, level}, scale, label);
    }
    return y + LOAD_HEIGHT + 12;
}

// Hatches the stretches in which any core lost events.
static void draw_gaps(const struct timeline *timeline, double y, double height)
{
    struct box box = {0, y, 0, height};
    array_each (gap, &timeline->model->gaps) {
        if (gap->end_ns < timeline->selection->start_ns || gap->start_ns >= timeline->selection->end_ns)
            continue;
        double left = floor(timeline_x(timeline, gap->start_ns)),
               right = fmax(ceil(timeline_x(timeline, gap->end_ns)), left + 1);
        if (box.width > 0 && left > box.x + box.width) {
            shape_tooltip(canvas_hatch(timeline->canvas, box, timeline->canvas->theme->warning),
                          "events missing");
            box.width = 0;
        }
        box.x = box.width > 0 ? box.x : left;
        box.width = fmax(box.width, right - box.x);
    }
    if (box.width > 0)
        shape_tooltip(canvas_hatch(timeline->canvas, box, timeline->canvas->theme->warning),
                      "events missing");
}

static struct shape *hover_area(const struct timeline *timeline, struct box row, struct interval during,
                                const char *label)
{
    double left = timeline_x(timeline, during.start_ns), right = timeline_x(timeline, during.end_ns);
    struct shape *area =
        canvas_rect(timeline->canvas, (struct box){left, row.y, right - left, row.height}, 0);
    area->opacity = 0;
    shape_tooltip(area, "%s", label);
    return area;
}

// Where stretches are too short to point at, hovering gives the states' shares.
static void hover_shares(const struct timeline *timeline, struct box row, const struct state_column *states,
                         size_t step, const char *label)
{
    size_t columns = column_count(timeline);
    for (size_t first = 0; first < columns; first += step) {
        struct interval during = columns_interval(timeline, columns, first, MIN(first + step, columns));
        struct state_column sum = {0};
        unsigned present = 0;
        for (unsigned state = 0; state < SHOWN_STATES; state++) {
            for (size_t column = first; column < MIN(first + step, columns); column++)
                sum.ns[state] += states[column].ns[state];
            present += sum.ns[state] > 0;
        }
        struct shape *area = present > 1 ? hover_area(timeline, row, during, label) : NULL;
        for (unsigned state = 0; area && state < SHOWN_STATES; state++)
            if (sum.ns[state])
                shape_tooltip(area, "%s: %s", state_names[state].title, format_duration(sum.ns[state]).text);
    }
}

static char *short_name(const char *name)
{
    AUTO_FREE char *printable = text_printable(name);
    return text_shorten(printable, LONGEST_HOVER_NAME);
}

static void hover_stretches(const struct timeline *timeline, struct box row, uint32_t thread, size_t step,
                            const char *label)
{
    const struct selection *selection = timeline->selection;
    double least_ns = (double)(selection->end_ns - selection->start_ns) / column_count(timeline) * step / 2;
    struct stretch stretch;
    for (struct state_walk walk = state_walk(timeline->model, thread, selection->start_ns, selection->end_ns);
         state_next(&walk, &stretch);) {
        if (stretch_ns_within(&stretch, selection) < least_ns)
            continue;
        struct shape *area =
            hover_area(timeline, row, (struct interval){stretch.start_ns, stretch.end_ns}, label);
        shape_tooltip(area, "%s: %s", state_names[stretch.state].title,
                      format_duration(stretch.end_ns - stretch.start_ns).text);
        bool preempted = stretch.state == STATE_PREEMPTED;
        struct cell cause = cause_describe(timeline->model, stretch.cause, !preempted).name;
        AUTO_FREE char *name = cause.known ? short_name(cause.text) : NULL;
        if (stretch.state == STATE_RUNNING)
            shape_tooltip(area, "on core %u", stretch.core);
        else if (name)
            shape_tooltip(area, "%s by %s", preempted ? "preempted" : "woken", name);
    }
}

static void draw_row(const struct timeline *timeline, struct box row, uint32_t thread,
                     const struct state_column *states, size_t hover_step)
{
    struct canvas *canvas = timeline->canvas;
    const struct theme *theme = canvas->theme;
    size_t columns = column_count(timeline);
    struct shape *image = canvas_image(canvas, row, columns, row.height);
    for (size_t column = 0; column < columns; column++)
        paint_column(image, column, theme, &states[column], column_ns(timeline, columns, column),
                     theme->background);

    AUTO_FREE char *tid = string_format("%d", timeline->model->threads.items[thread].tid);
    struct text_style tid_style = {10, theme->muted_text, ANCHOR_END},
                      name_style = {fmin(12, row.height), theme->text};
    name_style.max_width = LABEL_WIDTH - 16 - text_width(tid, tid_style);
    canvas_text(canvas, (struct point){PICTURE_MARGIN, row.y + row.height / 2}, name_style,
                thread_name(timeline->model, thread));
    canvas_text(canvas, (struct point){row.x - 8, row.y + row.height / 2}, tid_style, tid);

    AUTO_FREE char *name = short_name(thread_name(timeline->model, thread)),
                   *label = string_format("%s (%s)", name, tid);
    hover_shares(timeline, row, states, hover_step, label);
    hover_stretches(timeline, row, thread, hover_step, label);
}

// Marks the states that it drew in `drawn`.
static double draw_rows(const struct timeline *timeline, double y, const struct table *table, bool *drawn)
{
    size_t count = MIN(table->rows.count, MOST_ROWS), columns = column_count(timeline);
    uint32_t threads[MOST_ROWS];
    for (size_t i = 0; i < count; i++)
        threads[i] = table->rows.items[i].id;
    AUTO_FREE struct state_column *states =
        state_columns_query(timeline->model, timeline->selection, threads, count, columns);
    double height = count <= 8 ? 30 : count <= 20 ? 22 : count <= 40 ? 16 : 12, gap = count <= 20 ? 4 : 2;
    size_t hover_step = MAX(4, count * columns / MOST_HOVER_CELLS + 1);
    for (size_t i = 0; i < count; i++)
        draw_row(timeline, (struct box){timeline->x, y + i * (height + gap), timeline->width, height},
                 threads[i], states + i * columns, hover_step);
    for (size_t i = 0; i < count * columns; i++)
        for (unsigned state = 0; state < SHOWN_STATES; state++)
            drawn[state] |= states[i].ns[state] > 0;
    return y + count * (height + gap);
}

static double draw_key(const struct timeline *timeline, double y, const bool *states,
                       const struct table *table)
{
    struct canvas *canvas = timeline->canvas;
    struct text_style style = {11, canvas->theme->muted_text};
    double x = timeline->x;
    for (unsigned state = 0; state < SHOWN_STATES; state++) {
        if (!states[state])
            continue;
        canvas_rect(canvas, (struct box){x, y + 4, 12, 12}, state_color(canvas->theme, state))->radius = 2;
        canvas_text(canvas, (struct point){x + 18, y + 10}, style, state_names[state].title);
        x += text_width(state_names[state].title, style) + 38;
    }
    size_t listed = table->rows.count + table->rows_left_out, drawn = MIN(table->rows.count, MOST_ROWS);
    if (drawn == listed)
        return y + 32;
    AUTO_FREE char *note = string_format("The rows are the first %zu of %s threads, and the top chart counts "
                                         "them all. --thread and --sort choose others.",
                                         drawn, format_count(listed).text);
    canvas_text(canvas, (struct point){timeline->x, y + 30}, style, note);
    return y + 52;
}

void draw_threads_view(struct canvas *canvas, const struct model *model, const struct selection *selection,
                       const struct result *threads)
{
    const struct table *table = result_table(threads, "threads");
    struct timeline timeline = {canvas, model, selection, PICTURE_MARGIN + LABEL_WIDTH,
                                PICTURE_WIDTH - 2 * PICTURE_MARGIN - LABEL_WIDTH};
    AUTO_FREE struct state_column *totals = state_totals_query(model, selection, column_count(&timeline));
    canvas->width = PICTURE_WIDTH;
    double figures_x = draw_figures(canvas, PICTURE_MARGIN, threads, figures, COUNT_OF(figures));
    double y = draw_heading_within(canvas, (struct box){PICTURE_MARGIN, PICTURE_MARGIN, figures_x},
                                   "Threads View", model, selection);
    double top = y = draw_warnings(canvas, y, threads);
    y = draw_load(&timeline, y, totals);
    draw_gaps(&timeline, top, LOAD_HEIGHT);
    y = draw_marks(&timeline, y);
    bool keyed[SHOWN_STATES] = {
        [STATE_RUNNING] = true, [STATE_PREEMPTED] = true, [STATE_WOKEN] = model->has_wakes};
    y = draw_rows(&timeline, y, table, keyed);
    draw_pauses(&timeline, top, y);
    y = draw_axis(&timeline, y);
    y = draw_key(&timeline, y, keyed, table);
    for (enum threads_half half = HALF_OF_STATES; half <= HALF_OF_WAITS; half++) {
        AUTO_TABLE struct table *part = threads_table_half(table, half);
        struct box place = {PICTURE_MARGIN, y + (half == HALF_OF_STATES ? 4 : 20),
                            PICTURE_WIDTH - 2 * PICTURE_MARGIN};
        y = part ? draw_table(canvas, place, part, MOST_TABLE_ROWS) : y;
    }
    canvas->height = y + PICTURE_MARGIN;
}
