// Reads a thread overview's tiles.
#include "analyzer/threads/overview/tiles.h"

#include "analyzer/model/store/store.h"
#include "base/file.h"

static bool read_or_fail(const struct thread_overview *overview, void *bytes, size_t size, uint64_t at)
{
    bool is_read = read_fully_at(overview->file, bytes, size, at);
    if (!is_read)
        __atomic_store_n(&overview->model->store->failed, true, __ATOMIC_RELAXED);
    return is_read;
}

struct tile tile_open(const struct thread_overview *overview, unsigned level, size_t number)
{
    struct tile_place place = overview->tiles->places[overview->first_tiles[level] + number];
    int64_t tile_ns = level_tile_ns(overview, level), start_ns = (int64_t)number * tile_ns;
    size_t size = sizeof(struct tile_head) + place.threads * sizeof(struct tile_thread);
    struct tile_head *head = allocate(1, size);
    bool is_read = read_or_fail(overview, head, size, place.at);
    return (struct tile){
        overview, {start_ns, start_ns + tile_ns}, head, is_read ? place.threads : 0, place.at + size};
}

void tile_close(struct tile *tile)
{
    free(STEAL(tile->head));
}

struct record tile_record(const struct tile *tile, uint32_t thread, struct buffer *room)
{
    size_t found = first_at_least(tile->head->threads, tile->threads, thread, thread);
    const struct tile_thread *listed = &tile->head->threads[found];
    if (found == tile->threads || listed->thread != thread)
        return (struct record){.time_ns = tile->during.start_ns};
    uint8_t *bytes = (uint8_t *)buffer_room(room, listed->size + ENTRY_ROOM);
    memset(bytes + listed->size, 0, ENTRY_ROOM);
    bool is_read = read_or_fail(tile->overview, bytes, listed->size, tile->records_at + listed->at);
    return (struct record){bytes, bytes + (is_read ? listed->size : 0), tile->during.start_ns};
}

struct key_slots *key_slots_new(size_t count)
{
    struct key_slots *slots = memset(reallocate(NULL, 1, sizeof *slots), 0xff, sizeof *slots);
    slots->count = count;
    return slots;
}

struct key_slots *runnable_slots(const struct selection *selection)
{
    struct key_slots *slots = key_slots_new(RUNNABLE_KINDS);
    core_set_each (core, &selection->cores)
        slots->of_key[KEY_ON_CORE + core] = RUNNABLE_RUNNING;
    slots->of_key[state_key(STATE_PREEMPTED, STATE_PREEMPTED)] = RUNNABLE_PREEMPTED;
    slots->of_key[state_key(STATE_WOKEN, STATE_WOKEN)] = RUNNABLE_WOKEN;
    slots->of_key[state_key(STATE_PREEMPTED, STATE_THROTTLED)] = RUNNABLE_PREEMPTED_THROTTLED;
    slots->of_key[state_key(STATE_WOKEN, STATE_THROTTLED)] = RUNNABLE_WOKEN_THROTTLED;
    return slots;
}

void record_add_to_columns(struct record record, struct interval range, const struct column_grid *grid,
                           const struct key_slots *slots, int64_t *ns)
{
    int64_t from_ns = MAX(record.time_ns, range.start_ns), unwanted_ns = 0;
    size_t column = grid_column_at(grid, from_ns), stride = slots->count;
    const int64_t *edge_ns = grid->edges_ns + column + 1;
    ns += column * stride;
    while (record.at != record.end && from_ns < range.end_ns) {
        size_t slot = slots->of_key[record_next(&record)];
        int64_t to_ns = CLAMP_TO(record.time_ns, from_ns, range.end_ns);
        for (; to_ns > *edge_ns; from_ns = *edge_ns++, ns += stride)
            *(slot == NO_SLOT ? &unwanted_ns : &ns[slot]) += *edge_ns - from_ns;
        *(slot == NO_SLOT ? &unwanted_ns : &ns[slot]) += to_ns - from_ns;
        from_ns = to_ns;
    }
}
