// Counts each thread's switches, migrations and running time. The counts of adjacent ranges add up, so a
// range's middle comes from the sums of whole chunks, and only its two ends are read.
#include "analyzer/model/tally.h"

#include "analyzer/model/store/by_thread.h"
#include "base/parallel.h"

enum {
    SLICES_WORTH_A_WORKER = 1 << 16,
    WORKER_SLICES_A_THREAD = 16, // each worker has a tally for every thread
};

static void add_times(struct tally *sum, const struct tally *more, int times)
{
    sum->run_ns += times * more->run_ns;
    sum->slices += times * more->slices;
    sum->switches += times * more->switches;
    sum->preemptions += times * more->preemptions;
    for (size_t i = 0; i < COUNT_OF(sum->by_distance); i++)
        sum->by_distance[i] += times * more->by_distance[i];
    sum->cross_node += times * more->cross_node;
    sum->migrations += times * more->migrations;
}

void tally_add(struct tally *sum, const struct tally *more)
{
    add_times(sum, more, 1);
}

int64_t tally_cross_core(const struct tally *tally)
{
    int64_t sum = 0;
    for (size_t i = 0; i < COUNT_OF(tally->by_distance); i++)
        sum += tally->by_distance[i];
    return sum;
}

double tally_cross_core_percent(const struct tally *tally)
{
    return tally->switches ? 100.0 * (double)tally_cross_core(tally) / (double)tally->switches : 0;
}

bool tally_ran(const struct tally *tally)
{
    return tally->run_ns || tally->slices || tally->switches;
}

// Whether a switch is cross-core cannot be predicted, so it is looked up, not branched on.
struct step {
    uint8_t distance;
    bool crosses, crosses_nodes, looked_up;
};

static struct step look_up_step(const struct model *model, unsigned from, unsigned to)
{
    const struct topology *topology = &model->facts.topology;
    return (struct step){topology_distance(topology, from, to), from != to,
                         topology_crosses_nodes(topology, from, to), true};
}

// Adds the segment's part of the range, `times` over: 1 or -1.
ALWAYS_INLINE void scan_segment(struct store *store, struct part *segment, struct interval range,
                                int64_t times, struct tally *tallies)
{
    AUTO_PIN struct pin pin = store_pin(store, segment);
    AUTO_FREE struct step *steps = allocate(store->cores.count, sizeof *steps);
    const struct packed_slice *slices = segment->rows, *last = slices + segment->count;
    unsigned core = segment->core;
    for (const struct packed_slice *slice =
             slices + first_at_least(slices + 1, segment->count, start_ns, range.start_ns);
         slice < last && slice->start_ns < range.end_ns; slice++) {
        struct tally *tally = &tallies[slice->occupant];
        int64_t end_ns = slice[1].start_ns;
        tally->run_ns += times * (MIN(end_ns, range.end_ns) - MAX(slice->start_ns, range.start_ns));
        tally->slices += times * ((slice->start_ns >= range.start_ns) & !(slice->flags & SLICE_ECHO));
        if (end_ns >= range.end_ns)
            break;
        tally->switches += times * leave_is_switch(slice->left);
        tally->preemptions += times * (slice->left == LEFT_PREEMPTED);
        unsigned to = slice->next_core + (slice->next_core == NO_CORE) * (core - NO_CORE);
        if (!steps[to].looked_up)
            steps[to] = look_up_step(store->model, core, to);
        tally->by_distance[steps[to].distance] += times * steps[to].crosses;
        tally->cross_node += times * steps[to].crosses_nodes;
    }
}

void store_put_sums(struct store *store, size_t chunk)
{
    const struct model *model = store->model;
    AUTO_FREE struct tally *tallies = allocate(model->threads.count, sizeof *tallies);
    core_set_each (core, &model->rows) {
        const part_list *segments = store_segments(store, core);
        size_t position = segment_from_chunk(segments, chunk);
        if (position < segments->count && segments->items[position]->chunk == chunk)
            scan_segment(store, segments->items[position], ALL_TIME, 1, tallies);
    }
    AUTO_PIN struct pin moves = chunk_pin(store, chunk, PART_MIGRATIONS);
    for (size_t i = 0; i < moves.part->count; i++)
        tallies[((const struct migration *)moves.part->rows)[i].thread].migrations++;
    ARRAY(struct chunk_sum) sums = {0};
    for (uint32_t occupant = 0; occupant < model->threads.count; occupant++) {
        const struct tally *tally = &tallies[occupant];
        if (!tally_ran(tally) && !tally->migrations && !tally_cross_core(tally))
            continue;
        array_push(&sums, {tally->run_ns, occupant, tally->slices, tally->switches, tally->preemptions,
                           tally->cross_node, tally->migrations});
        for (size_t i = 0; i < COUNT_OF(tally->by_distance); i++)
            array_last(&sums)->by_distance[i] = tally->by_distance[i];
    }
    struct part *part = chunk_part(store, chunk, PART_SUMS);
    part->rows = reallocate(sums.items, sums.count, sizeof *sums.items);
    part->count = sums.count;
    store_put(store, part);
}

