// Builds and frees charts.
#include "render/track.h"

#include <math.h>

static void span_free(struct track_span *span)
{
    free(span->name);
    free(span->tooltip);
}

static void track_list_free(track_list *list)
{
    array_each (track, list)
        track_free(track);
    array_free(list);
}

void track_free(struct track *track)
{
    char *texts[] = {track->name,  track->subtitle, track->figure,
                     track->group, track->top,      track->level_name};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        free(texts[i]);
    array_each (label, &track->labels)
        free(label->text);
    array_each (hover, &track->hovers)
        free(hover->text);
    array_each (span, &track->spans)
        span_free(span);
    array_each (series, &track->series)
        free(series->heights);
    void *arrays[] = {&track->bands,  &track->column_ends, &track->labels, &track->spans,
                      &track->series, &track->gaps,        &track->hovers};
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        array_free(arrays[i]);
    track_list_free(&track->parts);
}

void chart_free(struct chart *chart)
{
    track_list_free(&chart->header);
    track_list_free(&chart->lanes);
    array_each (pause, &chart->pauses)
        span_free(pause);
    array_each (entry, &chart->key)
        free(entry->label);
    array_each (note, &chart->notes)
        free(*note);
    array_free(&chart->lane_ids);
    array_free(&chart->arrows);
    array_free(&chart->pauses);
    array_free(&chart->key);
    array_free(&chart->notes);
}

double chart_column_of(const struct chart *chart, int64_t time_ns)
{
    return (double)(time_ns - chart->start_ns) / (double)(chart->end_ns - chart->start_ns) *
           (double)chart->columns;
}

int64_t chart_time_of(const struct chart *chart, size_t column)
{
    return chart->start_ns + (int64_t)((__int128)(chart->end_ns - chart->start_ns) * column / chart->columns);
}

struct column_range chart_columns_of(const struct chart *chart, int64_t start_ns, int64_t end_ns)
{
    double columns = (double)chart->columns;
    double from = fmax(0, fmin(floor(chart_column_of(chart, start_ns)), columns - 1));
    return (struct column_range){from, fmax(from + 1, fmin(ceil(chart_column_of(chart, end_ns)), columns))};
}

void chart_add_key(struct chart *chart, const char *label, rgb color, bool hatched)
{
    array_each (entry, &chart->key)
        if (strcmp(entry->label, label) == 0)
            return;
    array_push(&chart->key, {string_copy(label), color, hatched});
}

void chart_add_note(struct chart *chart, const char *format, ...)
{
    array_push(&chart->notes, FORMATTED(format));
}

struct track *track_add(track_list *list, const char *kind, enum track_shape shape, const char *name)
{
    array_push(list, {.kind = kind, .shape = shape, .name = string_copy(name)});
    return array_last(list);
}

struct column_range track_run_at(const struct track *track, size_t first)
{
    struct column_bands bands = track_column(track, first);
    struct column_range run = {first, first + 1};
    for (; bands.count == 1 && run.to < track->column_ends.count; run.to++) {
        struct column_bands next = track_column(track, run.to);
        if (next.count != 1 || next.items->id != bands.items->id || next.items->share != bands.items->share)
            break;
    }
    return run;
}

double *track_add_series(struct track *track, const struct chart *chart, rgb color)
{
    array_push(&track->series, {color, allocate(chart->columns, sizeof(double))});
    return array_last(&track->series)->heights;
}

void track_add_gap(struct track *track, struct column_range gap)
{
    struct column_range *last = track->gaps.count ? array_last(&track->gaps) : NULL;
    if (last && gap.from <= last->to)
        last->to = MAX(last->to, gap.to);
    else
        array_push(&track->gaps, gap);
}
