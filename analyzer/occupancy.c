// Who filled each core in each column of a chart, and the utilization above it.
#include "analyzer/occupancy.h"

#include "analyzer/tally.h"
#include "analyzer/zoom_levels.h"
#include "base/parallel.h"

#include <math.h>

struct job {
    const struct model *model;
    const struct selection *selection;
    const struct zoom_levels *levels;
    struct occupancy *occupancy;
};

// The first slice from `first` on that ends after this time. It is near, so the steps start small.
static size_t find_from(const struct core *core, size_t first, int64_t time_ns)
{
    size_t step = 1;
    for (; first + step < core->slices.count && core->slices.items[first + step].start_ns <= time_ns;
         step *= 2)
        first += step;
    return first + first_at_least(core->slices.items + first + 1, MIN(step, core->slices.count - first),
                                  start_ns, time_ns + 1);
}

static void fill_lane(void *context, size_t index)
{
    const struct job *job = context;
    const struct occupancy *occupancy = job->occupancy;
    struct lane *lane = &occupancy->lanes.items[index];
    const struct core *core = &job->model->cores.items[lane->core];
    const struct slice *slices = core->slices.items;
    AUTO(mixer_free) struct mixer mixer;
    mixer_init(&mixer, job->model);
    lane->column_ends = allocate(occupancy->columns, sizeof *lane->column_ends);
    size_t first = 0;
    for (size_t column = 0; column < occupancy->columns; column++) {
        int64_t from_ns = column_start_ns(occupancy->start_ns, occupancy->end_ns, occupancy->columns, column);
        int64_t to_ns =
            column_start_ns(occupancy->start_ns, occupancy->end_ns, occupancy->columns, column + 1);
        to_ns = MIN(MAX(to_ns, from_ns + 1), job->model->end_ns); // columns narrower than 1 ns repeat it
        if (from_ns < to_ns) {
            first = find_from(core, first, from_ns);
            size_t last = find_from(core, first, to_ns - 1);
            mixer_add(&mixer, slices[first].occupant, MIN(slice_end_ns(&slices[first]), to_ns) - from_ns);
            zoom_levels_add(job->levels, job->model, lane->core, first + 1, last, &mixer);
            if (last > first)
                mixer_add(&mixer, slices[last].occupant, to_ns - slices[last].start_ns);
            mixer_pour(&mixer, job->selection->threads, COLUMN_PARTS, &lane->shares);
            first = last;
        }
        lane->column_ends[column] = lane->shares.count;
    }
}

static void sum_lanes(const struct model *model, const struct selection *selection,
                      struct occupancy *occupancy)
{
    AUTO_FREE struct {
        int64_t observed_ns, running_ns, selected_ns;
    } *sums = allocate(occupancy->columns, sizeof *sums);
    array_each (lane, &occupancy->lanes) {
        int64_t observed_ns = 0, selected_ns = 0;
        array_each (share, &lane->shares) {
            observed_ns += occupant_is_observed(share->occupant) * share->ns;
            selected_ns +=
                (share->occupant >= FIRST_THREAD && selection->threads[share->occupant]) * share->ns;
        }
        lane->utilization = observed_ns ? (double)selected_ns / (double)observed_ns : NAN;
        for (size_t column = 0, i = 0; column < occupancy->columns; column++) {
            for (; i < lane->column_ends[column]; i++) {
                struct share share = lane->shares.items[i];
                bool is_thread = share.occupant >= FIRST_THREAD;
                sums[column].observed_ns += occupant_is_observed(share.occupant) * share.ns;
                sums[column].running_ns += is_thread * share.ns;
                sums[column].selected_ns += (is_thread & selection->threads[share.occupant]) * share.ns;
            }
        }
    }
    for (size_t column = 0; column < occupancy->columns; column++) {
        double observed_ns = sums[column].observed_ns ? (double)sums[column].observed_ns : NAN;
        occupancy->utilization[column] = (double)sums[column].selected_ns / observed_ns;
        occupancy->busy[column] =
            model->facts.targets_only ? NAN : (double)sums[column].running_ns / observed_ns;
    }
}

void occupancy_query(const struct model *model, const struct selection *selection, size_t columns,
                     struct occupancy *occupancy)
{
    *occupancy = (struct occupancy){selection->start_ns, selection->end_ns, columns,
                                    .utilization = allocate(columns, sizeof(double)),
                                    .busy = allocate(columns, sizeof(double))};
    core_set_each (core, &selection->cores)
        array_push(&occupancy->lanes, {core});
    bool has_levels = zoom_levels_serve(model->zoom_levels, model, selection->threads);
    parallel_for(occupancy->lanes.count, fill_lane,
                 &(struct job){model, selection, has_levels ? model->zoom_levels : NULL, occupancy});
    sum_lanes(model, selection, occupancy);
}

void occupancy_query_lanes(const struct model *model, const struct selection *selection, size_t columns,
                           const struct core_set *shown, struct occupancy *occupancy)
{
    occupancy_query(model, selection, columns, occupancy);
    size_t kept = 0;
    array_each (lane, &occupancy->lanes) {
        if (core_set_has(shown, lane->core)) {
            occupancy->lanes.items[kept++] = *lane;
        } else {
            array_free(&lane->shares);
            free(lane->column_ends);
        }
    }
    occupancy->lanes.count = kept;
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

double selection_utilization(const struct model *model, const struct selection *selection)
{
    AUTO_FREE struct tally *tallies = tally_threads(model, selection);
    return tally_utilization(model, selection, tallies);
}
