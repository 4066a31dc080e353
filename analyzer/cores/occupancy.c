// Who filled each core in each column of a chart, and the utilization above it.
#include "analyzer/cores/occupancy.h"

#include "analyzer/cores/zoom_levels.h"
#include "base/parallel.h"

enum {
    LEAST_COLUMN_PARTS = 8,
    ALL_LANES_PARTS = 1280, // the more lanes, the fewer pixels each has
};

struct job {
    const struct model *model;
    const struct selection *selection;
    const struct core_set *shown;
    const struct zoom_levels *levels;
    struct occupancy *occupancy;
    struct column_edges edges;
    pthread_mutex_t lock;
    struct core_time *sums; // of each column
};

static void fill_shares(const struct job *job, struct lane *lane, uint32_t *at_edges)
{
    const struct core *core = &job->model->cores.items[lane->core];
    const struct slice *slices = core->slices.items;
    AUTO(column_edges_free) struct column_edges edges = column_edges_copy(&job->edges);
    if (job->levels)
        zoom_levels_snap(core, &edges, at_edges);
    unsigned parts =
        CLAMP_TO(ALL_LANES_PARTS / MAX(core_set_count(job->shown), 1), LEAST_COLUMN_PARTS, COLUMN_PARTS);
    AUTO(mixer_free) struct mixer mixer;
    mixer_init(&mixer, job->model);
    lane->column_ends = allocate(job->occupancy->columns, sizeof *lane->column_ends);
    for (size_t column = 0; column < job->occupancy->columns; column++) {
        if (column < edges.columns) {
            size_t first = at_edges[column], last = at_edges[column + 1];
            int64_t from_ns = edges.times_ns[column], to_ns = column_end_ns(&edges, column);
            bool starts_inside = slices[first].start_ns < from_ns;
            if (starts_inside && first < last)
                mixer_add(&mixer, slices[first].occupant, slice_end_ns(&slices[first]) - from_ns);
            zoom_levels_add(job->levels, job->model, lane->core, first + starts_inside, last, &mixer);
            mixer_add(&mixer, slices[last].occupant, to_ns - MAX(slices[last].start_ns, from_ns));
            mixer_pour(&mixer, job->selection->threads, parts, &lane->shares);
        }
        lane->column_ends[column] = lane->shares.count;
    }
}

static void fill_lane(void *context, size_t index)
{
    struct job *job = context;
    struct lane *lane = &job->occupancy->lanes.items[index];
    AUTO_FREE uint32_t *at_edges = slices_at_edges(&job->model->cores.items[lane->core], &job->edges);
    AUTO_FREE struct core_time *times = allocate(job->edges.columns, sizeof *times);
    core_time_by_column(job->model, job->selection, lane->core, &job->edges, at_edges, times);
    struct core_time whole = {0};
    pthread_mutex_lock(&job->lock);
    for (size_t column = 0; column < job->edges.columns; column++) {
        core_time_add(&job->sums[column], times[column]);
        core_time_add(&whole, times[column]);
    }
    pthread_mutex_unlock(&job->lock);
    lane->utilization = share_of_observed(whole.selected_ns, whole);
    if (core_set_has(job->shown, lane->core))
        fill_shares(job, lane, at_edges);
}

void occupancy_query_lanes(const struct model *model, const struct selection *selection, size_t columns,
                           const struct core_set *shown, struct occupancy *occupancy)
{
    *occupancy = (struct occupancy){selection->start_ns, selection->end_ns, columns,
                                    .utilization = allocate(columns, sizeof(double)),
                                    .busy = allocate(columns, sizeof(double))};
    core_set_each (core, &selection->cores)
        array_push(&occupancy->lanes, {core});
    struct job job = {
        model,
        selection,
        shown,
        selection_chosen(model, selection) == CHOSEN_OTHERWISE ? NULL : model->zoom_levels,
        occupancy,
        column_edges_new(model, (struct interval){selection->start_ns, selection->end_ns}, columns),
        PTHREAD_MUTEX_INITIALIZER,
        allocate(columns, sizeof(struct core_time))};
    parallel_for(occupancy->lanes.count, fill_lane, &job);
    for (size_t column = 0; column < columns; column++) {
        struct core_time sum = job.sums[column];
        occupancy->utilization[column] = share_of_observed(sum.selected_ns, sum);
        occupancy->busy[column] = model->facts.targets_only ? NAN : share_of_observed(sum.running_ns, sum);
    }
    column_edges_free(&job.edges);
    free(job.sums);
    size_t kept = 0;
    array_each (lane, &occupancy->lanes)
        if (core_set_has(shown, lane->core))
            occupancy->lanes.items[kept++] = *lane;
    occupancy->lanes.count = kept;
}

void occupancy_query(const struct model *model, const struct selection *selection, size_t columns,
                     struct occupancy *occupancy)
{
    occupancy_query_lanes(model, selection, columns, &selection->cores, occupancy);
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
