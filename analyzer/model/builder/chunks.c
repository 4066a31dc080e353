// Hands the builder's rows to the store, a chunk at a time.
//
// Whenever a chunk's worth of events has been taken, the builder's arrays become a new chunk's parts. That
// chunk stays unsealed until the next cut, and by then nearly all of its slices are final. The few that
// change later become corrections.
#include "analyzer/model/builder/builder.h"

enum {
    CHANGING_SLICES =
        2, // a core's last ones, of which the builder keeps a copy: a gap may yet move their starts
    CHUNK_ROWS_A_CORE = 1024,
    SPARE_ROOM_SHARE = 16, // a chunk seldom has more rows than the last one and this part of them
};

// Gives an array's items to a part, and the array new room, which the sealing thread will fault in.
#define hand_over(builder, sealing, array, part)                                                    \
    do {                                                                                            \
        size_t row_size_ = sizeof *(array)->items;                                                  \
        (part)->count = (array)->count;                                                             \
        (part)->rows = reallocate((array)->items, (array)->count + 1, row_size_);                   \
        array_push(&(builder)->unsealed, part);                                                     \
        (array)->capacity = (array)->count + (array)->count / SPARE_ROOM_SHARE + CHANGING_SLICES;   \
        (array)->items = reallocate(NULL, (array)->capacity, row_size_);                            \
        if (sealing)                                                                                \
            array_push(&(sealing)->rooms, {(uintptr_t)(array)->items, (array)->count * row_size_}); \
        (array)->count = 0;                                                                         \
    } while (0)

// NULL where the slice has been sealed.
static struct packed_slice *unsealed_slice(const struct core_state *state, uint64_t index)
{
    const struct part *segment = state->unsealed;
    return segment && index >= segment->first_slice
               ? (struct packed_slice *)segment->rows + (index - segment->first_slice)
               : NULL;
}

static size_t final_slices(const struct core_state *state, size_t kept)
{
    return state->slices.count - MIN(kept, state->slices.count);
}

// The copies that the builder kept at the last cut, and keeps no longer, replace their originals.
static void return_copies(struct builder *builder, unsigned core, size_t kept)
{
    struct core_state *state = &builder->core_states.items[core];
    for (size_t i = 0; i < MIN(state->copies, final_slices(state, kept)); i++) {
        struct packed_slice *original = unsealed_slice(state, state->dropped + i);
        if (original)
            *original = state->slices.items[i];
        else
            array_push(&builder->model->store->corrections,
                       {state->dropped + i, state->slices.items[i], core});
    }
    state->unsealed = NULL;
}

static void cut_core(struct builder *builder, unsigned core, struct sealing *sealing, size_t kept)
{
    struct store *store = builder->model->store;
    struct core_state *state = &builder->core_states.items[core];
    struct packed_slice copies[CHANGING_SLICES];
    size_t dropped = final_slices(state, kept), copy_count = state->slices.count - dropped;
    memcpy(copies, state->slices.items + dropped, copy_count * sizeof *copies);
    state->slices.count -= state->copies;
    if (state->slices.count) {
        memmove(state->slices.items, state->slices.items + state->copies,
                state->slices.count * sizeof *copies);
        state->unsealed = store_add_core_part(
            store, (struct part){PART_SEGMENT, 0, core, store->chunks.count - 1, state->slices.count});
        hand_over(builder, sealing, &state->slices, state->unsealed);
    }
    array_append(&state->slices, copies, copy_count);
    state->dropped += dropped;
    state->copies = copy_count;
}

static void cut_chunk(struct builder *builder, struct sealing *sealing, size_t kept)
{
    struct part *parts = store_add_chunk(builder->model->store, builder->cut_ns)->parts;
    builder->cut_ns = builder->now_ns;
    builder->dropped_wakes += builder->wakes.count;
    hand_over(builder, sealing, &builder->order, &parts[PART_ORDER]);
    hand_over(builder, sealing, &builder->wakes, &parts[PART_WAKES]);
    hand_over(builder, sealing, &builder->carried_wakes, &parts[PART_CARRIED_WAKES]);
    hand_over(builder, sealing, &builder->migrations, &parts[PART_MIGRATIONS]);
    hand_over(builder, sealing, &builder->samples, &parts[PART_SAMPLES]);
    hand_over(builder, sealing, &builder->wait_stacks, &parts[PART_WAIT_STACKS]);
    hand_over(builder, sealing, &builder->wake_stacks, &parts[PART_WAKE_STACKS]);
    for (unsigned core = 0; core < builder->core_states.count; core++)
        cut_core(builder, core, sealing, kept);
}

