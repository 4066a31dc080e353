// Counts each thread's switches, migrations and running time. The counts of adjacent ranges add up, so a
// range can be split among workers, and its middle can come from running totals.
#include "analyzer/model/tally.h"

#include "base/parallel.h"

enum {
    LEAST_SLICES_APART = 1 << 15,
    SLICES_APART_PER_THREAD = 16, // keeps the checkpoints at 3 bytes a slice
    SLICES_WORTH_A_WORKER = 1 << 16,
};

struct checkpoint {
    int64_t time_ns;
    struct tally *totals; // before that time
};

struct checkpoints {
    ARRAY(struct checkpoint) all;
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

static void add_all(const struct model *model, struct tally *sums, const struct tally *more, int times)
{
    for (size_t thread = 0; thread < model->threads.count; thread++)
        add_times(&sums[thread], &more[thread], times);
}

uint32_t tally_cross_core(const struct tally *tally)
{
    uint32_t sum = 0;
    for (size_t i = 0; i < COUNT_OF(tally->by_distance); i++)
        sum += tally->by_distance[i];
    return sum;
}

double tally_cross_core_percent(const struct tally *tally)
{
    return tally->switches ? 100.0 * tally_cross_core(tally) / tally->switches : 0;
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

static void scan_core(const struct model *model, unsigned core, struct interval range, struct tally *tallies)
{
    const struct core *row = &model->cores.items[core];
    AUTO_FREE struct step *steps = allocate(model->cores.count, sizeof *steps);
    const struct slice *last = row->slices.items + row->slices.count;
    for (const struct slice *slice = row->slices.items + core_find_slice(row, range.start_ns);
         slice < last && slice->start_ns < range.end_ns; slice++) {
        struct tally *tally = &tallies[slice->occupant];
        int64_t end_ns = slice_end_ns(slice);
        tally->run_ns += MIN(end_ns, range.end_ns) - MAX(slice->start_ns, range.start_ns);
        tally->slices += slice->start_ns >= range.start_ns;
        if (end_ns >= range.end_ns)
            break;
        tally->switches += slice_ends_in_switch(slice);
        tally->preemptions += slice->left == LEFT_PREEMPTED;
        unsigned to = slice->next_core + (slice->next_core == NO_CORE) * (core - NO_CORE);
        if (!steps[to].looked_up)
            steps[to] = look_up_step(model, core, to);
        tally->by_distance[steps[to].distance] += steps[to].crosses;
        tally->cross_node += steps[to].crosses_nodes;
    }
}

static void scan(const struct model *model, const struct core_set *cores, struct interval range,
                 struct tally *tallies)
{
    if (range.start_ns >= range.end_ns)
        return;
    core_set_each (core, cores)
        scan_core(model, core, range, tallies);
    bool from_anywhere = core_set_equal(cores, &model->rows); // also from an offline core, which has no row
    const struct migration *moves = model->migrations.items;
    for (size_t i = first_at_least(moves, model->migrations.count, time_ns, range.start_ns);
         i < model->migrations.count && moves[i].time_ns < range.end_ns; i++)
        tallies[moves[i].thread].migrations += from_anywhere || core_set_has(cores, moves[i].from_core);
}

// Scans the time between each checkpoint and the one before it.
struct scans {
    const struct model *model;
    const struct core_set *cores;
    int64_t start_ns;
    struct checkpoint *points;
};

static void scan_part(void *context, size_t index)
{
    const struct scans *scans = context;
    struct checkpoint *point = &scans->points[index];
    point->totals = allocate(scans->model->threads.count, sizeof *point->totals);
    scan(scans->model, scans->cores,
         (struct interval){index ? point[-1].time_ns : scans->start_ns, point->time_ns}, point->totals);
}

static size_t slices_apart_for(const struct model *model)
{
    return MAX(LEAST_SLICES_APART, SLICES_APART_PER_THREAD * model->threads.count);
}

static struct tally *scan_in_parallel(const struct model *model, const struct selection *selection)
{
    size_t slices = 0;
    core_set_each (core, &selection->cores)
        slices += core_find_slice(&model->cores.items[core], selection->end_ns) -
                  core_find_slice(&model->cores.items[core], selection->start_ns);
    size_t parts = MIN(parallel_jobs(), 1 + slices / MAX(SLICES_WORTH_A_WORKER, slices_apart_for(model)));
    AUTO_FREE struct checkpoint *points = allocate(parts, sizeof *points);
    int64_t end_ns = CLAMP_TO(model->end_ns + 1, selection->start_ns, selection->end_ns);
    for (size_t i = 0; i < parts; i++)
        points[i].time_ns = i + 1 < parts
                                ? selection->start_ns + (end_ns - selection->start_ns) / parts * (i + 1)
                                : (uint64_t)end_ns;
    parallel_for(parts, scan_part, &(struct scans){model, &selection->cores, selection->start_ns, points});
    for (size_t i = 1; i < parts; i++) {
        add_all(model, points[0].totals, points[i].totals, 1);
        free(points[i].totals);
    }
    return points[0].totals;
}

struct tally *tally_threads(const struct model *model, const struct selection *selection)
{
    if (!core_set_equal(&selection->cores, &model->rows))
        return scan_in_parallel(model, selection);
    const struct checkpoint *points = model->checkpoints->all.items;
    size_t count = model->checkpoints->all.count;
    size_t first = first_at_least(points, count, time_ns, selection->start_ns);
    size_t beyond = first_at_least(points, count, time_ns, selection->end_ns + 1);
    if (first + 1 >= beyond)
        return scan_in_parallel(model, selection);
    struct tally *tallies = allocate(model->threads.count, sizeof *tallies);
    add_all(model, tallies, points[beyond - 1].totals, 1);
    add_all(model, tallies, points[first].totals, -1);
    scan(model, &model->rows, (struct interval){selection->start_ns, points[first].time_ns}, tallies);
    scan(model, &model->rows, (struct interval){points[beyond - 1].time_ns, selection->end_ns}, tallies);
    return tallies;
}

static int compare_checkpoints(const void *a, const void *b)
{
    return COMPARE(((const struct checkpoint *)a)->time_ns, ((const struct checkpoint *)b)->time_ns);
}

struct checkpoints *checkpoints_new(const struct model *model, size_t slices_apart)
{
    enum {
        CANDIDATES_APART = 64
    };
    slices_apart = slices_apart ?: slices_apart_for(model);
    size_t stride = MAX(slices_apart / CANDIDATES_APART, 1);
    AUTO_ARRAY ARRAY(struct checkpoint) candidates = {0};
    array_each (core, &model->cores)
        for (size_t i = stride - 1; i < core->slices.count; i += stride)
            array_push(&candidates, {core->slices.items[i].start_ns});
    array_sort(&candidates, compare_checkpoints);

    struct checkpoints *checkpoints = allocate(1, sizeof *checkpoints);
    array_push(&checkpoints->all, {0});
    for (size_t i = slices_apart / stride; i < candidates.count; i += slices_apart / stride)
        array_push(&checkpoints->all, candidates.items[i]);
    array_push(&checkpoints->all, {model->end_ns + 1});
    struct checkpoint *points = checkpoints->all.items;
    parallel_for(checkpoints->all.count, scan_part, &(struct scans){model, &model->rows, 0, points});
    for (size_t i = 1; i < checkpoints->all.count; i++)
        add_all(model, points[i].totals, points[i - 1].totals, 1);
    return checkpoints;
}

void checkpoints_free(struct checkpoints *checkpoints)
{
    if (!checkpoints)
        return;
    array_each (point, &checkpoints->all)
        free(point->totals);
    array_free(&checkpoints->all);
    free(checkpoints);
}
