// The lanes of the Cores View, and the hops of picked threads between them.
#include "analyzer/states.h"
#include "render/lane_raster.h"
#include "viewer/answers/lanes.h"
#include "viewer/answers/stacks.h"

enum {
    SMALLEST_SHARE = 12, // a thread with less than a twelfth of a column is blended with its like
    MOST_HOPPING_THREADS = 8,
    MOST_HOPS = 1500,        // more lines than these hide the lanes
    MOST_STRETCHES = 100000, // to look through for them
};

struct core_set cores_in_sight(const struct question *question)
{
    struct core_set in_sight = {0};
    int64_t lane = -question->request->first;
    core_set_each (core, &question->selection.cores) {
        if (lane >= 0 && lane < question->request->count)
            core_set_add(&in_sight, core);
        lane++;
    }
    return in_sight;
}

struct blend {
    struct band band;
    double red, green, blue; // each times nanoseconds
};

static void blend_add(struct blend *blend, uint32_t occupant, rgb color, int64_t ns)
{
    blend->band.occupant = blend->band.ns ? 0 : occupant;
    blend->band.ns += ns;
    blend->red += (double)(color >> 16) * (double)ns;
    blend->green += (double)(color >> 8 & 0xff) * (double)ns;
    blend->blue += (double)(color & 0xff) * (double)ns;
}

static struct band blend_finish(struct blend *blend, enum band_kind kind)
{
    double ns = (double)MAX(blend->band.ns, 1);
    blend->band.color = (rgb)(blend->red / ns + 0.5) << 16 | (rgb)(blend->green / ns + 0.5) << 8 | (rgb)(blend->blue / ns + 0.5);
    blend->band.kind = kind;
    return blend->band;
}

// From the bottom: the selected threads, the others, then what is no thread. Returns how many bands.
static size_t stack_shares(const struct question *question, struct column_shares shares, int64_t column_ns, struct band *bands)
{
    const struct selection *selection = &question->selection;
    struct blend brief = {0}, others = {0};
    size_t count = 0;
    array_each (share, &shares) {
        if (share->occupant < FIRST_THREAD || !share->ns)
            continue;
        rgb color = occupant_color(question->palette, selection, share->occupant);
        if (!selection->threads[share->occupant])
            blend_add(&others, share->occupant, color, share->ns);
        else if (share->ns <= column_ns / SMALLEST_SHARE)
            blend_add(&brief, share->occupant, color, share->ns);
        else
            bands[count++] = (struct band){share->occupant, color, BAND_THREAD, share->ns};
    }
    bands[count++] = blend_finish(&brief, brief.band.occupant ? BAND_THREAD : BAND_BLEND);
    bands[count++] = blend_finish(&others, BAND_OTHER);
    array_each (share, &shares) {
        bool is_gap = share->occupant == OCCUPANT_GAP;
        rgb color = is_gap ? question->palette->theme->warning : occupant_color(question->palette, selection, share->occupant);
        if (share->occupant != OCCUPANT_IDLE && share->occupant < FIRST_THREAD)
            bands[count++] = (struct band){share->occupant, color, is_gap ? BAND_HATCHED : BAND_PLAIN, share->ns};
    }
    return count;
}

// `seen` gains the occupants that are no thread, and FIRST_THREAD for any thread that is not selected.
static void add_stacks(cJSON *json, const struct question *question, const struct lane *lane, bool *seen)
{
    struct stacks_writer writer = {0};
    cJSON *labels = json_array(json, "labels");
    size_t columns = question->request->columns, held_since = 0;
    uint32_t holder = OCCUPANT_IDLE; // of whole columns
    for (size_t column = 0; column <= columns; column++) {
        uint32_t alone = OCCUPANT_IDLE;
        if (column < columns) {
            struct column_shares shares = lane_column(lane, column);
            int64_t column_ns = column_length_ns(question, column);
            struct band bands[MOST_BANDS];
            size_t count = stack_shares(question, shares, column_ns, bands);
            stacks_add(&writer, bands, count, column_ns);
            for (size_t i = 0; i < count; i++)
                if (bands[i].ns && bands[i].kind != BAND_THREAD && bands[i].kind != BAND_BLEND)
                    seen[bands[i].kind == BAND_OTHER ? FIRST_THREAD : bands[i].occupant] = true;
            alone = shares.count == 1 && !shares.items->stands_for_many ? shares.items->occupant : OCCUPANT_IDLE;
        }
        if (alone == holder)
            continue;
        if (holder >= FIRST_THREAD && column - held_since >= NARROWEST_LABEL)
            add_lane_label(labels, held_since, column, holder, thread_name(question->model, holder),
                           occupant_color(question->palette, &question->selection, holder));
        holder = alone;
        held_since = column;
    }
    json_bytes(json, "stacks", &writer.bytes);
    buffer_free(&writer.bytes);
}

