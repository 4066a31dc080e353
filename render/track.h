// A chart as plain data: tracks, already cut to a range and a width. views/tracks/ builds them from a trace.
// The painters (pictures, the terminal, the browser) know tracks and nothing else.
#pragma once

#include "base/array.h"
#include "render/canvas/theme.h"

enum track_shape {
    TRACK_BANDS,   // each column is a stack of bands, as tall as their shares of its time
    TRACK_SPANS,   // named spans and moments, in rows
    TRACK_COUNTER, // stepped areas under a scale
};

// The first five are numbered as the viewer's routes send them.
enum band_kind {
    BAND_PLAIN,   // a state, a pause, an interrupt
    BAND_HATCHED, // what is unknown
    BAND_THREAD,  // a selected thread
    BAND_OTHER,   // a thread that is not selected
    BAND_BLEND,   // several selected threads, each too brief for a band of its own
    BAND_IDLE,
};

struct band {
    uint32_t id; // a thread, a state: whatever the track's builder counts by
    rgb color;
    float share;
    uint8_t kind;    // enum band_kind
    bool is_resting; // nothing runs or wants to, so a brief neighbour must not fade into it
    bool is_sample;  // its id stands for several that are each too brief to see
};

struct track_span {
    int64_t start_ns, end_ns; // whole, so they may reach beyond the range
    bool is_moment;
    unsigned row;
    rgb color;
    char *name;
    char *tooltip; // a title, then lines of "label\tvalue"
};

struct track_series {
    rgb color;
    double *heights; // for each column, 0 to 1 from the bottom; NAN where unknown
};

// Text for some columns: a label that is drawn where it fits, or what hovering tells.
struct track_text {
    uint32_t from, to; // columns, half open
    uint32_t id;       // of the band that a label names
    rgb color;         // of a label's letters
    char *text;
};

struct column_range {
    uint32_t from, to;
};

typedef ARRAY(struct track) track_list;

// It owns all its strings but `kind`, and any of them may be NULL.
struct track {
    const char *kind; // as --tracks names it
    enum track_shape shape;
    uint32_t id;    // its core or thread
    char *name;     // "core 3"
    char *subtitle; // "P-core"
    char *figure;   // "42%", or a tid
    char *group;    // "socket 0": neighbours that share it get a bracket
    bool has_color; // a swatch stands before the name
    rgb color;
    bool joins_previous; // it shares a physical core with the lane above

    ARRAY(struct band) bands;    // column by column, each from the bottom up
    ARRAY(uint32_t) column_ends; // in `bands`
    ARRAY(struct track_text) labels;

    ARRAY(struct track_span) spans; // by row, then by time
    unsigned rows;
    size_t spans_left_out;

    ARRAY(struct track_series) series; // from back to front
    char *top;                         // of the scale: "100%"
    char *level_name;                  // of a line across it: "4 cores"
    double level;

    ARRAY(struct column_range) gaps; // where events are missing
    ARRAY(struct track_text) hovers; // only where the request asked for them

    // A lane's further tracks stand below it, or lie over it: bands then hang from its top, and spans frame
    // it.
    track_list parts;
    bool is_overlay;
};

struct chart_arrow {
    int64_t from_ns, to_ns;
    uint32_t from_lane, to_lane; // among all lanes, in the window or not
    rgb color;
    bool is_hop; // a thread's move, which ends in a dot; the others are wake-ups, and end in a head
};

struct key_entry {
    char *label;
    rgb color;
    bool hatched;
};

struct chart {
    int64_t start_ns, end_ns;
    int64_t trace_end_ns; // beside a longer trace, the axis goes on beyond it
    size_t columns;
    track_list header; // above the lanes: utilization, marks
    track_list lanes;  // of cores or threads: a window of them
    size_t first_lane, lane_count;
    ARRAY(uint32_t) lane_ids; // of all lanes
    ARRAY(struct chart_arrow) arrows;
    ARRAY(struct track_span) pauses; // across all tracks
    ARRAY(struct key_entry) key;
    ARRAY(char *) notes; // what the chart leaves out
};

void chart_free(struct chart *chart); // accepts all zeros

#define AUTO_CHART AUTO(chart_free)

double chart_column_of(const struct chart *chart, int64_t time_ns); // not kept within the chart
int64_t chart_time_of(const struct chart *chart, size_t column);    // where the column starts

// The columns that a stretch of time touches within the chart: at least one.
struct column_range chart_columns_of(const struct chart *chart, int64_t start_ns, int64_t end_ns);

void chart_add_key(struct chart *chart, const char *label, rgb color, bool hatched); // once for each label
void chart_add_note(struct chart *chart, const char *format, ...) PRINTF_LIKE(2, 3);

// The pointer lasts until the list's next track.
NEVER_NULL struct track *track_add(track_list *list, const char *kind, enum track_shape shape,
                                   const char *name);
void track_free(struct track *track);

// Push a column's bands, then end it.
static inline void track_end_column(struct track *track)
{
    array_push(&track->column_ends, track->bands.count);
}

struct column_bands {
    const struct band *items;
    size_t count;
};

static inline struct column_bands track_column(const struct track *track, size_t column)
{
    size_t first = column ? track->column_ends.items[column - 1] : 0;
    size_t count = track->column_ends.items[column] - first;
    return (struct column_bands){count ? track->bands.items + first : NULL, count};
}

// From `first` on, the columns that one band fills alone, or else that single column.
struct column_range track_run_at(const struct track *track, size_t first);

#define track_each_run(run, track)      \
    for (struct column_range run = {0}; \
         run.to < (track)->column_ends.count && (run = track_run_at(track, run.to), true);)

// Heights for each of the chart's columns, all zero.
NEVER_NULL double *track_add_series(struct track *track, const struct chart *chart, rgb color);

void track_add_gap(struct track *track, struct column_range gap); // in the order of their starts
