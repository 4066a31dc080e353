// Groups a chunk's rows by thread, by counting sort.
#include "analyzer/model/store/by_thread.h"

// Turns each thread's count into the place of its first row, and gives the part room for them all.
static void lay_out_groups(struct part *part, uint32_t *counts, size_t threads)
{
    ARRAY(struct row_group) groups = {0};
    uint32_t total = 0;
    for (size_t thread = 0; thread < threads; thread++) {
        uint32_t count = counts[thread];
        if (count)
            array_push(&groups, {thread, total});
        counts[thread] = total;
        total += count;
    }
    array_push(&groups, {threads, total});
    part->groups = groups.items;
    part->group_count = groups.count - 1;
    part->count = total;
    part->rows = array_grow(NULL, &(size_t){0}, 0, total, part_row_sizes[part->kind]); // in huge pages
}

ALWAYS_INLINE void group_rows(struct store *store, struct part *part, enum part_kind source_kind,
                              size_t row_size, size_t key_offset)
{
    AUTO_PIN struct pin source = store_pin(store, chunk_part(store, part->chunk, source_kind));
    const char *first = source.part->rows, *beyond = first + source.part->count * row_size;
    AUTO_FREE uint32_t *places = allocate(store->model->threads.count, sizeof *places);
    for (const char *row = first; row < beyond; row += row_size) {
        uint32_t thread = *(const uint32_t *)(row + key_offset);
        if (thread != NO_THREAD)
            places[thread]++;
    }
    lay_out_groups(part, places, store->model->threads.count);
    for (const char *row = first; row < beyond; row += row_size) {
        uint32_t thread = *(const uint32_t *)(row + key_offset);
        if (thread != NO_THREAD)
            memcpy((char *)part->rows + places[thread]++ * row_size, row, row_size);
    }
}

static void group_wakes(struct store *store, struct part *part)
{
    group_rows(store, part, PART_WAKES, sizeof(struct wake),
               part->kind == PART_WAKES_OF ? offsetof(struct wake, wakee) : offsetof(struct wake, waker));
}

static void group_migrations(struct store *store, struct part *part)
{
    group_rows(store, part, PART_MIGRATIONS, sizeof(struct migration), offsetof(struct migration, thread));
}

struct core_rest *segments_pin(struct store *store, size_t chunk)
{
    struct core_rest *cores = allocate(store->cores.count, sizeof *cores);
    for (unsigned core = 0; core < store->cores.count; core++) {
        const part_list *segments = store_segments(store, core);
        size_t position = segment_from_chunk(segments, chunk);
        if (position == segments->count || segments->items[position]->chunk != chunk)
            continue;
        struct pin pin = store_pin(store, segments->items[position]);
        const struct packed_slice *slices = pin.part->rows;
        cores[core] = (struct core_rest){pin, slices, slices, slices + pin.part->count, slices};
    }
    return cores;
}

void segments_release(const struct store *store, struct core_rest *cores)
{
    for (unsigned core = 0; core < store->cores.count; core++)
        pin_release(&cores[core].pin);
    free(cores);
}

// A thread's stays with SLICE_WOKEN take its linked wake-ups one by one. `places` is where each goes on.
static void link_wakes(struct store *store, struct part *part, enum part_kind kind, uint32_t *places,
                       const uint32_t *ends, const bool *wanted)
{
    AUTO_PIN struct pin source = store_pin(store, chunk_part(store, part->chunk, kind));
    const struct wake *wakes = source.part->rows;
    struct stay *stays = part->rows;
    for (const struct wake *wake = wakes; wake < wakes + source.part->count; wake++) {
        if (!wake->is_linked || (wanted && !wanted[wake->wakee]))
            continue;
        uint32_t place = places[wake->wakee], end = ends[wake->wakee];
        while (place < end && !(stays[place].slice.flags & SLICE_WOKEN))
            place++;
        if (place < end && wake_counts(store->model, wake)) {
            stays[place].wake = *wake;
            stays[place].wake.is_linked = false;
        }
        places[wake->wakee] = MIN(place + 1, end);
    }
}

// Of the wanted threads; with NULL, of all.
static void gather_stays(struct store *store, struct part *part, const bool *wanted)
{
    size_t threads = store->model->threads.count;
    struct core_rest *cores = segments_pin(store, part->chunk);
    AUTO_FREE uint32_t *starts = allocate(threads, sizeof *starts), *ends = allocate(threads, sizeof *ends);
    for (unsigned core = 0; core < store->cores.count; core++)
        for (const struct packed_slice *slice = cores[core].at; slice < cores[core].end; slice++)
            starts[slice->occupant] += slice_is_stay(slice);
    for (size_t thread = 0; wanted && thread < threads; thread++)
        starts[thread] *= wanted[thread];
    lay_out_groups(part, starts, threads);
    memcpy(ends, starts, threads * sizeof *ends);

    AUTO_PIN struct pin order = store_pin(store, chunk_part(store, part->chunk, PART_ORDER));
    const uint16_t *order_cores = order.part->rows;
    struct stay *stays = part->rows;
    size_t gathered = 0;
    for (size_t i = 0; i < order.part->count; i++) {
        const struct packed_slice *slice = core_take_stay(&cores[order_cores[i]]);
        if (!slice)
            break;
        if (!wanted || wanted[slice->occupant]) {
            stays[ends[slice->occupant]++] = (struct stay){slice_unpack(slice, order_cores[i])};
            gathered++;
        }
    }
    segments_release(store, cores);
    if (gathered < part->count) { // the index disagrees with itself
        part->count = part->group_count = 0;
        __atomic_store_n(&store->failed, true, __ATOMIC_RELAXED);
        return;
    }
    link_wakes(store, part, PART_CARRIED_WAKES, starts, ends, wanted);
    link_wakes(store, part, PART_WAKES, starts, ends, wanted);
}