static void add_lane(cJSON *json, const struct question *question, const struct lane *lane, bool *seen)
{
    const struct core_place *place = topology_find(&question->model->facts.topology, lane->core);
    json_integer(json, "id", lane->core);
    json_format(json, "label", "Core %u", lane->core);
    json_text(json, "note", place ? model_text(question->model, place->type) : NULL);
    if (place && place->socket >= 0)
        json_format(json, "group", "Socket %d", place->socket);
    add_stacks(json, question, lane, seen);
}

// A hop leads from the end of one slice to the start of the thread's next. False where there are too many.
static bool add_thread_hops(cJSON *points, const struct question *question, uint32_t thread, const uint16_t *lanes, size_t *hops)
{
    const struct selection *selection = &question->selection;
    struct stretch stretch, last = {0};
    size_t stretches = 0;
    for (struct state_walk walk = state_walk(question->model, thread, selection->start_ns, selection->end_ns);
         state_next(&walk, &stretch);) {
        if (++stretches > MOST_STRETCHES || *hops > MOST_HOPS)
            return false;
        if (stretch.state != STATE_RUNNING)
            continue;
        if (last.slice && slice_ends_cross_core(last.slice, last.core) &&
            core_set_has(&selection->cores, last.core) && core_set_has(&selection->cores, stretch.core)) {
            json_real(points, NULL, question_column(question, last.end_ns));
            json_integer(points, NULL, lanes[last.core]);
            json_real(points, NULL, question_column(question, stretch.start_ns));
            json_integer(points, NULL, lanes[stretch.core]);
            ++*hops;
        }
        last = stretch;
    }
    return true;
}

static void add_hops(cJSON *chart, const struct question *question)
{
    const struct selection *selection = &question->selection;
    AUTO_ARRAY ARRAY(uint32_t) threads = {0};
    for (uint32_t thread = FIRST_THREAD; selection->by_thread && thread < question->model->threads.count; thread++)
        if (selection->threads[thread])
            array_push(&threads, thread);
    if (threads.count > MOST_HOPPING_THREADS) {
        json_format(chart, "note", "Hops are drawn for up to %d threads", MOST_HOPPING_THREADS);
        return;
    }
    uint16_t lanes[MAX_CORES], lane_count = 0;
    core_set_each (core, &selection->cores)
        lanes[core] = lane_count++;
    size_t hops = 0;
    cJSON *paths = cJSON_GetObjectItem(chart, "hops");
    array_each (thread, &threads) {
        cJSON *path = json_object(paths, NULL);
        json_color(path, "color", question->palette->colors[*thread]);
        if (!add_thread_hops(json_array(path, "points"), question, *thread, lanes, &hops)) {
            cJSON_DeleteItemFromObject(chart, "hops");
            json_array(chart, "hops");
            json_text(chart, "note", "Too many hops to draw: zoom in to see them");
            return;
        }
    }
}

void add_core_lanes(cJSON *chart, const struct question *question, const struct occupancy *occupancy)
{
    static const char *const key_labels[FIRST_THREAD + 1] = {
        [OCCUPANT_GAP] = "Gap: events are missing",
        [OCCUPANT_UNOBSERVED] = "Not recorded",
        [OCCUPANT_UNWATCHED] = "Idle or another process",
        [OCCUPANT_PAUSED] = "Paused",
        [FIRST_THREAD] = "Other threads",
    };
    const struct theme *theme = question->palette->theme;
    bool seen[FIRST_THREAD + 1] = {0};
    json_integer(chart, "total", core_set_count(&question->selection.cores));
    array_each (lane, &occupancy->lanes)
        add_lane(json_object(cJSON_GetObjectItem(chart, "lanes"), NULL), question, lane, seen);
    for (uint32_t occupant = OCCUPANT_GAP; occupant <= FIRST_THREAD; occupant++) {
        rgb color = occupant == FIRST_THREAD   ? theme->other_threads
                    : occupant == OCCUPANT_GAP ? theme->warning
                                               : occupant_color(question->palette, &question->selection, occupant);
        if (seen[occupant])
            add_key_entry(chart, key_labels[occupant], color, occupant == OCCUPANT_GAP);
    }
    add_hops(chart, question);
}
