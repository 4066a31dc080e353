// A lane for each core: who ran there. And the hops of the named threads between the lanes.
#include "analyzer/cores/hops.h"
#include "base/parallel.h"
#include "events/core_labels.h"
#include "render/core_rows.h"
#include "views/tracks/hovers.h"

#include <math.h>

enum {
    NARROWEST_LABEL = 34, // columns
    COLUMNS_FOR_A_HOP = 3,
};

const char *occupant_title(uint32_t occupant)
{
    static const char *const titles[FIRST_THREAD] = {
        [OCCUPANT_IDLE] = "Idle",
        [OCCUPANT_GAP] = "Gap: events are missing",
        [OCCUPANT_UNOBSERVED] = "Not recorded",
        [OCCUPANT_UNWATCHED] = "Idle or another process",
        [OCCUPANT_PAUSED] = "Paused",
    };
    return titles[occupant];
}

static struct band band_of(const struct chart_builder *builder, uint32_t occupant)
{
    struct band band = {occupant, builder->request->palette->colors[occupant],
                        .is_resting = occupant < FIRST_THREAD};
    if (occupant >= FIRST_THREAD)
        band.kind = builder->selection.threads[occupant] ? BAND_THREAD : BAND_OTHER;
    else
        band.kind = occupant == OCCUPANT_IDLE  ? BAND_IDLE
                    : occupant == OCCUPANT_GAP ? BAND_HATCHED
                                               : BAND_PLAIN;
    if (band.kind == BAND_OTHER)
        band.color = builder->theme->other_threads;
    if (band.kind == BAND_HATCHED)
        band.color = builder->theme->warning;
    return band;
}

// From the bottom up: the selected threads, the other threads, what is no thread, and idle time.
static void stack_column(const struct chart_builder *builder, struct track *track,
                         struct column_shares shares)
{
    static const uint8_t stacking[] = {BAND_THREAD, BAND_OTHER, BAND_HATCHED, BAND_PLAIN, BAND_IDLE};
    size_t starts[BAND_IDLE + 1] = {0}, next = 0;
    int64_t total_ns = 0;
    for (size_t i = 0; i < shares.count; i++) {
        total_ns += shares.items[i].ns;
        starts[band_of(builder, shares.items[i].occupant).kind]++;
    }
    for (size_t i = 0; i < COUNT_OF(stacking); i++) {
        size_t count = starts[stacking[i]];
        starts[stacking[i]] = next;
        next += count;
    }
    struct band *bands = array_extend(&track->bands, shares.count);
    for (size_t i = 0; i < shares.count; i++) {
        struct band band = band_of(builder, shares.items[i].occupant);
        band.share = (float)((double)shares.items[i].ns / (double)MAX(total_ns, 1));
        band.is_sample = shares.items[i].stands_for_many;
        bands[starts[band.kind]++] = band;
    }
    track_end_column(track);
}

static void add_labels(const struct chart_builder *builder, struct track *track)
{
    track_each_run (run, track) {
        struct column_bands bands = track_column(track, run.from);
        if (!bands.items || run.to - run.from < NARROWEST_LABEL || bands.items->is_resting ||
            bands.items->is_sample)
            continue;
        rgb ink = rgb_mix(rgb_text_on(bands.items->color), bands.items->color,
                          bands.items->kind == BAND_OTHER ? 0.35 : 0);
        array_push(&track->labels, {run.from, run.to, bands.items->id, ink,
                                    string_copy(thread_name(builder->model, bands.items->id))});
    }
}

static void describe_slice(const struct chart_builder *builder, const struct track *track, uint32_t occupant,
                           int64_t time_ns, struct buffer *tooltip)
{
    struct slice slice;
    tooltip_thread(tooltip, NULL, builder->model, occupant);
    if (core_slice_at(builder->model, track->id, time_ns, &slice) && slice.occupant == occupant)
        tooltip_line(tooltip, NULL, "core %u, %s from %s to %s", track->id,
                     format_duration(slice.end_ns - slice.start_ns).text, format_seconds(slice.start_ns).text,
                     format_seconds(slice.end_ns).text);
}

static void describe_share(const struct chart_builder *builder, const struct track *track, uint32_t occupant,
                           double share, struct buffer *tooltip)
{
    (void)track;
    tooltip_thread(tooltip, NULL, builder->model, occupant);
    if (!isnan(share))
        buffer_printf(tooltip, " %.0f%%", 100 * share);
}

