// What the builders of tracks share. A kind of track is a file here, and a row of the table in table.c.
#pragma once

#include "analyzer/cores/occupancy.h"
#include "analyzer/events/spans.h"
#include "analyzer/model/cursors.h"
#include "analyzer/threads/detailed_states.h"
#include "base/buffer.h"
#include "base/column_grid.h"
#include "base/units.h"
#include "views/tracks/tracks.h"

struct chart_builder;

enum track_place {
    IN_HEADER,
    AT_LANES,
};

struct track_kind {
    const char *name, *title;
    enum track_place place;
    unsigned charts, usual_in;                  // sets of enum chart_lanes
    void (*add)(struct chart_builder *builder); // to the chart's header, or to its lanes' parts. NULL for a
                                                // way to colour the lanes
    bool (*is_in)(const struct model *model);   // NULL: where the rule's events are
    const char *recorded_by;                    // a word of `record -e`

    // For a kind that is made of kernel events. All but the rule may be left out.
    const struct span_rule *rule;
    rgb color;
    double (*value_of)(int64_t raw); // of a counter
    const char *unit, *scale_unit;
    void (*describe_value)(struct buffer *tooltip, int64_t value); // of a span
};

extern const struct track_kind track_kinds[]; // it ends with {0}

const struct track_kind *track_kind_named(const char *name); // or NULL

struct chart_builder {
    const struct chart_request *request;
    const struct model *model;
    const struct theme *theme;
    struct selection selection; // the request's, over the whole axis
    struct interval range;      // that axis
    struct chart *chart;
    const struct track_kind *kind; // being added
    struct column_grid grid;
    struct stack_kinds stack_kinds;
    bool is_detailed; // blocks are coloured by reason, and throttling apart

    struct core_set cores_in_sight;
    uint32_t *lane_of; // by core or by thread, among all lanes; NO_LANE where it has none
    struct occupancy occupancy;
    struct chart_columns state_columns; // for the threads' states, which the overview may serve
    struct runnable_times runnable;
};

#define NO_LANE UINT32_MAX

// Of the cores in sight, with the utilization of all. The first call makes it.
const struct occupancy *chart_occupancy(struct chart_builder *builder);

typedef ARRAY(uint32_t) thread_list;

void rank_threads(struct chart_builder *builder, thread_list *threads); // adds them: see ranks_threads
void add_core_lanes(struct chart_builder *builder);
void add_thread_lanes(struct chart_builder *builder, const thread_list *threads); // each once

// Adds those that the chart's path or account spends most time on.
MUST_CHECK struct ccviz_error *path_threads(const struct chart_builder *builder, thread_list *threads);

// What the rows of the table name.
void add_utilization(struct chart_builder *builder);
void add_runnable(struct chart_builder *builder);
void add_samples(struct chart_builder *builder);
void add_marks(struct chart_builder *builder);
void add_hops(struct chart_builder *builder);
void add_thread_marks(struct chart_builder *builder);
void add_interrupts(struct chart_builder *builder);
void add_path(struct chart_builder *builder);
void add_run_queues(struct chart_builder *builder);
void add_core_steps(struct chart_builder *builder);
void add_named_steps(struct chart_builder *builder);
void add_thread_spans(struct chart_builder *builder);
void add_all_spans(struct chart_builder *builder);
void add_device_spans(struct chart_builder *builder);
void add_event_moments(struct chart_builder *builder);
void describe_address(struct buffer *tooltip, int64_t address);
void describe_sectors(struct buffer *tooltip, int64_t sectors);

rgb kind_color(const struct chart_builder *builder);

// Starts a counter whose backdrop is the recorded part of the axis.
NEVER_NULL struct track *counter_add(const struct chart_builder *builder, track_list *list, const char *name);

// A builder fills the series after the backdrop with values, and then scales them to heights.
double counter_peak(const struct chart *chart, const struct track *track);
void counter_scale(const struct chart *chart, struct track *track, double top);

struct short_text format_scale(double value); // three digits: 2.4, 850, 12.5k, 3M
double scale_top(double peak);                // 1, 2, 3, 4, 6, 8, 12, 16, 24…, as cores come

// Where events are missing: on one core, or with NO_CORE on any.
void track_add_gaps(const struct chart_builder *builder, struct track *track, unsigned core);
