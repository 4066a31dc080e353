// Chooses the spans that a track has room for.
#include "views/tracks/spans.h"

#include "base/units.h"
#include "views/tracks/hovers.h"

#include <math.h>

enum {
    CELL_COLUMNS = 4, // the least room that a span takes, so that it can be pointed at
};

static size_t cell_count(const struct chart *chart)
{
    return chart->columns / CELL_COLUMNS + 1;
}

struct span_picker span_picker_new(const struct chart *chart, unsigned rows)
{
    return (struct span_picker){chart, rows};
}

void span_picker_free(struct span_picker *picker)
{
    free(STEAL(picker->kept));
    free(STEAL(picker->counts));
    free(STEAL(picker->moments));
}

static int compare_longest_first(const void *left, const void *right)
{
    const struct offered_span *a = left, *b = right;
    return COMPARE(b->end_ns - b->start_ns, a->end_ns - a->start_ns) ?: COMPARE(a->start_ns, b->start_ns) ?: COMPARE(a->subject, b->subject);
}

void span_offer(struct span_picker *picker, const struct offered_span *span)
{
    const struct chart *chart = picker->chart;
    if (span->start_ns >= chart->end_ns ||
        (span->end_ns <= chart->start_ns && span->start_ns < chart->start_ns))
        return;
    if (!picker->offered++) {
        picker->kept = allocate(cell_count(chart) * (picker->rows + 1), sizeof *picker->kept);
        picker->counts = allocate(cell_count(chart), sizeof *picker->counts);
        picker->moments = allocate(cell_count(chart), sizeof *picker->moments);
    }
    size_t cell = (size_t)chart_column_of(chart, MAX(span->start_ns, chart->start_ns)) / CELL_COLUMNS;
    struct offered_span *kept = picker->kept + cell * (picker->rows + 1);
    if (span->is_moment) {
        if (!picker->moments[cell]++)
            kept[picker->rows] = *span;
        picker->moment_count++;
        return;
    }
    size_t place = picker->counts[cell];
    if (place < picker->rows)
        picker->counts[cell]++;
    else if (!place || compare_longest_first(span, &kept[--place]) >= 0)
        return;
    for (; place && compare_longest_first(span, &kept[place - 1]) < 0; place--)
        kept[place] = kept[place - 1];
    kept[place] = *span;
}

static int compare_by_row(const void *left, const void *right)
{
    const struct track_span *a = left, *b = right;
    return COMPARE(a->row, b->row) ?: COMPARE(a->start_ns, b->start_ns);
}

// Takes the span's columns in the first row that has them free. `picker->rows` where none has.
static unsigned take_row(const struct span_picker *picker, const struct offered_span *span, bool *taken)
{
    const struct chart *chart = picker->chart;
    size_t from = lround(chart_column_of(chart, MAX(span->start_ns, chart->start_ns)));
    size_t to = lround(chart_column_of(chart, MIN(span->end_ns, chart->end_ns)));
    size_t width = MAX(to - from, CELL_COLUMNS);
    unsigned row = 0;
    for (; row < picker->rows; row++) {
        bool *columns = taken + row * (chart->columns + CELL_COLUMNS) + from;
        if (!memchr(columns, true, width)) {
            memset(columns, true, width);
            break;
        }
    }
    return row;
}

static void add_span(struct track *track, const struct offered_span *offered, unsigned row,
                     span_describer *describe, const void *context)
{
    array_push(&track->spans, {offered->start_ns, offered->end_ns, offered->is_moment, row});
    describe(context, offered, array_last(&track->spans));
    track->rows = MAX(track->rows, row + 1);
}

// Moments that are too many to tell apart are drawn as their rate.
static struct track *add_rate(const struct chart_builder *builder, track_list *list, const char *name,
                              const struct span_picker *picker)
{
    const struct chart *chart = picker->chart;
    struct track *track = counter_add(builder, list, name);
    double *rates = track_add_series(track, chart, kind_color(builder));
    for (size_t column = 0; column < chart->columns; column++) {
        size_t from = column - column % CELL_COLUMNS, to = MIN(from + CELL_COLUMNS, chart->columns);
        int64_t cell_ns = MAX(chart_time_of(chart, to) - chart_time_of(chart, from), 1);
        uint64_t count = picker->moments[column / CELL_COLUMNS];
        rates[column] = (double)count * NS_PER_S / (double)cell_ns;
    }
    hover_counter(builder, track, rates, 0, " a second");
    double peak = counter_peak(chart, track);
    counter_scale(chart, track, peak);
    track->top = string_format("%s/s", format_scale(peak).text);
    return track;
}

struct track *span_track_add(const struct chart_builder *builder, track_list *list, const char *name,
                             const struct span_picker *picker, span_describer *describe, const void *context)
{
    if (!picker->offered)
        return NULL;
    if (picker->moment_count == picker->offered && picker->offered > picker->chart->columns / 2)
        return add_rate(builder, list, name, picker);
    size_t cells = cell_count(picker->chart), stride = picker->rows + 1;
    AUTO_ARRAY ARRAY(struct offered_span) spans = {0};
    for (size_t cell = 0; cell < cells; cell++)
        for (size_t i = 0; i < picker->counts[cell]; i++)
            array_push(&spans, picker->kept[cell * stride + i]);
    array_sort(&spans, compare_longest_first);

    // Tracks share a picture's size.
    size_t sharers = list == &builder->chart->header ? list->count / 4 + 1 : builder->chart->lanes.count;
    size_t most = builder->request->most_hovers ? builder->request->most_hovers / sharers + 1 : SIZE_MAX;
    struct track *track = track_add(list, builder->kind->name, TRACK_SPANS, name);
    AUTO_FREE bool *taken = allocate(picker->rows, picker->chart->columns + CELL_COLUMNS);
    array_each (span, &spans) {
        unsigned row = take_row(picker, span, taken);
        if (row < picker->rows && track->spans.count < most)
            add_span(track, span, row, describe, context);
    }
    unsigned moments_row = track->rows;
    size_t cells_apart = cells / most + 1;
    for (size_t cell = 0, next = 0; cell < cells; cell++) {
        if (picker->moments[cell] && cell >= next) {
            add_span(track, &picker->kept[cell * stride + picker->rows], moments_row, describe, context);
            next = cell + cells_apart;
        }
    }
    array_sort(&track->spans, compare_by_row);
    track->spans_left_out = picker->offered - track->spans.count;
    return track;
}
