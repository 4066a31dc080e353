// A comparison as a picture.
#include "views/pictures/comparison.h"

#include "render/pictures/table_picture.h"

enum {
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

static rgb verdict_color(const struct theme *theme, const char *verdict)
{
    if (strcmp(verdict, "better") == 0)
        return theme->dark ? 0x56c271 : 0x1a7f37;
    if (strcmp(verdict, "worse") == 0)
        return theme->dark ? 0xff7b72 : 0xc62828;
    return theme->muted_text;
}

static double draw_side(struct canvas *canvas, double y, const struct compared_trace traces[SIDES],
                        enum side side, struct palette palette)
{
    const struct selection *own = traces[side].selection,
                           *other = traces[side == BEFORE ? AFTER : BEFORE].selection;
    struct question question = {traces[side].model, own, &(struct arguments){0}, &palette};
    struct chart_request chart = picture_chart(&question, LANES_OF_CORES);
    if (own->end_ns > question.model->end_ns)
        chart.axis = (struct interval){own->start_ns,
                                       MAX(own->end_ns, own->start_ns + other->end_ns - other->start_ns)};
    y = draw_view_heading(canvas, y, &question, (struct heading){side == BEFORE ? "Before" : "After"}, NULL);
    return draw_view_chart(canvas, y, &chart);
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
    double y = draw_conclusion(canvas, PICTURE_MARGIN, comparison->closing,
                               verdict_color(canvas->theme, result_get(comparison, "verdict").text));
    y = draw_warnings(canvas, y + 6, comparison);
    for (enum side side = BEFORE; side < SIDES; side++)
        y = draw_side(canvas, y + SECTION_GAP / 2.0, traces, side, palettes[side]);
    array_each (each, &comparison->tables) {
        const struct table *table = *each;
        AUTO_TABLE struct table *colored =
            strcmp(table->key, "threads") == 0 ? colored_threads(table, &palettes[BEFORE]) : NULL;
        if (table->rows.count)
            y = draw_table(canvas, (struct box){PICTURE_MARGIN, y + SECTION_GAP, PICTURE_INNER_WIDTH},
                           colored ?: table, table->never_trimmed ? table->rows.count : MOST_ROWS);
    }
    canvas->height = y + PICTURE_MARGIN;
}
