// What hovering over a track tells.
#include "views/tracks/hovers.h"

#include "base/text.h"
#include "base/units.h"

#include <math.h>

enum {
    LONGEST_LINE = 96,
    NARROWEST_CELL = 4,
    NAMED_IN_A_CELL = 3,
};

void tooltip_line(struct buffer *tooltip, const char *label, const char *format, ...)
{
    AUTO_FREE char *text = FORMATTED(format), *printable = text_printable(text);
    AUTO_FREE char *line = text_shorten(printable, LONGEST_LINE);
    buffer_text(tooltip, tooltip->size ? "\n" : "");
    if (label) {
        text_add_printable(tooltip, label);
        buffer_text(tooltip, "\t");
    }
    buffer_text(tooltip, line);
}

void tooltip_thread(struct buffer *tooltip, const char *label, const struct model *model, uint32_t thread)
{
    if (thread < FIRST_THREAD)
        tooltip_line(tooltip, label, "%s", occupant_title(thread));
    else
        tooltip_line(tooltip, label, "%s (%d)", thread_name(model, thread), model->threads.items[thread].tid);
}

void tooltip_times(struct buffer *tooltip, int64_t start_ns, int64_t end_ns)
{
    tooltip_line(tooltip, "Length", "%s", format_duration(end_ns - start_ns).text);
    tooltip_line(tooltip, "Start", "%s", format_seconds(start_ns).text);
    tooltip_line(tooltip, "End", "%s", format_seconds(end_ns).text);
}

static size_t hovers_for_a_lane(const struct chart_builder *builder)
{
    return builder->request->most_hovers / MAX(builder->chart->lanes.count, 1);
}

size_t hover_width(const struct chart_builder *builder)
{
    size_t hovers = hovers_for_a_lane(builder);
    return hovers && !builder->request->wants_no_tooltips
               ? MAX(builder->chart->columns / hovers, NARROWEST_CELL)
               : 0;
}

static int compare_ids(const void *left, const void *right)
{
    return COMPARE(((const struct band *)left)->id, ((const struct band *)right)->id);
}

static int compare_largest_first(const void *left, const void *right)
{
    const struct band *a = left, *b = right;
    return COMPARE(b->share, a->share) ?: COMPARE(a->id, b->id);
}

static void hover_cell(const struct chart_builder *builder, struct track *track, struct column_range cell,
                       struct band_describer describer)
{
    AUTO_ARRAY ARRAY(struct band) bands = {0};
    for (size_t column = cell.from; column < cell.to; column++) {
        struct column_bands here = track_column(track, column);
        for (size_t i = 0; i < here.count; i++)
            if (here.items[i].kind != BAND_IDLE)
                array_push(&bands, here.items[i]);
    }
    array_sort(&bands, compare_ids);
    size_t kept = 0;
    array_each (band, &bands) {
        if (kept && bands.items[kept - 1].id == band->id) {
            bands.items[kept - 1].share += band->share;
            bands.items[kept - 1].is_sample |= band->is_sample;
        } else {
            bands.items[kept++] = *band;
        }
    }
    bands.count = kept;
    array_sort(&bands, compare_largest_first);
    struct buffer tooltip = {0};
    for (size_t i = 0; i < MIN(kept, NAMED_IN_A_CELL); i++) {
        const struct band *band = &bands.items[i];
        describer.part(builder, track, band->id,
                       band->is_sample ? NAN : (double)band->share / (cell.to - cell.from), &tooltip);
    }
    if (kept > NAMED_IN_A_CELL)
        tooltip_line(&tooltip, NULL, "and others");
    if (kept)
        array_push(&track->hovers, {cell.from, cell.to, .text = buffer_steal(&tooltip)});
}

void hover_bands(const struct chart_builder *builder, struct track *track, struct band_describer describer)
{
    size_t runs = 0, width = hover_width(builder);
    if (!width)
        return;
    track_each_run (run, track)
        runs++;
    if (runs <= hovers_for_a_lane(builder))
        width = 1;
    struct column_range cell = {0};
    track_each_run (run, track) {
        struct column_bands bands = track_column(track, run.from);
        bool is_whole = bands.count == 1 && !bands.items->is_sample && run.to - run.from >= width;
        cell.to = is_whole ? run.from : run.to;
        if (is_whole || cell.to - cell.from >= width || run.to == track->column_ends.count) {
            hover_cell(builder, track, cell, describer);
            cell.from = run.to;
        }
        if (is_whole && bands.items->kind != BAND_IDLE) {
            struct buffer tooltip = {0};
            describer.whole(builder, track, bands.items->id,
                            chart_time_of(builder->chart, (run.from + run.to) / 2), &tooltip);
            array_push(&track->hovers, {run.from, run.to, .text = buffer_steal(&tooltip)});
        }
    }
}

void hover_counter(const struct chart_builder *builder, struct track *track, const double *values,
                   int decimals, const char *unit)
{
    size_t width = 2 * hover_width(builder), columns = builder->chart->columns;
    for (size_t from = 0; width && from < columns; from += width) {
        size_t to = MIN(from + width, columns), known = 0;
        double sum = 0;
        for (size_t column = from; column < to; column++) {
            known += !isnan(values[column]);
            sum += isnan(values[column]) ? 0 : values[column];
        }
        if (!known)
            continue;
        int64_t start_ns = chart_time_of(builder->chart, from);
        struct buffer tooltip = {0};
        tooltip_line(&tooltip, NULL, "%s", track->name);
        tooltip_line(&tooltip, "Mean", "%.*f%s", decimals, sum / (double)known, unit);
        tooltip_line(&tooltip, "Over", "%s from %s",
                     format_duration(chart_time_of(builder->chart, to) - start_ns).text,
                     format_seconds(start_ns).text);
        array_push(&track->hovers, {from, to, .text = buffer_steal(&tooltip)});
    }
}
