// What the builders of tracks share. A kind of track is a file here, and a row of the table in tracks.c.
#pragma once

#include "analyzer/cores/occupancy.h"
#include "analyzer/model/cursors.h"
#include "base/buffer.h"
#include "views/tracks/tracks.h"

struct chart_builder {
    const struct chart_request *request;
    const struct model *model;
    const struct theme *theme;
    struct selection selection; // the request's, over the whole axis
    struct interval range;      // that axis
    struct chart *chart;
    const char *kind; // being added

    struct core_set cores_in_sight;
    uint32_t *lane_of; // by core or by thread, among all lanes; NO_LANE where it has none
    struct occupancy occupancy;
};

#define NO_LANE UINT32_MAX

// Of the cores in sight, with the utilization of all. The first call makes it.
const struct occupancy *chart_occupancy(struct chart_builder *builder);

// Each adds its tracks to the chart's header, or to the parts of its lanes.
void add_core_lanes(struct chart_builder *builder);
void add_thread_lanes(struct chart_builder *builder, const uint32_t *threads, size_t count);
void add_utilization(struct chart_builder *builder);
void add_runnable(struct chart_builder *builder);
void add_samples(struct chart_builder *builder);
void add_marks(struct chart_builder *builder);
void add_hops(struct chart_builder *builder);

// Starts a counter whose backdrop is the recorded part of the axis.
NEVER_NULL struct track *counter_add(struct chart_builder *builder, track_list *list, const char *name);

// A builder fills the series after the backdrop with values, and then scales them to heights.
double counter_peak(const struct chart *chart, const struct track *track);
void counter_scale(const struct chart *chart, struct track *track, double top);

double scale_top(double peak); // 1, 2, 3, 4, 6, 8, 12, 16, 24…, as cores come

// Where events are missing: on one core, or with NO_CORE on any.
void track_add_gaps(const struct chart_builder *builder, struct track *track, unsigned core);
