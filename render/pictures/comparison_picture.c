// A comparison as a picture.
#include "render/pictures/comparison_picture.h"

#include "render/pictures/cores_picture.h"
#include "render/pictures/table_picture.h"

enum {
    TEXT_WIDTH = PICTURE_WIDTH - 2 * PICTURE_MARGIN,
    PADDING = 16,
    SECTION_GAP = 22,
    MOST_ROWS = 16,
};

void palettes_init_matched(struct palette palettes[SIDES], const struct compared_trace traces[SIDES],
                           const struct theme *theme)
{
    for (enum side side = BEFORE; side < SIDES; side++)
        palette_init(&palettes[side], traces[side].model, theme);
    // A thread that is new gets a colour that no thread before has.
    size_t rank = 0;
    for (uint32_t thread = FIRST_THREAD; thread < traces[BEFORE].model->threads.count; thread++)
        rank += traces[BEFORE].model->threads.items[thread].is_target ||
                traces[BEFORE].selection->threads[thread];
    AUTO_FREE uint32_t *matches = match_threads(traces[BEFORE], traces[AFTER]);
    for (uint32_t thread = FIRST_THREAD; thread < traces[AFTER].model->threads.count; thread++) {
        if (matches[thread] != NO_THREAD)
            palettes[AFTER].colors[thread] = palettes[BEFORE].colors[matches[thread]];
        else if (traces[AFTER].selection->threads[thread])
            palettes[AFTER].colors[thread] = palette_nth(theme, rank++);
    }
}

static double draw_paragraph(struct canvas *canvas, double y, struct text_style style, char *words)
{
    AUTO_BUFFER struct buffer line = {0};
    double line_height = style.size * 1.5;
    while (words) {
        buffer_printf(&line, "%s%s", line.size ? " " : "", strsep(&words, " "));
        AUTO_FREE char *longer =
            words ? string_format("%s %.*s", line.bytes, (int)strcspn(words, " "), words) : NULL;
        if (longer && text_width(longer, style) <= TEXT_WIDTH - 2 * PADDING)
            continue;
        canvas_text(canvas, (struct point){PICTURE_MARGIN + PADDING, y + line_height / 2}, style, line.bytes);
        buffer_clear(&line);
        y += line_height;
    }
    return y;
}

static rgb verdict_color(const struct theme *theme, const char *verdict)
{
    if (strcmp(verdict, "better") == 0)
        return theme->dark ? 0x56c271 : 0x1a7f37;
    if (strcmp(verdict, "worse") == 0)
        return theme->dark ? 0xff7b72 : 0xc62828;
    return theme->muted_text;
}

static double draw_verdict(struct canvas *canvas, double top, const struct result *comparison)
{
    const struct theme *theme = canvas->theme;
    rgb color = verdict_color(theme, result_get(comparison, "verdict").text);
    size_t panel = canvas->shapes.count;
    canvas_rect(canvas, (struct box){PICTURE_MARGIN, top, TEXT_WIDTH},
                rgb_mix(theme->background, color, 0.08));
    AUTO_FREE char *text = string_copy(comparison->closing);
    char *rest = text;
    double y = draw_paragraph(canvas, top + PADDING - 4, (struct text_style){16, color, .bold = true},
                              strsep(&rest, "\n"));
    for (rgb ink = theme->text; rest; ink = theme->muted_text)
        y = draw_paragraph(canvas, y + 3, (struct text_style){13, ink}, strsep(&rest, "\n"));
    y += PADDING - 4;
    canvas->shapes.items[panel].box.height = y - top;
    canvas_rect(canvas, (struct box){PICTURE_MARGIN, top, 4, y - top}, color);
    return y;
}

static double draw_side(struct canvas *canvas, double y, const struct compared_trace traces[SIDES],
                        enum side side, const struct palette *palette)
{
    const struct model *model = traces[side].model;
    const struct selection *other = traces[side == BEFORE ? AFTER : BEFORE].selection;
    struct selection stretched = *traces[side].selection;
    y = draw_heading(canvas, y, side == BEFORE ? "Before" : "After", model, &stretched);
    if (stretched.end_ns > model->end_ns)
        stretched.end_ns = MAX(stretched.end_ns, stretched.start_ns + other->end_ns - other->start_ns);
    return draw_cores_chart(canvas, y, model, &stretched, palette);
}

// A copy of the matched threads' top rows, with the colours that the charts give them.
static struct table *colored_threads(const struct table *threads, const struct palette *palette)
{
    struct table *copy = table_new(threads->key, threads->title, NULL, 0);
    array_each (column, &threads->columns)
        table_insert_column(copy, copy->columns.count, &column->is);
    for (size_t i = 0; i < MIN(threads->rows.count, MOST_ROWS); i++) {
        struct row *row = table_add_cells(copy, NULL, 0);
        row->id = threads->rows.items[i].id;
        for (size_t column = 0; column < threads->columns.count; column++)
            table_set(copy, row, column, table_get(threads, &threads->rows.items[i], column));
    }
    copy->rows_left_out = threads->rows_left_out + threads->rows.count - copy->rows.count;
    palette_color_rows(palette, copy);
    return copy;
}

void draw_comparison(struct canvas *canvas, const struct compared_trace traces[SIDES],
                     const struct palette palettes[SIDES], const struct result *comparison)
{
    canvas->width = PICTURE_WIDTH;
    double y = draw_verdict(canvas, PICTURE_MARGIN, comparison);
    y = draw_warnings(canvas, y + 6, comparison);
    for (enum side side = BEFORE; side < SIDES; side++)
        y = draw_side(canvas, y + SECTION_GAP / 2.0, traces, side, &palettes[side]);
    array_each (each, &comparison->tables) {
        const struct table *table = *each;
        AUTO_TABLE struct table *colored =
            strcmp(table->key, "threads") == 0 ? colored_threads(table, &palettes[BEFORE]) : NULL;
        if (table->rows.count)
            y = draw_table(canvas, (struct box){PICTURE_MARGIN, y + SECTION_GAP, TEXT_WIDTH},
                           colored ?: table, table->never_trimmed ? table->rows.count : MOST_ROWS);
    }
    canvas->height = y + PICTURE_MARGIN;
}