static void fill_lane(void *context, size_t index)
{
    const struct chart_builder *builder = context;
    struct track *track = &builder->chart->lanes.items[index];
    const struct lane *lanes = builder->occupancy.lanes.items;
    const struct lane *lane = lanes + first_at_least(lanes, builder->occupancy.lanes.count, core, track->id);
    track->figure =
        isnan(lane->utilization) ? string_copy("–") : string_format("%.0f%%", 100 * lane->utilization);
    array_reserve(&track->bands, lane->shares.count);
    for (size_t column = 0; column < builder->chart->columns; column++)
        stack_column(builder, track, lane_column(lane, column));
    add_labels(builder, track);
    track_add_gaps(builder, track, track->id);
    hover_bands(builder, track, (struct band_describer){describe_slice, describe_share});
}

static void add_key(const struct chart_builder *builder)
{
    bool seen[FIRST_THREAD] = {0}, has_others = false;
    array_each (lane, &builder->chart->lanes) {
        seen[OCCUPANT_GAP] |= lane->gaps.count > 0;
        array_each (band, &lane->bands) {
            has_others |= band->kind == BAND_OTHER;
            if (band->is_resting)
                seen[band->id] = true;
        }
    }
    seen[OCCUPANT_IDLE] |= !seen[OCCUPANT_UNWATCHED];
    if (has_others)
        chart_add_key(builder->chart, "Other threads", builder->theme->other_threads, false);
    for (uint32_t occupant = 0; occupant < FIRST_THREAD; occupant++)
        if (seen[occupant])
            chart_add_key(builder->chart, occupant_title(occupant), band_of(builder, occupant).color,
                          occupant == OCCUPANT_GAP);
}

static void start_lane(struct chart_builder *builder, const struct core_row *row)
{
    AUTO_FREE char *name = string_format("core %u", row->core);
    struct track *track = track_add(&builder->chart->lanes, "cores", TRACK_BANDS, name);
    struct short_text kind = core_kind(&builder->model->facts, row->core);
    track->id = row->core;
    track->subtitle = *kind.text ? string_copy(kind.text) : NULL;
    track->group = row->socket >= 0 ? string_format("socket %d", row->socket) : NULL;
    track->joins_previous = !row->starts_physical_core;
    core_set_add(&builder->cores_in_sight, row->core);
}

void add_core_lanes(struct chart_builder *builder)
{
    const struct chart_request *request = builder->request;
    AUTO_ARRAY core_rows rows = core_rows_of(&builder->model->facts.topology, &builder->selection.cores);
    builder->chart->lane_count = rows.count;
    builder->lane_of = memset(allocate(MAX_CORES, sizeof(uint32_t)), 0xff, MAX_CORES * sizeof(uint32_t));
    for (size_t i = 0; i < rows.count; i++) {
        builder->lane_of[rows.items[i].core] = i;
        array_push(&builder->chart->lane_ids, rows.items[i].core);
        if (i >= request->first_lane && i - request->first_lane < request->most_lanes)
            start_lane(builder, &rows.items[i]);
    }
    chart_occupancy(builder);
    parallel_for(builder->chart->lanes.count, fill_lane, builder);
    add_key(builder);
}

void add_hops(struct chart_builder *builder)
{
    AUTO(hops_free) struct hops hops;
    hops_query(builder->model, &builder->selection, MAX(builder->chart->columns / COLUMNS_FOR_A_HOP, 1),
               builder->request->overview, &hops);
    array_each (hop, &hops.all)
        array_push(&builder->chart->arrows,
                   {hop->left_ns, hop->arrived_ns, builder->lane_of[hop->from_core],
                    builder->lane_of[hop->to_core],
                    rgb_mix(builder->request->palette->colors[hop->thread], builder->theme->text, 0.25),
                    .is_hop = true});
    if (hops.all.count)
        chart_add_note(builder->chart, hops.thinned
                                           ? "Lines join some of the hops from core to core: zoom in for all."
                                           : "Lines join the hops from core to core.");
    else if (hops.thinned)
        chart_add_note(builder->chart, "Zoom in for lines that join the hops from core to core.");
}
