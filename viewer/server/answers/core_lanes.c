// The lanes of the Cores View, and the hops of picked threads between them.
#include "analyzer/cores/hops.h"
#include "base/parallel.h"
#include "render/pictures/core_rows.h"
#include "render/pictures/lane_raster.h"
#include "viewer/server/answers/lanes.h"
#include "viewer/server/answers/stacks.h"

#include <math.h>

enum {
    FINEST_ROWS = 12, // a thread with less than a twelfth of a column is blended with its like
    COLUMNS_FOR_A_HOP = 3,
    NARROWEST_LABEL = 48, // columns
};

struct core_set cores_in_sight(const struct scope *scope)
{
    const struct request *request = scope->request;
    AUTO_ARRAY core_rows rows = core_rows_of(scope->model, &scope->selection.cores);
    struct core_set in_sight = {0};
    for (size_t i = request->first; i < MIN(rows.count, (size_t)(request->first + request->count)); i++)
        core_set_add(&in_sight, rows.items[i].core);
    return in_sight;
}

static enum band_kind kind_of(const struct selection *selection, uint32_t occupant)
{
    if (occupant < FIRST_THREAD)
        return occupant == OCCUPANT_GAP ? BAND_HATCHED : BAND_PLAIN;
    return selection->threads[occupant] ? BAND_THREAD : BAND_OTHER;
}

// A band that stands for several layers. Its colour is their mean.
struct blend {
    struct band *band;
    double red, green, blue;
};

static void blend_add(struct blend *blend, const struct layer *layer)
{
    blend->red += (layer->color >> 16) * layer->share;
    blend->green += (layer->color >> 8 & 0xff) * layer->share;
    blend->blue += (layer->color & 0xff) * layer->share;
}

static void blend_finish(const struct blend *blend)
{
    if (!blend->band || blend->band->kind != BAND_BLEND || blend->band->share <= 0)
        return;
    double scale = 1 / blend->band->share;
    blend->band->color =
        (rgb)(blend->red * scale) << 16 | (rgb)(blend->green * scale) << 8 | (rgb)(blend->blue * scale);
}

// A column's layers, as few as look the same: the brief threads become one band, and so do the grey ones.
static size_t bands_of(const struct scope *scope, const struct layer *layers, size_t layer_count,
                       struct band *bands)
{
    size_t count = 0;
    struct blend brief = {0};
    struct band *others = NULL;
    for (const struct layer *layer = layers; layer < layers + layer_count; layer++) {
        enum band_kind kind = kind_of(&scope->selection, layer->occupant);
        bool is_brief = kind == BAND_THREAD && layer->share * FINEST_ROWS < 1;
        struct band **shared = kind == BAND_OTHER ? &others : is_brief ? &brief.band : NULL;
        if (is_brief)
            blend_add(&brief, layer);
        if (shared && *shared) {
            (*shared)->occupant = 0;
            (*shared)->kind = is_brief ? BAND_BLEND : BAND_OTHER;
            (*shared)->share += layer->share;
        } else if (layer->occupant != OCCUPANT_IDLE) {
            rgb color = kind == BAND_HATCHED ? scope->palette->theme->warning : layer->color;
            bands[count++] = (struct band){layer->occupant, color, kind, layer->share};
            if (shared)
                *shared = &bands[count - 1];
        }
    }
    blend_finish(&brief);
    return count;
}

// `seen` gains the occupants that are no thread, and FIRST_THREAD for any thread that is not selected.
static void add_stacks(cJSON *json, const struct scope *scope, const struct occupancy *occupancy,
                       const struct lane *lane, bool *seen)
{
    AUTO_STACKS struct stacks_writer writer = {0};
    for (size_t column = 0; column < occupancy->columns; column++) {
        struct layer layers[MOST_LAYERS];
        struct band bands[MOST_LAYERS];
        // The page knows a lane's height, so it is the one to give brief threads a whole pixel.
        size_t count = column_layers(occupancy, lane, column, scope->palette, &scope->selection,
                                     UINT8_MAX, layers);
        count = bands_of(scope, layers, count, bands);
        stacks_add(&writer, bands, count);
        for (const struct band *band = bands; band < bands + count; band++)
            if (band->kind != BAND_THREAD && band->kind != BAND_BLEND)
                seen[band->kind == BAND_OTHER ? FIRST_THREAD : band->occupant] = true;
    }
    json_bytes(json, "stacks", &writer.bytes);
}

static uint32_t sole_occupant(const struct lane *lane, size_t column)
{
    struct column_shares shares = lane_column(lane, column);
    return shares.count == 1 && !shares.items->stands_for_many ? shares.items->occupant : OCCUPANT_IDLE;
}

static void add_labels(cJSON *labels, const struct scope *scope, const struct lane *lane)
{
    size_t columns = scope->request->columns;
    for (size_t from = 0, to = 0; from < columns; from = to) {
        uint32_t occupant = sole_occupant(lane, from);
        while (to < columns && sole_occupant(lane, to) == occupant)
            to++;
        if (occupant < FIRST_THREAD || to - from < NARROWEST_LABEL)
            continue;
        cJSON *label = json_object(labels, NULL);
        json_integer(label, "from", from);
        json_integer(label, "to", to);
        json_integer(label, "occupant", occupant);
        json_text(label, "text", thread_name(scope->model, occupant));
        json_color(label, "color",
                   rgb_text_on(occupant_color(scope->palette, &scope->selection, occupant)));
    }
}

