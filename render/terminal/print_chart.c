// A chart in coloured blocks.
#include "render/terminal/print_chart.h"

#include "base/text.h"
#include "render/canvas/ticks.h"

#include <math.h>

enum {
    MOST_LINES = 32, // beyond it, neighbouring lanes share a line
    NAME_COLUMNS = 16,
    UNITS_PER_COLUMN = 7, // as timeline_ticks reckons a letter
};

struct printer {
    struct buffer *out;
    const struct chart *chart;
    bool color;
};

size_t terminal_chart_columns(const struct terminal *terminal)
{
    return CLAMP_TO(terminal->columns, NAME_COLUMNS + 12, 240) - NAME_COLUMNS - 1;
}

static const char *block_of(double height) // a full one would run into the line above
{
    static const char *const blocks[] = {"▁", "▂", "▃", "▄", "▅", "▆", "▇"};
    return blocks[(size_t)(fmin(height, 1) * 6.99)];
}

static void put(const struct printer *printer, rgb ink, const char *text)
{
    if (printer->color)
        print_color(printer->out, ink, false);
    buffer_text(printer->out, text);
}

static void start_line(const struct printer *printer, const char *name)
{
    AUTO_FREE char *printable = text_printable(name), *fitted = text_shorten(printable, NAME_COLUMNS - 1);
    buffer_fill(printer->out, ' ', NAME_COLUMNS - 1 - text_columns(fitted));
    buffer_printf(printer->out, "%s ", fitted);
}

static void end_line(const struct printer *printer)
{
    buffer_text(printer->out, printer->color ? "\033[0m\n" : "\n");
}

static bool is_paused(const struct chart *chart, size_t column)
{
    array_each (pause, &chart->pauses)
        if (pause->start_ns < chart_time_of(chart, column + 1) &&
            pause->end_ns > chart_time_of(chart, column))
            return true;
    return false;
}

// An overlay such as interrupts colours the blocks of which it has the greater part.
static rgb ink_over(const struct track *lane, size_t column, rgb ink)
{
    array_each (part, &lane->parts)
        array_each (series, &part->series)
            if (part->is_overlay && series->heights[column] >= 0.5)
                ink = series->color;
    return ink;
}

static void print_block(const struct printer *printer, const struct track *lanes, size_t count, size_t column)
{
    double busy = 0, unknown = 0, idle = 0;
    const struct band *most = NULL, *hatched = NULL;
    for (const struct track *lane = lanes; lane < lanes + count; lane++) {
        struct column_bands bands = track_column(lane, column);
        for (size_t i = 0; i < bands.count; i++) {
            const struct band *band = &bands.items[i];
            idle += band->kind == BAND_IDLE ? band->share : 0;
            if (band->kind == BAND_HATCHED) {
                unknown += band->share;
                hatched = band;
            } else if (!band->is_resting) {
                busy += band->share;
                if (!most || (COMPARE(most->kind == BAND_OTHER, band->kind == BAND_OTHER)
                                  ?: COMPARE(band->share, most->share)) > 0)
                    most = band;
            }
        }
    }
    if (hatched && unknown > busy)
        put(printer, hatched->color, "╱");
    else if (most)
        put(printer, ink_over(lanes, column, most->color), block_of(busy / (double)count));
    else
        put(printer, theme_get(false)->other_threads,
            is_paused(printer->chart, column) ? "░"
            : idle > 0                        ? "·"
                                              : " ");
}

static void print_bands(const struct printer *printer, const struct track *lanes, size_t count)
{
    AUTO_FREE char *name =
        count > 1 ? string_format("%s +%zu", lanes->name, count - 1) : string_copy(lanes->name);
    start_line(printer, name);
    for (size_t column = 0; column < printer->chart->columns; column++)
        print_block(printer, lanes, count, column);
    end_line(printer);
}

