// The flame graph as a picture.
#include "render/pictures/flame_picture.h"

#include "base/map.h"
#include "base/text.h"
#include "base/units.h"
#include "render/terminal/print.h"

enum {
    ROW_HEIGHT = 20,
    LOW_ROW_HEIGHT = 16, // in a graph of more than
    MANY_ROWS = 32,
    TEXT_INSET = 4,
    NARROWEST_LABEL = 32,
    TOOLTIP_COLUMNS = 160,
};

enum hue {
    HUE_HOT,
    HUE_MINE,
    HUE_EXTERNAL,
    HUE_KERNEL,
    HUE_FOUND,
    HUE_REST,
    HUE_PROCESS,
};

// Neighbours are told apart by a shade between two colours, which follows from the name.
static const struct {
    const char *kind, *key_label;
    rgb on_cpu[2], off_cpu[2];
} hues[] = {
    [HUE_HOT] = {"", "Hot path", {0xd03a1e, 0xd03a1e}, {0x1d5fc2, 0x1d5fc2}},
    [HUE_MINE] = {"mine", "Your code", {0xf9a65a, 0xfcd070}, {0x8dbdf2, 0xaddcf3}},
    [HUE_EXTERNAL] = {"external", "External code", {0xbcc5d1, 0xd3d9e1}, {0xc6c4c0, 0xdad8d4}},
    [HUE_KERNEL] = {"kernel", "Kernel", {0x93ccb8, 0xb5dfc6}, {0x93ccb8, 0xb5dfc6}},
    [HUE_FOUND] = {"", "Found", {0x9440c9, 0x9440c9}, {0x9440c9, 0x9440c9}},
    [HUE_REST] = {"rest", "Too narrow to draw", {0xe9ebef, 0xe9ebef}, {0xe9ebef, 0xe9ebef}},
    [HUE_PROCESS] = {"process", "Process", {0x5d6878, 0x5d6878}, {0x5d6878, 0x5d6878}},
};

static struct cell cell_in(const struct table *frames, const struct row *row, const char *key)
{
    return table_get(frames, row, table_find_column(frames, key));
}

static bool is_off_cpu(const struct table *frames)
{
    return table_find_column(frames, "total_blocked_ms") >= 0;
}

static enum hue hue_of(const struct table *frames, const struct row *row)
{
    if (cell_in(frames, row, "found").integer)
        return HUE_FOUND;
    const char *kind = cell_in(frames, row, "kind").text;
    enum hue hue = HUE_MINE;
    while (hue < HUE_PROCESS && strcmp(hues[hue].kind, kind) != 0)
        hue++;
    return row->highlighted && hue != HUE_PROCESS ? HUE_HOT : hue;
}

static rgb color_of(const struct theme *theme, bool off_cpu, enum hue hue, double shade)
{
    const rgb *ends = off_cpu ? hues[hue].off_cpu : hues[hue].on_cpu;
    rgb color = rgb_mix(ends[0], ends[1], shade);
    if (!theme->dark || hue == HUE_HOT || hue == HUE_FOUND || hue == HUE_PROCESS)
        return color;
    return rgb_mix(color, theme->background, hue == HUE_REST ? 0.85 : hue == HUE_EXTERNAL ? 0.65 : 0.15);
}

rgb flame_color(const struct theme *theme, const struct table *frames, const struct row *row)
{
    const char *name = cell_in(frames, row, "name").text;
    double shade = (double)(hash_bytes(name, strlen(name)) % 256) / 255;
    return color_of(theme, is_off_cpu(frames), hue_of(frames, row), shade);
}

static void add_cost_line(struct shape *shape, const struct table *frames, const struct row *row, bool self)
{
    bool off_cpu = is_off_cpu(frames);
    AUTO_FREE char *ms_key = string_format("%s_%s_ms", self ? "self" : "total", off_cpu ? "blocked" : "cpu");
    const char *unit = off_cpu ? "wait" : "sample";
    AUTO_FREE char *count_key = string_format("%s_%ss", self ? "exclusive" : "inclusive", unit);
    struct cell ms = cell_in(frames, row, ms_key);
    int64_t count = cell_in(frames, row, count_key).integer;
    if (!count)
        return;
    shape_tooltip(shape, "%s %.2f%%, %s%s%s %s%s", self ? "Self" : "Total",
                  cell_in(frames, row, self ? "exclusive_percent" : "inclusive_percent").real,
                  ms.known ? format_duration((int64_t)MIN(ms.real * NS_PER_MS, 9e18)).text : "",
                  ms.known ? ", " : "", format_count(count).text, unit, plural(count));
}

static char *shortened(const char *text)
{
    AUTO_FREE char *printable = text_printable(text);
    return text_shorten(printable, TOOLTIP_COLUMNS);
}

// The end of a qualified name says most, so namespaces and packages go first, as far as they must.
static char *fitted_name(const char *name, struct text_style style)
{
    double room = style.max_width;
    style.max_width = 0;
    char *fitted = string_copy(name);
    for (const char *at = name; text_width(fitted, style) > room;) {
        at += strcspn(at, ":/<([ ");
        if (*at != '/' && !starts_with(at, "::"))
            break;
        at += *at == '/' ? 1 : 2;
        free(fitted);
        fitted = string_format("…%s", at);
    }
    return fitted;
}

