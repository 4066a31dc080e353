// Takes the picked threads' time from the thread overview, and the rest of it from the cores' slices.
#include "analyzer/cores/picked_time.h"

#include "analyzer/model/store/store.h"
#include "base/parallel.h"

enum {
    MOST_SUMS = 8 << 20,
};

struct job {
    struct store *store;
    const struct selection *selection;
    const struct chart_columns *columns;
    const struct picked_time *picked;
    const uint32_t *places; // by occupant: among the picks, counted from 1
};

static void add_segment(const struct job *job, struct part *segment, struct interval range)
{
    AUTO_PIN struct pin pin = store_pin(job->store, segment);
    const struct packed_slice *slices = segment->rows, *end = slices + segment->count;
    size_t slot = job->picked->slot_of_core[segment->core];
    for (const struct packed_slice *slice =
             slices + first_at_least(slices + 1, segment->count, start_ns, range.start_ns);
         slice < end && slice->start_ns < range.end_ns; slice++) {
        uint32_t place = job->places[slice->occupant];
        if (!place)
            continue;
        int64_t from_ns = MAX(slice->start_ns, range.start_ns), to_ns = MIN(slice[1].start_ns, range.end_ns);
        each_column_part (part, &job->columns->grid, from_ns, to_ns)
            __atomic_fetch_add(picked_ns(job->picked, place - 1, part.column, slot), part.ns,
                               __ATOMIC_RELAXED);
    }
}

static void add_rest_of_core(void *context, size_t core)
{
    const struct job *job = context;
    const part_list *segments = store_segments(job->store, core);
    for (size_t i = 0; i < COUNT_OF(job->columns->rest); i++) {
        struct interval range = job->columns->rest[i];
        if (range.start_ns >= range.end_ns || !core_set_has(&job->selection->cores, core))
            continue;
        for (size_t position = segment_ending_from(segments, range.start_ns);
             position < segments->count && segments->items[position]->start_ns < range.end_ns; position++)
            add_segment(job, segments->items[position], range);
    }
}

bool picked_time_query(const struct selection *selection, const struct chart_columns *columns,
                       const struct core_set *shown, struct picked_time *picked)
{
    *picked = (struct picked_time){.columns = columns->grid.columns, .slots = 1};
    if (!columns->is_on_blocks)
        return false;
    const struct model *model = columns->overview->model;
    AUTO_FREE uint32_t *places = allocate(model->threads.count, sizeof *places);
    for (uint32_t thread = FIRST_THREAD; thread < model->threads.count; thread++) {
        if (selection->threads[thread]) {
            array_push(&picked->threads, thread);
            places[thread] = picked->threads.count;
        }
    }
    picked->slot_of_core = allocate(MAX_CORES, sizeof *picked->slot_of_core);
    core_set_each (core, shown)
        picked->slot_of_core[core] = picked->slots++;
    if (picked->threads.count > MOST_SUMS / picked->columns / picked->slots)
        return false;
    picked->ns = allocate(picked->threads.count * picked->columns, picked->slots * sizeof *picked->ns);
    overview_add_running(columns, picked->slot_of_core, picked->slots, picked->threads.items,
                         picked->threads.count, picked->ns);
    parallel_for(model->cores.count, add_rest_of_core,
                 &(struct job){model->store, selection, columns, picked, places});
    return true;
}

void picked_time_free(struct picked_time *picked)
{
    array_free(&picked->threads);
    free(STEAL(picked->slot_of_core));
    free(STEAL(picked->ns));
}
