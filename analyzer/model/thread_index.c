// Each thread's slices in time order.
#include "analyzer/model/thread_index.h"

struct thread_index {
    pthread_mutex_t lock;
    struct stay *stays;
    size_t *starts, *counts; // by thread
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
    free(index->stays);
    free(index->starts);
    free(index->counts);
    free(index);
}

static void fill(struct thread_index *index, const struct model *model)
{
    size_t threads = model->threads.count;
    index->stays = allocate(model->slice_order.count, sizeof *index->stays);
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
        struct stay stay = {slice - slices, slice->flags & SLICE_WOKEN ? next_wake++ : NO_WAKE, *core};
        // Where two cores' clocks differ, a switch-out can be stamped within the thread's next slice.
        if (slice->start_ns < last_end_ns[slice->occupant])
            continue;
        last_end_ns[slice->occupant] = slice_end_ns(slice);
        index->stays[index->starts[slice->occupant] + index->counts[slice->occupant]++] = stay;
    }
}

struct stays thread_stays(const struct model *model, uint32_t thread)
{
    struct thread_index *index = model->thread_index;
    pthread_mutex_lock(&index->lock);
    if (!index->stays)
        fill(index, model);
    pthread_mutex_unlock(&index->lock);
    return (struct stays){index->stays + index->starts[thread], index->counts[thread]};
}

size_t stays_find(const struct model *model, struct stays stays, int64_t time_ns)
{
    size_t low = 0, high = stays.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (slice_end_ns(stay_slice(model, &stays.items[middle])) < time_ns)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}
