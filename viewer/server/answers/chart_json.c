// A chart as JSON.
#include "viewer/server/answers/chart_json.h"

#include "base/parallel.h"
#include "render/canvas/ticks.h"
#include "viewer/server/answers/card.h"
#include "viewer/server/answers/stacks.h"

#include <math.h>

enum {
    MOST_TICKS = 64
};

double chart_column_within(const struct chart *chart, int64_t time_ns)
{
    return round(100 * chart_column_of(chart, CLAMP_TO(time_ns, chart->start_ns, chart->end_ns))) / 100;
}

void json_heights(cJSON *parent, const char *key, const double *heights, size_t count)
{
    AUTO_BUFFER struct buffer bytes = {0};
    for (size_t i = 0; i < count; i++)
        buffer_u8(&bytes, heights[i] > 0 ? CLAMP_TO(lround(heights[i] * UINT8_MAX), 1, UINT8_MAX) : 0);
    json_bytes(parent, key, &bytes);
}

static void add_text_if(cJSON *json, const char *key, const char *text)
{
    if (text)
        json_text(json, key, text);
}

static void add_span(cJSON *json, const struct chart *chart, const struct track_span *span)
{
    json_real(json, "from", chart_column_within(chart, span->start_ns));
    json_real(json, "to", chart_column_within(chart, span->end_ns));
    json_integer(json, "start", span->start_ns);
    json_integer(json, "end", span->end_ns);
    json_integer(json, "row", span->row);
    json_color(json, "color", span->color);
    json_color(json, "text_color", rgb_text_on(span->color));
    add_text_if(json, "name", span->name);
    if (span->is_moment)
        json_bool(json, "moment", true);
    if (span->tooltip)
        card_of_tooltip(json_object(json, "card"), span->tooltip);
}

static void add_shape(cJSON *json, const struct chart *chart, const struct track *track)
{
    static const char *const shapes[] = {
        [TRACK_BANDS] = "bands", [TRACK_SPANS] = "spans", [TRACK_COUNTER] = "counter"};
    json_text(json, "shape", shapes[track->shape]);
    AUTO_BUFFER struct buffer stacks = {0};
    stacks_pack(track, &stacks);
    json_bytes(json, "stacks", &stacks);
    cJSON *spans = json_array(json, "spans"), *all_series = json_array(json, "series");
    array_each (span, &track->spans)
        add_span(json_object(spans, NULL), chart, span);
    json_integer(json, "rows", track->rows);
    json_integer(json, "left_out", (int64_t)track->spans_left_out);
    array_each (series, &track->series) {
        cJSON *each = json_object(all_series, NULL);
        json_color(each, "color", series->color);
        json_heights(each, "heights", series->heights, chart->columns);
    }
    add_text_if(json, "top", track->top);
    if (track->level_name) {
        json_text(json, "level_name", track->level_name);
        json_real(json, "level", track->level);
    }
}

static void add_track(cJSON *json, const struct chart *chart, const struct track *track)
{
    json_text(json, "kind", track->kind);
    json_integer(json, "id", track->id);
    json_text(json, "label", track->name);
    json_text(json, "note", track->figure ?: "");
    add_text_if(json, "subtitle", track->subtitle);
    add_text_if(json, "group", track->group);
    if (track->has_color)
        json_color(json, "color", track->color);
    json_bool(json, "joins_previous", track->joins_previous);
    json_bool(json, "overlay", track->is_overlay);
    add_shape(json, chart, track);
    cJSON *labels = json_array(json, "labels"), *gaps = json_array(json, "gaps"),
          *parts = json_array(json, "parts");
    array_each (label, &track->labels) {
        cJSON *each = json_object(labels, NULL);
        json_integer(each, "from", label->from);
        json_integer(each, "to", label->to);
        json_integer(each, "occupant", label->id);
        json_text(each, "text", label->text);
        json_color(each, "color", label->color);
    }
    array_each (gap, &track->gaps) {
        json_integer(gaps, NULL, gap->from);
        json_integer(gaps, NULL, gap->to);
    }
    array_each (part, &track->parts)
        add_track(json_object(parts, NULL), chart, part);
}

// Lanes are written side by side, each into its own JSON object.
struct lanes_job {
    const struct chart *chart;
    cJSON **lanes;
};

static void write_lane(void *context, size_t index)
{
    const struct lanes_job *job = context;
    add_track(job->lanes[index], job->chart, &job->chart->lanes.items[index]);
}

static void add_lanes(cJSON *list, const struct chart *chart)
{
    AUTO_FREE cJSON **lanes = allocate(chart->lanes.count, sizeof(cJSON *));
    for (size_t i = 0; i < chart->lanes.count; i++)
        lanes[i] = json_object(list, NULL);
    parallel_for(chart->lanes.count, write_lane, &(struct lanes_job){chart, lanes});
}

static void add_axis(cJSON *answer, const struct chart *chart)
{
    cJSON *range = json_object(answer, "range"), *list = json_array(answer, "ticks");
    json_integer(range, "start", chart->start_ns);
    json_integer(range, "end", chart->end_ns);
    json_integer(answer, "columns", (int64_t)chart->columns);
    json_real(answer, "trace_end", chart_column_of(chart, chart->trace_end_ns));
    struct tick ticks[MOST_TICKS];
    size_t count = timeline_ticks(chart->start_ns, chart->end_ns, (double)chart->columns, ticks, MOST_TICKS);
    for (size_t i = 0; i < count; i++) {
        cJSON *tick = json_object(list, NULL);
        json_real(tick, "at", chart_column_of(chart, ticks[i].time_ns));
        json_text(tick, "label", ticks[i].label);
    }
}

// Neighbours of one colour share an entry.
static void add_arrows(cJSON *list, const struct chart *chart)
{
    cJSON *points = NULL;
    array_each (arrow, &chart->arrows) {
        if (!points || arrow->color != arrow[-1].color || arrow->is_hop != arrow[-1].is_hop) {
            cJSON *group = json_object(list, NULL);
            json_color(group, "color", arrow->color);
            json_bool(group, "hop", arrow->is_hop);
            points = json_array(group, "points");
        }
        json_real(points, NULL, chart_column_of(chart, arrow->from_ns));
        json_integer(points, NULL, arrow->from_lane);
        json_real(points, NULL, chart_column_of(chart, arrow->to_ns));
        json_integer(points, NULL, arrow->to_lane);
    }
}

void json_chart(cJSON *answer, const struct chart *chart)
{
    add_axis(answer, chart);
    cJSON *header = json_array(answer, "header"), *pauses = json_array(answer, "pauses"),
          *key = json_array(answer, "key");
    array_each (track, &chart->header)
        add_track(json_object(header, NULL), chart, track);
    json_integer(answer, "first", (int64_t)chart->first_lane);
    json_integer(answer, "total", (int64_t)chart->lane_count);
    add_lanes(json_array(answer, "lanes"), chart);
    add_arrows(json_array(answer, "arrows"), chart);
    array_each (pause, &chart->pauses)
        add_span(json_object(pauses, NULL), chart, pause);
    array_each (entry, &chart->key) {
        cJSON *each = json_object(key, NULL);
        json_text(each, "label", entry->label);
        json_color(each, "color", entry->color);
        json_bool(each, "hatched", entry->hatched);
    }
    AUTO_BUFFER struct buffer notes = {0};
    array_each (note, &chart->notes)
        buffer_printf(&notes, "%s%s", notes.size ? " " : "", *note);
    add_text_if(answer, "note", notes.bytes);
}