static void group_stays(struct store *store, struct part *part)
{
    gather_stays(store, part, NULL);
}

struct pin chunk_pin(struct store *store, size_t chunk, enum part_kind kind)
{
    static void (*const derivations[CHUNK_PARTS])(struct store *, struct part *) = {
        [PART_STAYS] = group_stays,
        [PART_WAKES_OF] = group_wakes,
        [PART_WAKES_BY] = group_wakes,
        [PART_MIGRATIONS_OF] = group_migrations,
    };
    struct part *part = chunk_part(store, chunk, kind);
    return derivations[kind] ? store_pin_derived(store, part, derivations[kind]) : store_pin(store, part);
}

struct row_span rows_of_thread(const struct part *part, uint32_t thread)
{
    size_t found = first_at_least(part->groups, part->group_count, key, thread);
    if (found == part->group_count || part->groups[found].key != thread)
        return (struct row_span){0};
    return (struct row_span){part->groups[found].first,
                             part->groups[found + 1].first - part->groups[found].first};
}

static bool has_stays(const struct chunk_sum *sum)
{
    return sum->occupant >= FIRST_THREAD && sum->slices;
}

static void add_where_present(struct store *store, size_t chunk, uint8_t *by_thread, uint8_t amount)
{
    if (chunk >= store->chunks.count)
        return;
    AUTO_PIN struct pin pin = chunk_pin(store, chunk, PART_SUMS);
    const struct chunk_sum *sums = pin.part->rows;
    for (size_t i = 0; i < pin.part->count; i++)
        by_thread[sums[i].occupant] += has_stays(&sums[i]) ? amount : 0;
}

void store_put_edges(struct store *store, size_t chunk)
{
    enum {
        HERE = 4,
        BESIDE = 1
    };
    size_t threads = store->model->threads.count;
    AUTO_FREE uint8_t *present = allocate(threads, sizeof *present);
    add_where_present(store, chunk, present, HERE);
    add_where_present(store, chunk - 1, present, BESIDE);
    add_where_present(store, chunk + 1, present, BESIDE);
    AUTO_FREE bool *wanted = allocate(threads, sizeof *wanted);
    // No search comes from beyond the trace's ends.
    unsigned neighbours = (chunk > 0) + (chunk + 1 < store->chunks.count);
    for (size_t thread = 0; thread < threads; thread++)
        wanted[thread] = present[thread] >= HERE && present[thread] < HERE + neighbours * BESIDE;
    struct part all = {PART_STAYS, .chunk = chunk}, *edges = chunk_part(store, chunk, PART_EDGES);
    if (memchr(wanted, true, threads))
        gather_stays(store, &all, wanted);
    edges->count = 2 * all.group_count;
    struct stay *ends = edges->rows = allocate(edges->count, sizeof *ends);
    for (size_t i = 0; i < all.group_count; i++) {
        ends[2 * i] = ((struct stay *)all.rows)[all.groups[i].first];
        ends[2 * i + 1] = ((struct stay *)all.rows)[all.groups[i + 1].first - 1];
    }
    free(all.rows);
    free(all.groups);
    store_put(store, edges);
}

static int compare_presences(const void *left, const void *right)
{
    const struct presence *a = left, *b = right;
    return COMPARE(a->thread, b->thread) ?: COMPARE(a->first_chunk, b->first_chunk);
}

void store_list_presences(struct store *store)
{
    AUTO_FREE size_t *latest = allocate(store->model->threads.count, sizeof *latest); // counted from 1
    for (size_t chunk = 0; chunk < store->chunks.count; chunk++) {
        AUTO_PIN struct pin pin = chunk_pin(store, chunk, PART_SUMS);
        const struct chunk_sum *sums = pin.part->rows;
        for (const struct chunk_sum *sum = sums; sum < sums + pin.part->count; sum++) {
            if (!has_stays(sum))
                continue;
            struct presence *last =
                latest[sum->occupant] ? &store->presences.items[latest[sum->occupant] - 1] : NULL;
            if (last && last->last_chunk + 1 == chunk) {
                last->last_chunk = chunk;
            } else {
                array_push(&store->presences, {sum->occupant, chunk, chunk});
                latest[sum->occupant] = store->presences.count;
            }
        }
    }
    array_sort(&store->presences, compare_presences);
}

// The first that is the thread's and ends in this chunk or later, or that is a later thread's.
static size_t find_presence(const struct store *store, uint32_t thread, size_t chunk)
{
    size_t low = 0, high = store->presences.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        const struct presence *presence = &store->presences.items[middle];
        if (presence->thread < thread || (presence->thread == thread && presence->last_chunk < chunk))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static const struct presence *presence_if_of(const struct store *store, size_t index, uint32_t thread)
{
    return index < store->presences.count && store->presences.items[index].thread == thread
               ? &store->presences.items[index]
               : NULL;
}

const struct presence *presence_from(const struct store *store, uint32_t thread, size_t chunk)
{
    return presence_if_of(store, find_presence(store, thread, chunk), thread);
}

const struct presence *presence_until(const struct store *store, uint32_t thread, size_t chunk)
{
    size_t index = find_presence(store, thread, chunk);
    const struct presence *from = presence_if_of(store, index, thread);
    return from && from->first_chunk <= chunk ? from : presence_if_of(store, index - 1, thread);
}
