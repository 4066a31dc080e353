// Who filled each core in each column of a chart, and the utilization above it.
#include "analyzer/cores/occupancy.h"

#include "analyzer/cores/picked_time.h"
#include "analyzer/model/store/overview.h"
#include "base/parallel.h"

enum {
    LEAST_COLUMN_PARTS = 8,
    ALL_LANES_PARTS = 1280, // the more lanes, the fewer pixels each has
};

struct job {
    const struct model *model;
    const struct selection *selection;
    const struct core_set *shown;
    struct occupancy *occupancy;
    int64_t divisible_ns; // a block up to this long may be divided between two columns
    const struct thread_overview *overview;
    bool blocks_serve; // they keep the selected threads' time exact, or `picked` has it
    const struct picked_time *picked;
    uint32_t stand_in; // a thread that is not picked
    size_t columns;    // that start before the trace's end
    int64_t *edges_ns; // one more than that
    unsigned parts;    // of a column
    size_t workers;
    pthread_mutex_t lock;
    struct core_time *sums; // of each column
};

// Takes a core's time in order, and ends each column as it is passed.
struct filler {
    const struct job *job;
    struct lane *lane;
    struct share_sums sums;
    size_t column;
    struct core_time *times, whole; // of each column over the worker's lanes, and of this lane
    struct overview_reader blocks;
};

// Columns narrower than a nanosecond each show the whole of it.
static int64_t column_end_ns(const struct job *job, size_t column)
{
    return MAX(job->edges_ns[column + 1], job->edges_ns[column] + 1);
}

static bool is_filled(const struct filler *filler)
{
    return filler->column == filler->job->columns;
}

// Blocks keep only a sample of their brief threads. So the picked ones get their true time, and the others
// share what is left of all threads' time.
static int64_t put_in_picks(struct filler *filler, int64_t running_ns)
{
    const struct job *job = filler->job;
    struct share_sums *sums = &filler->sums;
    int64_t sampled_ns = 0, picks_ns = 0;
    bool is_sample = false;
    size_t slot = job->picked->slot_of_core[filler->lane->core], kept = 0;
    for (size_t pick = 0; pick < job->picked->threads.count; pick++)
        picks_ns += *picked_ns(job->picked, pick, filler->column, slot);
    for (size_t i = 0; i < sums->present_count; i++) {
        uint32_t occupant = sums->present[i];
        is_sample |= sums->stands_for_many[occupant];
        if (occupant >= FIRST_THREAD && job->selection->threads[occupant]) {
            sums->ns[occupant] = 0;
            sums->stands_for_many[occupant] = false;
        } else {
            sampled_ns += occupant >= FIRST_THREAD ? sums->ns[occupant] : 0;
            sums->present[kept++] = occupant;
        }
    }
    sums->present_count = kept;
    int64_t others_ns = MAX(running_ns - picks_ns, 0);
    double scale = is_sample && sampled_ns ? (double)others_ns / (double)sampled_ns : 1;
    for (uint32_t *occupant = sums->present; occupant < sums->present + kept; occupant++)
        if (*occupant >= FIRST_THREAD)
            sums->ns[*occupant] = MAX((int64_t)(scale * (double)sums->ns[*occupant]), 1);
    if (is_sample && !sampled_ns)
        share_sums_add_share(sums, &(struct share){job->stand_in, true, .ns = others_ns});
    for (size_t pick = 0; pick < job->picked->threads.count; pick++)
        share_sums_add(sums, job->picked->threads.items[pick],
                       *picked_ns(job->picked, pick, filler->column, slot));
    return picks_ns;
}

static void end_column(struct filler *filler)
{
    const struct job *job = filler->job;
    struct core_time time = {0};
    for (size_t i = 0; i < filler->sums.present_count; i++) {
        uint32_t occupant = filler->sums.present[i];
        core_time_add_occupant(&time, job->selection, occupant, filler->sums.ns[occupant]);
    }
    struct lane *lane = filler->lane;
    if (job->picked)
        time.selected_ns = lane->column_ends ? put_in_picks(filler, time.running_ns) : 0;
    core_time_add(&filler->times[filler->column], time);
    core_time_add(&filler->whole, time);
    if (lane->column_ends) {
        size_t first = lane->shares.count;
        share_sums_take(&filler->sums, job->selection->threads, job->parts, &lane->shares);
        shares_sort(lane->shares.items + first, lane->shares.count - first);
        lane->column_ends[filler->column] = lane->shares.count;
    } else {
        share_sums_clear(&filler->sums);
    }
    filler->column++;
}