// A counter's first series is its backdrop, and the second is its whole height.
static void print_counter(const struct printer *printer, const struct track *track)
{
    const struct track_series *front = array_last(&track->series),
                              *whole = track->series.items + (track->series.count > 1);
    start_line(printer, track->name);
    for (size_t column = 0; column < printer->chart->columns; column++) {
        double height = fmax(whole->heights[column], front->heights[column]);
        put(printer, front->heights[column] >= height / 2 ? front->color : whole->color,
            height > 0 ? block_of(height) : " ");
    }
    end_line(printer);
}

// Returns the column after it.
static size_t print_span(const struct printer *printer, const struct track_span *span, size_t used)
{
    struct column_range columns = chart_columns_of(printer->chart, span->start_ns, span->end_ns);
    if (columns.to <= used)
        return used;
    size_t from = MAX(columns.from, used), width = columns.to - from;
    buffer_fill(printer->out, ' ', from - used);
    put(printer, rgb_mix(span->color, 0x3b78d8, 0.5), span->is_moment ? "◆" : "├");
    AUTO_FREE char *printable = text_printable(span->name ?: "");
    AUTO_FREE char *name = width > 4 ? text_shorten(printable, width - 1) : string_copy("");
    buffer_text(printer->out, name);
    for (size_t i = 1 + text_columns(name); i < width; i++)
        buffer_text(printer->out, "─");
    return columns.to;
}

static void print_track(const struct printer *printer, const struct track *track)
{
    if (track->shape == TRACK_BANDS)
        print_bands(printer, track, 1);
    if (track->shape == TRACK_COUNTER)
        print_counter(printer, track);
    AUTO_FREE char *name = track->spans_left_out
                               ? string_format("%s +%zu", track->name, track->spans_left_out)
                               : string_copy(track->name);
    for (unsigned row = 0; row < track->rows; row++) {
        size_t used = 0;
        start_line(printer, row ? "" : name);
        array_each (span, &track->spans)
            used = span->row == row ? print_span(printer, span, used) : used;
        end_line(printer);
    }
}

static void print_axis(struct buffer *out, const struct chart *chart)
{
    struct tick ticks[32];
    size_t count = timeline_ticks(chart->start_ns, chart->end_ns, (double)chart->columns * UNITS_PER_COLUMN,
                                  ticks, COUNT_OF(ticks));
    size_t used = 0;
    buffer_fill(out, ' ', NAME_COLUMNS);
    for (size_t i = 0; i < count; i++) {
        size_t column = (size_t)chart_column_of(chart, ticks[i].time_ns);
        size_t end = column + 1 + text_columns(ticks[i].label);
        if (column < used || end > chart->columns)
            continue;
        buffer_fill(out, ' ', column - used);
        buffer_printf(out, "└%s", ticks[i].label);
        used = end;
    }
    buffer_text(out, "\n");
}

static void print_key(const struct printer *printer)
{
    buffer_printf(printer->out, "%*s▂▅▇ how busy%s  · idle", NAME_COLUMNS, "",
                  printer->color ? ", coloured by thread" : "");
    array_each (entry, &printer->chart->key)
        if (entry->hatched)
            buffer_printf(printer->out, "  ╱ %s", entry->label);
    buffer_text(printer->out, printer->chart->pauses.count ? "  ░ paused\n\n" : "\n\n");
}

void print_chart(struct buffer *out, const struct chart *chart, const struct terminal *terminal)
{
    struct printer printer = {out, chart, terminal->color};
    array_each (track, &chart->header)
        print_track(&printer, track);
    size_t per_line = (chart->lanes.count + MOST_LINES - 1) / MOST_LINES;
    for (size_t first = 0; first < chart->lanes.count; first += per_line) {
        const struct track *lane = &chart->lanes.items[first];
        print_bands(&printer, lane, MIN(per_line, chart->lanes.count - first));
        array_each (part, &lane->parts)
            if (per_line == 1 && !part->is_overlay)
                print_track(&printer, part);
    }
    print_axis(out, chart);
    print_key(&printer);
}