static void add_sums(struct store *store, size_t chunk, struct tally *tallies)
{
    AUTO_PIN struct pin pin = chunk_pin(store, chunk, PART_SUMS);
    const struct chunk_sum *sums = pin.part->rows;
    for (const struct chunk_sum *sum = sums; sum < sums + pin.part->count; sum++) {
        struct tally more = {
            sum->run_ns,    sum->slices, sum->switches, sum->preemptions, .cross_node = sum->cross_node,
            sum->migrations};
        for (size_t i = 0; i < COUNT_OF(more.by_distance); i++)
            more.by_distance[i] = sum->by_distance[i];
        tally_add(&tallies[sum->occupant], &more);
    }
}

struct plan {
    struct store *store;
    const struct selection *selection;
    struct interval range;
    size_t first_summed, beyond_summed; // chunks
    size_t first_chunk, beyond_chunk;   // that the range touches
    part_list segments;                 // to be read
    size_t workers;
    struct tally **tallies; // of each worker
};

static bool is_summed(const struct plan *plan, size_t chunk)
{
    return chunk >= plan->first_summed && chunk < plan->beyond_summed;
}

// A slice can begin long before its chunk, or end long after it. Its segment is then read though it is
// summed.
static void plan_core(struct plan *plan, unsigned core)
{
    const part_list *segments = store_segments(plan->store, core);
    size_t position = segment_ending_from(segments, plan->range.start_ns);
    position = MIN(position, segment_from_chunk(segments, plan->first_chunk));
    for (; position < segments->count; position++) {
        struct part *segment = segments->items[position];
        int64_t end_ns = segment_end_ns(plan->store, segment);
        if (segment->start_ns >= plan->range.end_ns && segment->chunk >= plan->beyond_summed)
            break;
        bool inside = segment->start_ns >= plan->range.start_ns && end_ns < plan->range.end_ns;
        bool meets = segment->start_ns < plan->range.end_ns && end_ns >= plan->range.start_ns;
        if (is_summed(plan, segment->chunk) ? !inside : meets)
            array_push(&plan->segments, segment);
    }
}

static void add_migrations(const struct plan *plan, size_t chunk, struct tally *tallies)
{
    const struct core_set *cores = &plan->selection->cores;
    bool from_anywhere = core_set_equal(cores, &plan->store->model->rows); // also from an offline core
    AUTO_PIN struct pin pin = chunk_pin(plan->store, chunk, PART_MIGRATIONS);
    const struct migration *moves = pin.part->rows;
    for (size_t i = first_at_least(moves, pin.part->count, time_ns, plan->range.start_ns);
         i < pin.part->count && moves[i].time_ns < plan->range.end_ns; i++)
        tallies[moves[i].thread].migrations += from_anywhere || core_set_has(cores, moves[i].from_core);
}

static void work_on_plan(void *context, size_t worker)
{
    const struct plan *plan = context;
    struct tally *tallies = plan->tallies[worker] =
        allocate(plan->store->model->threads.count, sizeof *tallies);
    for (size_t chunk = plan->first_chunk + worker; chunk < plan->beyond_chunk; chunk += plan->workers) {
        if (is_summed(plan, chunk))
            add_sums(plan->store, chunk, tallies);
        else
            add_migrations(plan, chunk, tallies);
    }
    for (size_t i = worker; i < plan->segments.count; i += plan->workers) {
        struct part *segment = plan->segments.items[i];
        if (is_summed(plan, segment->chunk))
            scan_segment(plan->store, segment, ALL_TIME, -1, tallies);
        scan_segment(plan->store, segment, plan->range, 1, tallies);
    }
}

struct tally *tally_threads(const struct model *model, const struct selection *selection)
{
    struct store *store = model->store;
    struct plan plan = {store, selection, {selection->start_ns, selection->end_ns}};
    if (selection->start_ns >= selection->end_ns)
        return allocate(model->threads.count, sizeof(struct tally));
    plan.first_chunk = store_chunk_at(store, selection->start_ns);
    plan.beyond_chunk = store_chunk_at(store, selection->end_ns) + 1;
    if (core_set_equal(&selection->cores, &model->rows)) {
        plan.first_summed = plan.first_chunk + (selection->start_ns > 0);
        plan.beyond_summed = plan.beyond_chunk - (selection->end_ns <= model->end_ns);
    }
    core_set_each (core, &selection->cores)
        plan_core(&plan, core);
    uint64_t rows = 0;
    array_each (segment, &plan.segments)
        rows += (*segment)->count;
    rows += (uint64_t)(plan.beyond_chunk - plan.first_chunk) * MIN(model->threads.count, store->chunk_rows);
    plan.workers = MIN(parallel_jobs(),
                       1 + rows / MAX(SLICES_WORTH_A_WORKER, WORKER_SLICES_A_THREAD * model->threads.count));
    AUTO_FREE struct tally **tallies = plan.tallies = allocate(plan.workers, sizeof(void *));
    parallel_for(plan.workers, work_on_plan, &plan);
    for (size_t worker = 1; worker < plan.workers; worker++) {
        for (size_t thread = 0; thread < model->threads.count; thread++)
            tally_add(&tallies[0][thread], &tallies[worker][thread]);
        free(tallies[worker]);
    }
    array_free(&plan.segments);
    return tallies[0];
}
