// Hands the builder's rows to the store, a chunk at a time.
//
// Whenever a chunk's worth of rows has been added, the builder notes a cut, and seals the rows up to the cut
// before that one. Nearly all of those are final by then. The few that change later become corrections.
#include "analyzer/model/builder/builder.h"

enum {
    CHANGING_SLICES = 2, // a core's last ones: a gap may yet move the start of the last
    CHUNK_ROWS_A_CORE = 1024,
};

// With room for one more.
static void *copy_rows(const void *rows, size_t count, size_t row_size)
{
    void *copy = reallocate(NULL, count + 1, row_size);
    return count ? memcpy(copy, rows, count * row_size) : copy;
}

#define drop_first(array, dropped)                                                                        \
    do {                                                                                                  \
        (array)->count -= (dropped);                                                                      \
        if ((array)->count)                                                                               \
            memmove((array)->items, (array)->items + (dropped), (array)->count * sizeof *(array)->items); \
    } while (0)

#define seal_rows(sealing, part, array, cut)                                   \
    do {                                                                       \
        (part)->rows = copy_rows((array)->items, cut, sizeof *(array)->items); \
        (part)->count = (cut);                                                 \
        array_push(&(sealing)->parts, part);                                   \
        drop_first(array, cut);                                                \
        (cut) = (array)->count;                                                \
    } while (0)

static void seal_core(struct builder *builder, unsigned core, struct sealing *sealing, size_t kept)
{
    struct store *store = builder->model->store;
    struct core_state *state = &builder->core_states.items[core];
    const struct packed_slice *slices = state->slices.items;
    if (state->cut > state->sealed) {
        const struct packed_slice *first = &slices[state->sealed];
        struct part *segment = store_add_core_part(
            store, (struct part){PART_SEGMENT, 0, core, store->chunks.count - 1, state->cut - state->sealed,
                                 .start_ns = first->start_ns, first->occupant});
        segment->rows = copy_rows(first, segment->count, sizeof *first);
        array_push(&sealing->parts, segment);
    }
    size_t dropped = MIN(state->cut, state->slices.count - MIN(kept, state->slices.count));
    for (size_t i = 0; i < MIN(dropped, state->sealed); i++)
        array_push(&store->corrections, {state->dropped + i, slices[i], core});
    drop_first(&state->slices, dropped);
    state->dropped += dropped;
    state->sealed = state->cut - dropped;
    state->cut = state->slices.count;
}

static void put_parts(struct task *task)
{
    struct sealing *sealing = (struct sealing *)task;
    array_each (part, &sealing->parts)
        store_put(sealing->store, *part);
}

static void await_sealing(struct builder *builder, struct sealing *sealing)
{
    if (sealing->parts.count)
        pool_await(builder->pool, &sealing->task);
    sealing->parts.count = 0;
}

// Seals the rows before the cut, and moves the cut to the present. Each core keeps its last `kept` slices.
static void seal_to_cut(struct builder *builder, size_t kept)
{
    struct store *store = builder->model->store;
    struct sealing *sealing = &builder->sealings[store->chunks.count % COUNT_OF(builder->sealings)];
    builder->pool =
        builder->pool
            ?: pool_start(store->is_large ? MIN(parallel_jobs(), 1 + COUNT_OF(builder->sealings)) : 1);
    await_sealing(builder, sealing);
    struct part *parts = store_add_chunk(store, builder->unsealed_from_ns)->parts;
    builder->dropped_wakes += builder->cut.wakes;
    seal_rows(sealing, &parts[PART_ORDER], &builder->order, builder->cut.order);
    seal_rows(sealing, &parts[PART_WAKES], &builder->wakes, builder->cut.wakes);
    seal_rows(sealing, &parts[PART_CARRIED_WAKES], &builder->carried_wakes, builder->cut.carried_wakes);
    seal_rows(sealing, &parts[PART_MIGRATIONS], &builder->migrations, builder->cut.migrations);
    for (unsigned core = 0; core < builder->core_states.count; core++)
        seal_core(builder, core, sealing, kept);
    builder->unsealed_from_ns = builder->cut.time_ns;
    builder->cut.time_ns = builder->now_ns;
    sealing->store = store;
    sealing->task.run = put_parts;
    pool_submit(builder->pool, &sealing->task);
}

static void note_first_cut(struct builder *builder)
{
    builder->cut = (struct cut_point){true,
                                      builder->now_ns,
                                      builder->order.count,
                                      builder->wakes.count,
                                      builder->carried_wakes.count,
                                      builder->migrations.count};
    array_each (state, &builder->core_states)
        state->cut = state->slices.count;
}

void chunks_cut(struct builder *builder)
{
    struct store *store = builder->model->store;
    if (store->asked_chunk_rows ==
        CHUNK_ROWS) // with many cores, each one's segment would be too small to pack well
        store->chunk_rows =
            CLAMP_TO(CHUNK_ROWS_A_CORE * builder->core_states.count, CHUNK_ROWS, MOST_CHUNK_ROWS);
    builder->events_to_cut = store->chunk_rows;
    if (!builder->cut.exists) {
        note_first_cut(builder);
        return;
    }
    if (!store->is_large)
        store->is_large = true;
    seal_to_cut(builder, CHANGING_SLICES);
}

void chunks_stop(struct builder *builder)
{
    for (size_t i = 0; i < COUNT_OF(builder->sealings); i++) {
        await_sealing(builder, &builder->sealings[i]);
        array_free(&builder->sealings[i].parts);
    }
    pool_stop(&builder->pool);
}

void chunks_finish(struct builder *builder)
{
    if (builder->cut.exists)
        seal_to_cut(builder, 0);
    else
        note_first_cut(builder);
    seal_to_cut(builder, 0);
    chunks_stop(builder);
    struct store *store = builder->model->store;
    array_extend(&store->cores, builder->core_states.count - store->cores.count);
    store_close(store);
}

void chunks_set_sealed_next_core(struct builder *builder, const struct life *life, unsigned next_core)
{
    uint64_t dropped = builder->core_states.items[life->left_core].dropped;
    array_push(
        &builder->model->store->corrections,
        {dropped - (uint32_t)(dropped - life->left_slice), {.next_core = next_core}, life->left_core, true});
}
