// Each thread's slices in time order.
#include "analyzer/model/thread_index.h"

struct thread_index {
    pthread_mutex_t lock;
    struct place *places;
    size_t *starts, *counts; // by thread
    uint32_t *rows[ROW_KEYS], *row_starts[ROW_KEYS];
};

struct thread_index *thread_index_new(void)
{
    struct thread_index *index = allocate(1, sizeof *index);
    pthread_mutex_init(&index->lock, NULL);
    return index;
}

void thread_index_free(struct thread_index *index)
{
    if (!index)
        return;
    free(index->places);
    free(index->starts);
    free(index->counts);
    for (int key = 0; key < ROW_KEYS; key++) {
        free(index->rows[key]);
        free(index->row_starts[key]);
    }
    free(index);
}

static void fill(struct thread_index *index, const struct model *model)
{
    size_t threads = model->threads.count;
    index->places = allocate(model->slice_order.count, sizeof *index->places);
    index->starts = allocate(threads + 1, sizeof *index->starts);
    index->counts = allocate(threads, sizeof *index->counts);
    array_each (core, &model->cores)
        array_each (slice, &core->slices)
            index->starts[slice->occupant + 1] += slice->occupant >= FIRST_THREAD;
    for (size_t thread = 0; thread < threads; thread++)
        index->starts[thread + 1] += index->starts[thread];

    AUTO_FREE uint32_t *next_of_core = allocate(model->cores.count, sizeof *next_of_core);
    AUTO_FREE int64_t *last_end_ns = allocate(threads, sizeof *last_end_ns);
    uint32_t next_wake = 0;
    array_each (core, &model->slice_order) {
        const struct slice *slices = model->cores.items[*core].slices.items,
                           *slice = &slices[next_of_core[*core]];
        while (slice->occupant < FIRST_THREAD)
            slice++;
        next_of_core[*core] = slice - slices + 1;
        struct place place = {slice - slices, slice->flags & SLICE_WOKEN ? next_wake++ : NO_WAKE, *core};
        // Where two cores' clocks differ, a switch-out can be stamped within the thread's next slice.
        if (slice->start_ns < last_end_ns[slice->occupant])
            continue;
        last_end_ns[slice->occupant] = slice_end_ns(slice);
        index->places[index->starts[slice->occupant] + index->counts[slice->occupant]++] = place;
    }
}

struct places thread_places(const struct model *model, uint32_t thread)
{
    struct thread_index *index = model->thread_index;
    pthread_mutex_lock(&index->lock);
    if (!index->places)
        fill(index, model);
    pthread_mutex_unlock(&index->lock);
    return (struct places){index->places + index->starts[thread], index->counts[thread]};
}

size_t places_find(const struct model *model, struct places places, int64_t time_ns)
{
    size_t low = 0, high = places.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (slice_end_ns(place_slice(model, &places.items[middle])) < time_ns)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static uint32_t row_thread(const struct model *model, enum row_key key, size_t row)
{
    if (key == BY_MIGRANT)
        return model->migrations.items[row].thread;
    return key == BY_WAKEE ? model->wakes.items[row].wakee : model->wakes.items[row].waker;
}

static void list_rows(struct thread_index *index, const struct model *model, enum row_key key)
{
    size_t count = key == BY_MIGRANT ? model->migrations.count : model->wakes.count;
    uint32_t *starts = index->row_starts[key] = allocate(model->threads.count + 2, sizeof *starts);
    index->rows[key] = allocate(count + 1, sizeof *index->rows[key]);
    for (size_t row = 0; row < count; row++)
        if (row_thread(model, key, row) != NO_THREAD)
            starts[row_thread(model, key, row) + 2]++;
    for (size_t thread = 0; thread < model->threads.count; thread++)
        starts[thread + 2] += starts[thread + 1];
    for (size_t row = 0; row < count; row++)
        if (row_thread(model, key, row) != NO_THREAD)
            index->rows[key][starts[row_thread(model, key, row) + 1]++] = row;
}

struct row_list thread_rows(const struct model *model, enum row_key key, uint32_t thread)
{
    struct thread_index *index = model->thread_index;
    pthread_mutex_lock(&index->lock);
    if (!index->rows[key])
        list_rows(index, model, key);
    pthread_mutex_unlock(&index->lock);
    const uint32_t *start = &index->row_starts[key][thread];
    return (struct row_list){index->rows[key] + start[0], start[1] - start[0]};
}