static void draw_frame(struct canvas *canvas, const struct table *frames, const struct row *row, double y,
                       double height)
{
    double width = cell_in(frames, row, "width").real * FLAME_WIDTH;
    double gap = MIN(1, width / 4);
    struct box box = {PICTURE_MARGIN + cell_in(frames, row, "start").real * FLAME_WIDTH, y, width - gap,
                      height - 1};
    rgb color = flame_color(canvas->theme, frames, row);
    AUTO_FREE char *name = shortened(cell_in(frames, row, "name").text);
    struct cell module = cell_in(frames, row, "module");

    struct shape *shape = canvas_rect(canvas, box, color);
    shape->radius = width > 8 ? 2 : 0;
    shape_tooltip(shape, "%s", name);
    if (module.known) {
        AUTO_FREE char *module_name = shortened(module.text);
        shape_tooltip(shape, "%s", module_name);
    }
    add_cost_line(shape, frames, row, false);
    add_cost_line(shape, frames, row, true);
    if (width < NARROWEST_LABEL)
        return;

    struct text_style style = {height < ROW_HEIGHT ? 10.5 : 11.5, rgb_text_on(color),
                               .max_width = box.width - 2 * TEXT_INSET};
    double middle = y + box.height / 2;
    AUTO_FREE char *label = fitted_name(name, style);
    canvas_text(canvas, (struct point){box.x + TEXT_INSET, middle}, style, label);
    AUTO_FREE char *share = string_format("%.1f%%", cell_in(frames, row, "inclusive_percent").real);
    if (text_width(name, style) + text_width(share, style) + 3 * TEXT_INSET > style.max_width)
        return;
    style.anchor = ANCHOR_END;
    style.color = rgb_mix(style.color, color, 0.25);
    canvas_text(canvas, (struct point){box.x + box.width - TEXT_INSET, middle}, style, share);
}

// Callees stand on their callers; an inverted graph hangs from the top.
static double draw_frames(struct canvas *canvas, double y, const struct result *flame)
{
    const struct table *frames = result_table(flame, "frames");
    int64_t rows = result_get(flame, "rows").integer;
    double height = rows > MANY_ROWS ? LOW_ROW_HEIGHT : ROW_HEIGHT;
    bool hangs = result_get(flame, "inverted").integer;
    array_each (row, &frames->rows)
        draw_frame(canvas, frames, row, y + height * (double)(hangs ? row->depth : rows - 1 - row->depth),
                   height);
    return y + height * (double)rows;
}

static char *totals_text(const struct result *flame)
{
    struct buffer text = {0};
    bool off_cpu = result_get(flame, "total_waits").known;
    int64_t count = result_get(flame, off_cpu ? "total_waits" : "total_samples").integer;
    struct cell event = result_get(flame, "event"), found = result_get(flame, "found_percent");
    struct cell ms = result_get(flame, off_cpu ? "total_blocked_ms" : "total_cpu_ms");
    buffer_printf(&text, "%s %s%s", format_count(count).text, off_cpu ? "wait" : "sample", plural(count));
    if (event.known)
        buffer_printf(&text, " of %s", event.text);
    if (ms.known)
        buffer_printf(&text, " · %s %s", format_duration((int64_t)MIN(ms.real * NS_PER_MS + 0.5, 9e18)).text,
                      off_cpu ? "blocked" : "of CPU");
    if (found.known)
        buffer_printf(&text, " · %.1f%% found", found.real);
    if (result_get(flame, "just_my_code").integer)
        buffer_text(&text, " · Just My Code");
    return buffer_steal(&text);
}

static double draw_key(struct canvas *canvas, double y, const struct result *flame)
{
    const struct table *frames = result_table(flame, "frames");
    bool used[COUNT_OF(hues)] = {0};
    array_each (row, &frames->rows)
        used[hue_of(frames, row)] = true;
    struct text_style style = {12, canvas->theme->muted_text};
    double x = PICTURE_MARGIN, middle = y + 20;
    for (enum hue hue = 0; hue < HUE_PROCESS; hue++) {
        if (!used[hue])
            continue;
        rgb color = color_of(canvas->theme, is_off_cpu(frames), hue, 0.5);
        canvas_rect(canvas, (struct box){x, middle - 6, 12, 12}, color)->radius = 2;
        canvas_text(canvas, (struct point){x + 18, middle}, style, hues[hue].key_label);
        x += 18 + text_width(hues[hue].key_label, style) + 16;
    }
    AUTO_FREE char *totals = totals_text(flame);
    style.anchor = ANCHOR_END;
    style.max_width = PICTURE_MARGIN + FLAME_WIDTH - x;
    canvas_text(canvas, (struct point){PICTURE_MARGIN + FLAME_WIDTH, middle}, style, totals);
    return middle + 10;
}

const char *flame_title(const struct result *flame)
{
    static const char *const titles[2][2] = {{"Flame Graph", "Off-CPU Flame Graph"},
                                             {"Inverted Flame Graph", "Inverted Off-CPU Flame Graph"}};
    return titles[result_get(flame, "inverted").integer != 0][result_get(flame, "total_waits").known];
}

void draw_flame(struct canvas *canvas, double y, const struct result *flame)
{
    canvas->height = draw_key(canvas, draw_frames(canvas, y, flame), flame) + PICTURE_MARGIN;
}