static void seal(struct task *task)
{
    struct sealing *sealing = (struct sealing *)task;
    array_each (room, &sealing->rooms)
        memory_fault_in(room->address, room->size);
    array_each (part, &sealing->parts)
        store_put(sealing->store, *part);
}

static void await_sealing(struct builder *builder, struct sealing *sealing)
{
    if (sealing->task.run)
        pool_await(builder->pool, &sealing->task);
    sealing->task.run = NULL;
    sealing->parts.count = sealing->rooms.count = 0;
}

// Gives the unsealed chunk's parts to a sealing, which is yet to be submitted.
static struct sealing *prepare_sealing(struct builder *builder, size_t kept)
{
    struct store *store = builder->model->store;
    struct sealing *sealing = &builder->sealings[store->chunks.count % MIN(parallel_jobs(), MOST_SEALINGS)];
    await_sealing(builder, sealing);
    for (unsigned core = 0; core < builder->core_states.count; core++)
        return_copies(builder, core, kept);
    array_each (part, &builder->unsealed) {
        if ((*part)->kind == PART_SEGMENT) {
            const struct packed_slice *first = (*part)->rows;
            (*part)->start_ns = first->start_ns;
            (*part)->first_occupant = first->occupant;
        }
        array_push(&sealing->parts, *part);
    }
    builder->unsealed.count = 0;
    sealing->store = store;
    return sealing;
}

static void submit_sealing(struct builder *builder, struct sealing *sealing)
{
    builder->pool =
        builder->pool ?: pool_start(sealing->store->is_large ? MIN(parallel_jobs(), 1 + MOST_SEALINGS) : 1);
    sealing->task.run = seal;
    pool_submit(builder->pool, &sealing->task);
}

void chunks_cut(struct builder *builder)
{
    struct store *store = builder->model->store;
    if (store->asked_chunk_rows ==
        CHUNK_ROWS) // with many cores, each one's segment would be too small to pack well
        store->chunk_rows =
            CLAMP_TO(CHUNK_ROWS_A_CORE * builder->core_states.count, CHUNK_ROWS, MOST_CHUNK_ROWS);
    builder->events_to_cut += (int64_t)store->chunk_rows;
    if (!store->chunks.count) {
        cut_chunk(builder, NULL, CHANGING_SLICES);
        return;
    }
    if (!store->is_large) // other threads read it
        store->is_large = true;
    struct sealing *sealing = prepare_sealing(builder, CHANGING_SLICES);
    cut_chunk(builder, sealing, CHANGING_SLICES);
    submit_sealing(builder, sealing);
}

void chunks_stop(struct builder *builder)
{
    for (size_t i = 0; i < MOST_SEALINGS; i++) {
        await_sealing(builder, &builder->sealings[i]);
        array_free(&builder->sealings[i].parts);
        array_free(&builder->sealings[i].rooms);
    }
    array_free(&builder->unsealed);
    pool_stop(&builder->pool);
}

void chunks_finish(struct builder *builder)
{
    submit_sealing(builder, prepare_sealing(builder, 0));
    cut_chunk(builder, NULL, 0);
    submit_sealing(builder, prepare_sealing(builder, 0));
    chunks_stop(builder);
    struct store *store = builder->model->store;
    array_extend(&store->cores, builder->core_states.count - store->cores.count);
    store_close(store);
}

void chunks_set_next_core(struct builder *builder, const struct life *life, unsigned next_core)
{
    const struct core_state *state = &builder->core_states.items[life->left_core];
    uint64_t index = state->dropped - (uint32_t)(state->dropped - life->left_slice);
    struct packed_slice *slice = unsealed_slice(state, index);
    if (slice)
        slice->next_core = next_core;
    else
        array_push(&builder->model->store->corrections,
                   {index, {.next_core = next_core}, life->left_core, true});
}