static void add_slice(struct filler *filler, const struct packed_slice *slice)
{
    while (!is_filled(filler)) {
        int64_t from_ns = filler->job->edges_ns[filler->column],
                to_ns = column_end_ns(filler->job, filler->column);
        int64_t ns = MIN(slice[1].start_ns, to_ns) - MAX(slice->start_ns, from_ns);
        share_sums_add(&filler->sums, slice->occupant, MAX(ns, 0));
        if (slice[1].start_ns < to_ns)
            return;
        end_column(filler);
    }
}

static void add_segment_part(struct filler *filler, const struct packed_slice *slice,
                             const struct packed_slice *end)
{
    slice += first_at_least(slice + 1, end - slice, start_ns, filler->job->edges_ns[filler->column]);
    while (slice < end && !is_filled(filler)) {
        add_slice(filler, slice++);
        int64_t to_ns = is_filled(filler) ? 0 : column_end_ns(filler->job, filler->column);
        for (; slice < end && slice[1].start_ns < to_ns; slice++)
            share_sums_add(&filler->sums, slice->occupant, slice[1].start_ns - slice->start_ns);
    }
}

// By their places among the core's slices.
static void add_slices(struct filler *filler, uint64_t first, uint64_t beyond)
{
    struct store *store = filler->job->model->store;
    const part_list *segments = store_segments(store, filler->lane->core);
    if (is_filled(filler))
        return;
    size_t position = segment_ending_from(segments, filler->job->edges_ns[filler->column]);
    position = MAX(position, segment_of_slice(segments, first));
    for (;
         position < segments->count && segments->items[position]->first_slice < beyond && !is_filled(filler);
         position++) {
        struct part *segment = segments->items[position];
        AUTO_PIN struct pin pin = store_pin(store, segment);
        const struct packed_slice *slices = segment->rows;
        uint64_t from = CLAMP_TO(first, segment->first_slice, segment->first_slice + segment->count);
        add_segment_part(filler, slices + (from - segment->first_slice),
                         slices + MIN(beyond - segment->first_slice, segment->count));
    }
}

// The part of a block that lies in this column, in proportion; then the rest, in the next.
static void add_whole_block(struct filler *filler, const struct block *block)
{
    int64_t to_ns = column_end_ns(filler->job, filler->column);
    if (block->end_ns <= to_ns) {
        for (size_t i = 0; i < block->count; i++)
            share_sums_add_share(&filler->sums, &block->shares[i]);
        if (block->end_ns == to_ns)
            end_column(filler);
        return;
    }
    double here = (double)(to_ns - block->start_ns) / (double)(block->end_ns - block->start_ns);
    for (int side = 0; side < 2; side++) {
        for (size_t i = 0; i < block->count; i++) {
            struct share share = block->shares[i];
            int64_t here_ns = CLAMP_TO((int64_t)(here * (double)share.ns), 0, share.ns);
            share.ns = side ? share.ns - here_ns : here_ns;
            share_sums_add_share(&filler->sums, &share);
        }
        if (!side)
            end_column(filler);
    }
}

static bool fits(const struct filler *filler, unsigned level, const struct block *block)
{
    const struct job *job = filler->job;
    if (block->start_ns < job->edges_ns[filler->column])
        return false;
    if (block->end_ns <= column_end_ns(job, filler->column))
        return true;
    return filler->column + 1 < job->columns && block->end_ns < job->edges_ns[filler->column + 2] &&
           block->end_ns - block->start_ns <= (level ? job->divisible_ns / 2 : job->divisible_ns);
}

static bool add_block(struct filler *filler, unsigned level, uint64_t number)
{
    struct block block;
    if (!overview_block(&filler->blocks, level, number, &block))
        return false;
    if (is_filled(filler) || block.end_ns <= filler->job->edges_ns[filler->column])
        return true;
    if (fits(filler, level, &block))
        add_whole_block(filler, &block);
    else if (!level)
        add_slices(filler, number * BLOCK_SLICES, (number + 1) * BLOCK_SLICES);
    else
        for (unsigned child = 0; child < BLOCK_CHILDREN; child++)
            add_block(filler, level - 1, number * BLOCK_CHILDREN + child);
    return true;
}

static void fill_lane(struct filler *filler)
{
    const struct job *job = filler->job;
    struct lane *lane = filler->lane;
    if (core_set_has(job->shown, lane->core))
        lane->column_ends = allocate(job->occupancy->columns, sizeof *lane->column_ends);
    uint64_t covered = 0; // blocks of the level
    for (unsigned level = OVERVIEW_LEVELS; job->blocks_serve && level--;)
        for (covered *= BLOCK_CHILDREN; add_block(filler, level, covered);)
            covered++;
    add_slices(filler, covered * BLOCK_SLICES, UINT64_MAX);
    share_sums_clear(&filler->sums);
    for (size_t column = filler->column; lane->column_ends && column < job->occupancy->columns; column++)
        lane->column_ends[column] = lane->shares.count;
    lane->utilization = share_of_observed(filler->whole.selected_ns, filler->whole);
}

