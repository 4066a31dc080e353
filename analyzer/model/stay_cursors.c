// Cursors over one thread's stays. A thread that sleeps for long has its next stay in a far chunk, which is
// not read: that chunk's edges hold the stay.
#include "analyzer/model/store/by_thread.h"

#define NO_CHUNK UINT32_MAX

// The nearest chunk in which the thread has stays, from this one on in that direction.
static uint32_t nearest_chunk(const struct store *store, uint32_t thread, uint32_t chunk, bool backward)
{
    if (chunk == NO_CHUNK)
        return NO_CHUNK;
    const struct presence *presence = (backward ? presence_until : presence_from)(store, thread, chunk);
    return presence ? CLAMP_TO(chunk, presence->first_chunk, presence->last_chunk) : NO_CHUNK;
}

// The thread's first and last stay in the chunk. False where the chunk's edges do not have them.
static bool read_edges(struct store *store, uint32_t thread, uint32_t chunk, struct stay ends[2])
{
    const struct presence *presence = presence_from(store, thread, chunk);
    if (!presence || (presence->first_chunk != chunk && presence->last_chunk != chunk))
        return false;
    AUTO_PIN struct pin pin = chunk_pin(store, chunk, PART_EDGES);
    const struct stay *edges = pin.part->rows;
    size_t found = first_at_least(edges, pin.part->count, slice.occupant, thread);
    if (found + 1 >= pin.part->count || edges[found].slice.occupant != thread)
        return false;
    memcpy(ends, edges + found, 2 * sizeof *ends);
    return true;
}

// A point between two of a thread's stays: before the first that starts, or that ends, at a time or later.
struct boundary {
    int64_t time_ns;
    bool by_start;
    // Where it is, once found. In a chunk that was not read, one of the two counts is SOME.
    uint32_t chunk;
    size_t before, after;
    int64_t first_start_ns; // of the thread's stays in that chunk
};

#define SOME SIZE_MAX

static bool is_before(const struct boundary *boundary, const struct stay *stay)
{
    return (boundary->by_start ? stay->slice.start_ns : stay->slice.end_ns) < boundary->time_ns;
}

static void place_in_chunk(struct store *store, uint32_t thread, uint32_t chunk, struct boundary *boundary)
{
    struct stay ends[2];
    boundary->chunk = chunk;
    if (read_edges(store, thread, chunk, ends) &&
        is_before(boundary, &ends[0]) == is_before(boundary, &ends[1])) {
        boundary->before = is_before(boundary, &ends[0]) ? SOME : 0;
        boundary->after = boundary->before ? 0 : SOME;
        boundary->first_start_ns = ends[0].slice.start_ns;
        return;
    }
    AUTO_PIN struct pin pin = chunk_pin(store, chunk, PART_STAYS);
    struct row_span span = rows_of_thread(pin.part, thread);
    const struct stay *stays = (const struct stay *)pin.part->rows + span.first;
    boundary->before = boundary->by_start
                           ? first_at_least(stays, span.count, slice.start_ns, boundary->time_ns)
                           : first_at_least(stays, span.count, slice.end_ns, boundary->time_ns);
    boundary->after = span.count - boundary->before;
    boundary->first_start_ns = span.count ? stays->slice.start_ns : 0;
}

// A stay belongs to the chunk in which the builder learned of it, which is nearly always that of its start.
static struct boundary find_boundary(struct store *store, uint32_t thread, int64_t time_ns, bool by_start)
{
    struct boundary boundary = {time_ns, by_start, NO_CHUNK};
    uint32_t guess = store_chunk_at(store, time_ns), chunk = nearest_chunk(store, thread, guess, true);
    if (chunk == NO_CHUNK)
        chunk = nearest_chunk(store, thread, guess, false);
    if (chunk == NO_CHUNK)
        return boundary;
    place_in_chunk(store, thread, chunk, &boundary);
    while (!boundary.before && boundary.first_start_ns >= time_ns &&
           (chunk = nearest_chunk(store, thread, boundary.chunk - 1, true)) != NO_CHUNK)
        place_in_chunk(store, thread, chunk, &boundary);
    while (!boundary.after && (chunk = nearest_chunk(store, thread, boundary.chunk + 1, false)) != NO_CHUNK)
        place_in_chunk(store, thread, chunk, &boundary);
    return boundary;
}

