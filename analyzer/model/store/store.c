// The list of a model's parts.
#include "analyzer/model/store/store.h"

#include "analyzer/model/cursors.h"
#include "analyzer/model/shares.h"

enum {
    USUAL_BUDGET_MIB = 208
};

const size_t part_row_sizes[PART_KINDS] = {
    [PART_ORDER] = sizeof(uint16_t),
    [PART_WAKES] = sizeof(struct wake),
    [PART_CARRIED_WAKES] = sizeof(struct wake),
    [PART_MIGRATIONS] = sizeof(struct migration),
    [PART_SAMPLES] = sizeof(struct sample),
    [PART_WAIT_STACKS] = sizeof(struct wait_stack),
    [PART_WAKE_STACKS] = sizeof(struct wake_stack),
    [PART_MARKS] = sizeof(struct mark),
    [PART_SUMS] = sizeof(struct chunk_sum),
    [PART_EDGES] = sizeof(struct stay),
    [PART_STAYS] = sizeof(struct stay),
    [PART_WAKES_OF] = sizeof(struct wake),
    [PART_WAKES_BY] = sizeof(struct wake),
    [PART_MIGRATIONS_OF] = sizeof(struct migration),
    [PART_SEGMENT] = sizeof(struct packed_slice),
    [PART_OVERVIEW] = sizeof(struct share),
};

static double setting(const char *name, double usual, double most)
{
    double asked = strtod(getenv(name) ?: "", NULL);
    return asked > 0 ? MIN(asked, most) : usual;
}

size_t usual_chunk_rows(void)
{
    return MAX((size_t)setting("CCVIZ_CHUNK_ROWS", CHUNK_ROWS, MOST_CHUNK_ROWS), 1);
}

struct store *store_new(const struct model *model)
{
    struct store *store = allocate(1, sizeof *store);
    store->model = model;
    store->asked_chunk_rows = usual_chunk_rows();
    store->budget_bytes = setting("CCVIZ_MEMORY", USUAL_BUDGET_MIB, SIZE_MAX >> 21) * (1 << 20);
    pthread_mutex_init(&store->lock, NULL);
    pthread_cond_init(&store->arrived, NULL);
    return store;
}

static void free_list(part_list *list)
{
    array_each (part, list) {
        free((*part)->rows);
        free((*part)->groups);
        free(*part);
    }
    array_free(list);
}

void store_free(struct store *store)
{
    if (!store)
        return;
    if (store->backing)
        store->backing->free(store->backing);
    array_each (chunk, &store->chunks) {
        for (size_t kind = 0; kind < CHUNK_PARTS; kind++) {
            free((*chunk)->parts[kind].rows);
            free((*chunk)->parts[kind].groups);
        }
        free(*chunk);
    }
    array_each (core, &store->cores) {
        free_list(&core->segments);
        for (size_t level = 0; level < OVERVIEW_LEVELS; level++)
            free_list(&core->overview[level]);
    }
    array_free(&store->chunks);
    array_free(&store->cores);
    array_free(&store->corrections);
    array_free(&store->presences);
    array_free(&store->late_ends);
    free(store);
}

struct chunk *store_add_chunk(struct store *store, int64_t start_ns)
{
    struct chunk *chunk = allocate(1, sizeof *chunk);
    chunk->start_ns = start_ns;
    for (size_t kind = 0; kind < CHUNK_PARTS; kind++)
        chunk->parts[kind] = (struct part){kind, .chunk = store->chunks.count};
    array_push(&store->chunks, chunk);
    return chunk;
}

part_list *store_list_of(const struct store *store, const struct part *part)
{
    struct core_parts *core = &store->cores.items[part->core];
    return part->kind == PART_SEGMENT ? &core->segments : &core->overview[part->level];
}

struct part *store_add_core_part(struct store *store, struct part part)
{
    if (part.core >= store->cores.count)
        array_extend(&store->cores, part.core + 1 - store->cores.count);
    part_list *list = store_list_of(store, &part);
    part.position = list->count;
    part.first_slice = segments_slice_count(list);
    struct part *added = allocate(1, sizeof *added);
    *added = part;
    array_push(list, added);
    return added;
}

int64_t chunk_end_ns(const struct store *store, size_t chunk)
{
    return chunk + 1 < store->chunks.count ? store->chunks.items[chunk + 1]->start_ns : store->model->end_ns;
}

// As first_at_least, over an array of pointers.
#define first_pointed_at_least(list, field, key)      \
    ({                                                \
        size_t low = 0, high = (list)->count;         \
        while (low < high) {                          \
            size_t middle = low + (high - low) / 2;   \
            if ((list)->items[middle]->field < (key)) \
                low = middle + 1;                     \
            else                                      \
                high = middle;                        \
        }                                             \
        low;                                          \
    })

size_t store_chunk_at(const struct store *store, int64_t time_ns)
{
    size_t started = first_pointed_at_least(&store->chunks, start_ns, time_ns);
    return started ? started - 1 : 0;
}

const part_list *store_segments(const struct store *store, unsigned core)
{
    static const part_list none;
    return core < store->cores.count && core_set_has(&store->model->rows, core)
               ? &store->cores.items[core].segments
               : &none;
}

int64_t segment_end_ns(const struct store *store, const struct part *segment)
{
    const part_list *segments = store_list_of(store, segment);
    return segment->position + 1 < segments->count ? segments->items[segment->position + 1]->start_ns
                                                   : store->model->end_ns;
}

size_t segment_ending_from(const part_list *segments, int64_t time_ns)
{
    size_t started = first_pointed_at_least(segments, start_ns, time_ns);
    return started ? started - 1 : 0;
}

size_t segment_from_chunk(const part_list *segments, size_t chunk)
{
    return first_pointed_at_least(segments, chunk, chunk);
}

size_t segment_of_slice(const part_list *segments, uint64_t index)
{
    return first_pointed_at_least(segments, first_slice, index + 1) - 1;
}

uint64_t segments_slice_count(const part_list *segments)
{
    return segments->count ? (*array_last(segments))->first_slice + (*array_last(segments))->count : 0;
}