static void fill_lanes(void *context, size_t worker)
{
    struct job *job = context;
    AUTO_FREE struct core_time *times = allocate(job->columns, sizeof *times);
    AUTO(share_sums_free) struct share_sums sums = share_sums_new(job->model);
    for (size_t i = worker; i < job->occupancy->lanes.count; i += job->workers) {
        struct lane *lane = &job->occupancy->lanes.items[i];
        struct filler filler = {job, lane, sums, .times = times, .blocks = {job->model->store, lane->core}};
        fill_lane(&filler);
        overview_reader_free(&filler.blocks);
    }
    pthread_mutex_lock(&job->lock);
    for (size_t column = 0; column < job->columns; column++)
        core_time_add(&job->sums[column], times[column]);
    pthread_mutex_unlock(&job->lock);
}

static bool selects_all_or_targets(const struct model *model, const struct selection *selection)
{
    bool all = true, targets = true;
    for (size_t thread = FIRST_THREAD; thread < model->threads.count; thread++) {
        all &= selection->threads[thread];
        targets &= selection->threads[thread] == model->threads.items[thread].is_target;
    }
    return all || targets;
}

static void take_picks(struct job *job, const struct picked_time *picked)
{
    job->picked = picked;
    job->blocks_serve = true;
    for (job->stand_in = FIRST_THREAD; job->selection->threads[job->stand_in];)
        job->stand_in++;
    for (size_t pick = 0; pick < picked->threads.count; pick++)
        for (size_t column = 0; column < picked->columns; column++) // on the cores that are not shown
            job->sums[column].selected_ns += *picked_ns(picked, pick, column, 0);
}

static void run_job(struct job *job, size_t columns)
{
    const struct model *model = job->model;
    const struct selection *selection = job->selection;
    struct occupancy *occupancy = job->occupancy;
    *occupancy = (struct occupancy){selection->start_ns, selection->end_ns, columns,
                                    .utilization = allocate(columns, sizeof(double)),
                                    .busy = allocate(columns, sizeof(double))};
    core_set_each (core, &selection->cores)
        array_push(&occupancy->lanes, {core});
    AUTO_FREE struct core_time *sums = job->sums = allocate(columns, sizeof *sums);
    job->blocks_serve = selects_all_or_targets(model, selection);
    AUTO_CHART_COLUMNS struct chart_columns cut =
        chart_columns_new(job->blocks_serve ? NULL : job->overview, selection, columns);
    AUTO(picked_time_free) struct picked_time picked;
    if (picked_time_query(selection, &cut, job->shown, &picked))
        take_picks(job, &picked);
    int64_t *edges_ns = job->edges_ns = cut.grid.edges_ns;
    for (size_t edge = 0; edge <= columns; edge++) {
        edges_ns[edge] = MIN(edges_ns[edge], model->end_ns);
        job->columns += edge < columns && edges_ns[edge] < model->end_ns;
    }
    job->parts =
        CLAMP_TO(ALL_LANES_PARTS / MAX(core_set_count(job->shown), 1), LEAST_COLUMN_PARTS, COLUMN_PARTS);
    job->workers = MIN(parallel_jobs(), occupancy->lanes.count);
    pthread_mutex_init(&job->lock, NULL);
    parallel_for(job->workers, fill_lanes, job);
    for (size_t column = 0; column < columns; column++) {
        occupancy->utilization[column] = share_of_observed(sums[column].selected_ns, sums[column]);
        occupancy->busy[column] =
            model->facts.targets_only ? NAN : share_of_observed(sums[column].running_ns, sums[column]);
    }
    size_t kept = 0;
    array_each (lane, &occupancy->lanes)
        if (lane->column_ends)
            occupancy->lanes.items[kept++] = *lane;
    occupancy->lanes.count = kept;
}

void occupancy_query_lanes(const struct model *model, const struct selection *selection, size_t columns,
                           const struct core_set *shown, const struct thread_overview *overview,
                           struct occupancy *occupancy)
{
    int64_t column_ns = (selection->end_ns - selection->start_ns) / (int64_t)MAX(columns, 1);
    run_job(&(struct job){model, selection, shown, occupancy, column_ns, overview}, columns);
}

void occupancy_query(const struct model *model, const struct selection *selection, size_t columns,
                     struct occupancy *occupancy)
{
    run_job(&(struct job){model, selection, &selection->cores, occupancy}, columns);
}

void occupancy_free(struct occupancy *occupancy)
{
    array_each (lane, &occupancy->lanes) {
        array_free(&lane->shares);
        free(lane->column_ends);
    }
    array_free(&occupancy->lanes);
    free(STEAL(occupancy->utilization));
    free(STEAL(occupancy->busy));
}