static void go_to_next_chunk(struct scan *scan)
{
    scan->part =
        nearest_chunk(scan->model->store, scan->key, scan->part + (scan->backward ? -1 : 1), scan->backward);
    scan->position = 0;
}

// `position` counts from the thread's first stay in the chunk or, going backward, from its last.
static void start_at(struct scan *scan, struct boundary boundary)
{
    scan->started = true;
    scan->part = boundary.chunk;
    scan->position = scan->backward ? boundary.after : boundary.before;
    if (boundary.chunk != NO_CHUNK && !(scan->backward ? boundary.before : boundary.after))
        go_to_next_chunk(scan);
}

static size_t copy_stays(struct scan *scan, struct stay *rows, size_t most)
{
    struct store *store = scan->model->store;
    for (; scan->part != NO_CHUNK; go_to_next_chunk(scan)) {
        struct stay ends[2];
        if (!scan->position && read_edges(store, scan->key, scan->part, ends)) {
            rows[0] = ends[scan->backward];
            return ++scan->position;
        }
        AUTO_PIN struct pin pin = chunk_pin(store, scan->part, PART_STAYS);
        struct row_span span = rows_of_thread(pin.part, scan->key);
        const struct stay *stays = (const struct stay *)pin.part->rows + span.first;
        size_t count = 0;
        for (; count < most && scan->position < span.count; scan->position++)
            rows[count++] = stays[scan->backward ? span.count - 1 - scan->position : scan->position];
        if (count && scan->position == span.count)
            go_to_next_chunk(scan);
        if (count)
            return count;
    }
    return 0;
}

static size_t refill_stays(struct scan *scan, void *rows)
{
    struct stay *stays = rows;
    if (!scan->started)
        start_at(scan,
                 find_boundary(scan->model->store, scan->key,
                               scan->backward ? scan->range.end_ns : scan->range.start_ns, scan->backward));
    size_t count = copy_stays(scan, stays, CURSOR_ROWS);
    while (count && (stays[count - 1].slice.start_ns >= scan->range.end_ns ||
                     stays[count - 1].slice.end_ns < scan->range.start_ns)) {
        scan->ended = true;
        count--;
    }
    return count;
}

struct stay_cursor thread_stays(const struct model *model, uint32_t thread, struct interval range)
{
    return CURSOR_OPENED(stay_cursor, refill_stays, model, range, thread);
}

struct stay_cursor thread_stays_backward(const struct model *model, uint32_t thread, struct interval range)
{
    return CURSOR_OPENED(stay_cursor, refill_stays, model, range, thread, .backward = true);
}

struct stay_cursor thread_stays_from_chunk(const struct model *model, uint32_t thread, size_t chunk)
{
    return CURSOR_OPENED(stay_cursor, refill_stays, model, ALL_TIME, thread,
                         nearest_chunk(model->store, thread, chunk, false), .started = true);
}

struct stay_cursor thread_stays_before_chunk(const struct model *model, uint32_t thread, size_t chunk)
{
    return CURSOR_OPENED(stay_cursor, refill_stays, model, ALL_TIME, thread,
                         nearest_chunk(model->store, thread, chunk - 1, true), .backward = true,
                         .started = true);
}

bool thread_stay_before(const struct model *model, uint32_t thread, int64_t time_ns, struct stay *stay)
{
    struct scan scan = {.model = model, .key = thread, .backward = true};
    start_at(&scan, find_boundary(model->store, thread, time_ns, false));
    return copy_stays(&scan, stay, 1);
}

bool thread_may_live_in(const struct model *model, uint32_t thread, struct interval range)
{
    const struct thread *life = &model->threads.items[thread];
    if (life->forked && life->born_ns >= range.end_ns)
        return false;
    return life->died_ns >= range.start_ns ||
           presence_from(model->store, thread, store_chunk_at(model->store, range.start_ns));
}
