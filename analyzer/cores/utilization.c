// Adds up each core's observed and running time.
#include "analyzer/cores/utilization.h"

#include "base/parallel.h"

enum {
    SLICES_APART = 32,
};

struct time_totals {
    const struct model *model;
    struct core_time **of_core; // before every so many slices, with the targets as the selected threads
};

static inline void add_time(struct core_time *sum, const bool *selected, uint32_t occupant, int64_t ns)
{
    bool is_thread = occupant >= FIRST_THREAD;
    sum->observed_ns += ns * (is_thread | (occupant == OCCUPANT_IDLE) | (occupant == OCCUPANT_UNWATCHED));
    sum->running_ns += ns * is_thread;
    sum->selected_ns += ns * (is_thread & selected[occupant]);
}

static inline struct core_time with_slices(struct core_time sum, const bool *selected,
                                           const struct slice *slice, const struct slice *beyond)
{
    for (; slice < beyond; slice++)
        add_time(&sum, selected, slice->occupant, slice_end_ns(slice) - slice->start_ns);
    return sum;
}

static void total_core(void *context, size_t core)
{
    const struct time_totals *all = context;
    const struct core *row = &all->model->cores.items[core];
    struct core_time *totals = all->of_core[core] =
        allocate(row->slices.count / SLICES_APART + 1, sizeof *totals);
    for (size_t i = 0; i < row->slices.count / SLICES_APART; i++) {
        const struct slice *first = row->slices.items + i * SLICES_APART;
        totals[i + 1] = with_slices(totals[i], all->model->targets, first, first + SLICES_APART);
    }
}

struct time_totals *time_totals_new(const struct model *model)
{
    struct time_totals *totals = allocate(1, sizeof *totals);
    *totals = (struct time_totals){model, allocate(model->cores.count, sizeof(void *))};
    parallel_for(model->cores.count, total_core, totals);
    return totals;
}

void time_totals_free(struct time_totals *totals)
{
    if (!totals)
        return;
    for (size_t core = 0; core < totals->model->cores.count; core++)
        free(totals->of_core[core]);
    free(totals->of_core);

    free(totals);
}

void core_time_by_column(const struct model *model, const struct selection *selection, unsigned core,
                         const struct column_edges *edges, const uint32_t *at_edges, struct core_time *times)
{
    const struct slice *slices = model->cores.items[core].slices.items;
    const struct core_time *totals = model->time_totals->of_core[core];
    enum chosen_threads chosen = selection_chosen(model, selection);
    for (size_t column = 0; column < edges->columns; column++) {
        size_t first = at_edges[column], last = at_edges[column + 1];
        size_t from = (first + SLICES_APART - 1) / SLICES_APART, to = last / SLICES_APART;
        struct core_time time = {0};
        add_time(&time, selection->threads, slices[first].occupant,
                 slices[first].start_ns - edges->times_ns[column]);
        add_time(&time, selection->threads, slices[last].occupant,
                 column_end_ns(edges, column) - slices[last].start_ns);
        if (chosen != CHOSEN_OTHERWISE && from < to) {
            int64_t running_ns = totals[to].running_ns - totals[from].running_ns;
            time = with_slices(time, selection->threads, slices + first, slices + from * SLICES_APART);
            core_time_add(&time,
                          (struct core_time){totals[to].observed_ns - totals[from].observed_ns, running_ns,
                                             chosen == CHOSEN_ALL
                                                 ? running_ns
                                                 : totals[to].selected_ns - totals[from].selected_ns});
            first = to * SLICES_APART;
        }
        times[column] = with_slices(time, selection->threads, slices + first, slices + last);
    }
}

double selection_utilization(const struct model *model, const struct selection *selection)
{
    AUTO(column_edges_free)
    struct column_edges edges =
        column_edges_new(model, (struct interval){selection->start_ns, selection->end_ns}, 1);
    struct core_time sum = {0};
    core_set_each (core, &selection->cores) {
        AUTO_FREE uint32_t *slices = slices_at_edges(&model->cores.items[core], &edges);
        struct core_time time = {0};
        core_time_by_column(model, selection, core, &edges, slices, &time);
        core_time_add(&sum, time);
    }
    return share_of_observed(sum.selected_ns, sum);
}
