// The summary's timeline as a bar chart of text.
#include "render/terminal/print_timeline.h"

#include "base/text.h"
#include "base/units.h"

#include <math.h>

enum {
    CHART_LINES = 5,
    STEPS = 8, // within a line
    BAR_COLOR = 0x4c8edb,
};

struct series {
    const struct table *table;
    size_t column;
    bool is_percent;
    double top; // of the scale
};

static double value_of(const struct series *series, const struct row *row) // NAN where unknown
{
    struct cell cell = table_get(series->table, row, series->column);
    return !cell.known ? NAN : series->is_percent ? cell.real : (double)cell.integer;
}

static double peak_of(const struct series *series)
{
    double peak = NAN;
    array_each (row, &series->table->rows)
        peak = fmax(peak, value_of(series, row));
    return peak;
}

static struct series choose_series(const struct table *timeline)
{
    static const double scales[] = {1, 2, 5, 10, 25, 50, 75};
    struct series series = {timeline, table_find_column(timeline, "utilization_percent"), true, 100};
    double peak = peak_of(&series);
    if (isnan(peak)) {
        series = (struct series){timeline, table_find_column(timeline, "samples")};
        series.top = fmax(peak_of(&series), 1);
    }
    for (size_t i = COUNT_OF(scales); i-- && peak <= scales[i];)
        series.top = scales[i];
    return series;
}

static void print_bars(struct buffer *out, const struct series *series, int line)
{
    static const char *const blocks[STEPS + 1] = {" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    array_each (row, &series->table->rows) {
        double value = value_of(series, row);
        long steps = value > 0 ? MAX(lround(value / series->top * CHART_LINES * STEPS), 1) : 0;
        buffer_text(out, isnan(value) && !line ? "?" : blocks[CLAMP_TO(steps - line * STEPS, 0, STEPS)]);
    }
    while (out->bytes[out->size - 1] == ' ')
        out->size--;
}

static void print_ends(struct buffer *out, const struct table *timeline)
{
    struct cell start = table_get(timeline, timeline->rows.items, table_find_column(timeline, "start_ns"));
    struct cell end = table_get(timeline, array_last(&timeline->rows), table_find_column(timeline, "end_ns"));
    struct short_text left = format_duration(start.integer), right = format_duration(end.integer);
    size_t used = text_columns(left.text) + text_columns(right.text);
    buffer_fill(out, ' ', TIMELINE_LABEL_COLUMNS);
    buffer_text(out, left.text);
    buffer_fill(out, ' ', timeline->rows.count > used ? timeline->rows.count - used : 1);
    buffer_printf(out, "%s\n\n", right.text);
}

void print_timeline(struct buffer *out, const struct table *timeline, const struct terminal *terminal)
{
    if (!timeline->rows.count)
        return;
    struct series series = choose_series(timeline);
    buffer_printf(out, terminal->color ? "\033[1;4m%s\033[0m\n" : "%s\n",
                  series.is_percent ? "CPU Utilization" : "Samples over Time");
    AUTO_FREE char *top = string_format("%.0f%s", series.top, series.is_percent ? "%" : "");
    for (int line = CHART_LINES; line--;) {
        const char *label = line == CHART_LINES - 1 ? top : line ? "" : "0";
        buffer_printf(out, "%*s %s", TIMELINE_LABEL_COLUMNS - 2, label, *label ? "┤" : "│");
        if (terminal->color)
            print_color(out, BAR_COLOR, false);
        print_bars(out, &series, line);
        buffer_text(out, terminal->color ? "\033[0m\n" : "\n");
    }
    print_ends(out, timeline);
}