static void add_names(cJSON *json, const struct model *model, const struct core_row *row,
                      const struct lane *lane)
{
    const struct core_place *place = topology_find(&model->facts.topology, row->core);
    json_integer(json, "id", row->core);
    if (place && place->type)
        json_format(json, "label", "%s %u", model_text(model, place->type), row->core);
    else
        json_format(json, "label", "Core %u", row->core);
    json_format(json, "note", isnan(lane->utilization) ? "–" : "%.0f%%", 100 * lane->utilization);
    if (row->socket >= 0)
        json_format(json, "group", "Socket %d", row->socket);
}

static void add_hops(cJSON *chart, const struct scope *scope, const core_rows *rows)
{
    AUTO(hops_free) struct hops hops;
    hops_query(scope->model, &scope->selection, MAX(scope->request->columns / COLUMNS_FOR_A_HOP, 1),
               &hops);
    uint16_t lanes[MAX_CORES];
    for (size_t i = 0; i < rows->count; i++)
        lanes[rows->items[i].core] = i;
    cJSON *points = NULL;
    array_each (hop, &hops.all) {
        if (!points || hop->thread != hop[-1].thread) {
            cJSON *path = json_object(cJSON_GetObjectItem(chart, "hops"), NULL);
            json_color(path, "color", scope->palette->colors[hop->thread]);
            points = json_array(path, "points");
        }
        json_real(points, NULL, scope_column(scope, hop->left_ns));
        json_integer(points, NULL, lanes[hop->from_core]);
        json_real(points, NULL, scope_column(scope, hop->arrived_ns));
        json_integer(points, NULL, lanes[hop->to_core]);
    }
    if (hops.thinned)
        json_text(chart, "note", "Zoom in to see every hop");
}

const char *empty_label(uint32_t occupant)
{
    static const char *const labels[FIRST_THREAD] = {
        [OCCUPANT_IDLE] = "Idle",
        [OCCUPANT_GAP] = "Gap: events are missing",
        [OCCUPANT_UNOBSERVED] = "Not recorded",
        [OCCUPANT_UNWATCHED] = "Idle or another process",
        [OCCUPANT_PAUSED] = "Paused",
    };
    return labels[occupant];
}

static void add_key(cJSON *chart, const struct palette *palette, const bool *seen)
{
    if (seen[FIRST_THREAD])
        add_key_entry(chart, "Other threads", palette->theme->other_threads, false);
    if (seen[OCCUPANT_GAP])
        add_key_entry(chart, empty_label(OCCUPANT_GAP), palette->theme->warning, true);
    if (!seen[OCCUPANT_UNWATCHED])
        add_key_entry(chart, empty_label(OCCUPANT_IDLE), palette->colors[OCCUPANT_IDLE], false);
    for (uint32_t occupant = OCCUPANT_UNOBSERVED; occupant < FIRST_THREAD; occupant++)
        if (seen[occupant])
            add_key_entry(chart, empty_label(occupant), palette->colors[occupant], false);
}

// Lanes are written side by side, each into its own JSON object.
struct lane_job {
    const struct scope *scope;
    const struct occupancy *occupancy;
    const struct core_row *row;
    cJSON *json;
    bool seen[FIRST_THREAD + 1];
};

static void write_lane(void *jobs, size_t index)
{
    struct lane_job *job = (struct lane_job *)jobs + index;
    const struct lane *lanes = job->occupancy->lanes.items;
    const struct lane *lane =
        lanes + first_at_least(lanes, job->occupancy->lanes.count, core, job->row->core);
    add_names(job->json, job->scope->model, job->row, lane);
    add_stacks(job->json, job->scope, job->occupancy, lane, job->seen);
    add_labels(json_array(job->json, "labels"), job->scope, lane);
}

void add_core_lanes(cJSON *chart, const struct scope *scope, const struct occupancy *occupancy)
{
    AUTO_ARRAY core_rows rows = core_rows_of(scope->model, &scope->selection.cores);
    AUTO_ARRAY ARRAY(struct lane_job) jobs = {0};
    for (size_t i = 0; i < occupancy->lanes.count; i++)
        array_push(&jobs, {scope, occupancy, &rows.items[scope->request->first + i],
                           json_object(cJSON_GetObjectItem(chart, "lanes"), NULL)});
    parallel_for(jobs.count, write_lane, jobs.items);

    bool seen[FIRST_THREAD + 1] = {0};
    array_each (job, &jobs)
        for (size_t i = 0; i < COUNT_OF(seen); i++)
            seen[i] |= job->seen[i];
    json_integer(chart, "total", rows.count);
    add_key(chart, scope->palette, seen);
    add_hops(chart, scope, &rows);
}
