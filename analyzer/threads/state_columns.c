// Threads' states, cut into the columns of a chart.
#include "analyzer/threads/detailed_states.h"
#include "analyzer/threads/threads_view.h"
#include "base/column_grid.h"

enum {
    TOTAL_PARTS = 32 // summed apart and in parallel
};

struct job {
    const struct model *model;
    const struct selection *selection;
    const struct stack_kinds *kinds;
    const uint32_t *threads; // one for each row; NULL shares the selected threads among the rows
    size_t states;           // in each column
    bool runnable_only;
    struct column_grid grid;
    struct interval window;
    int64_t *ns; // by row, column and state
};

static void add_thread(const struct job *job, uint32_t thread, int64_t *row_ns)
{
    struct interval window = job->window;
    AUTO_ARRAY state_parts parts = {0};
    struct stretch stretch;
    for (struct state_walk walk = state_walk(job->model, thread, window.start_ns, window.end_ns);
         state_next(&walk, &stretch);) {
        if (job->runnable_only && stretch.state != STATE_RUNNING && !stretch_is_wait(&stretch))
            continue;
        stretch_detail(job->kinds, job->selection, thread, &stretch, &parts);
        array_each (each, &parts) {
            int64_t from_ns = MAX(each->during.start_ns, window.start_ns);
            int64_t to_ns = MIN(each->during.end_ns, window.end_ns);
            each_column_part (part, &job->grid, from_ns, to_ns)
                row_ns[part.column * job->states + each->state] += part.ns;
        }
    }
}

static void fill_row(void *context, size_t row)
{
    const struct job *job = context;
    int64_t *row_ns = job->ns + row * job->grid.columns * job->states;
    if (job->threads) {
        add_thread(job, job->threads[row], row_ns);
        return;
    }
    for (size_t thread = FIRST_THREAD + row; thread < job->model->threads.count; thread += TOTAL_PARTS)
        if (job->selection->threads[thread])
            add_thread(job, thread, row_ns);
}

static void *fill_rows(struct job job, size_t rows, size_t columns)
{
    struct interval range = {job.selection->start_ns, job.selection->end_ns};
    job.grid = column_grid_new(range.start_ns, range.end_ns, columns);
    job.ns = allocate(rows, columns * job.states * sizeof *job.ns);
    each_window (window, job.model, range) {
        job.window = window;
        window_for(job.model, window, rows, IN_PARALLEL, fill_row, &job);
    }
    column_grid_free(&job.grid);
    return job.ns;
}

struct state_column *state_columns_query(const struct model *model, const struct selection *selection,
                                         const uint32_t *threads, size_t count, size_t columns)
{
    return fill_rows((struct job){model, selection, NULL, threads, SHOWN_STATES}, count, columns);
}

struct detailed_column *detailed_columns_query(const struct stack_kinds *kinds, const struct model *model,
                                               const struct selection *selection, const uint32_t *threads,
                                               size_t count, size_t columns)
{
    return fill_rows((struct job){model, selection, kinds, threads, DETAILED_STATES}, count, columns);
}

static void *sum_rows(struct job job, size_t columns)
{
    int64_t *ns = fill_rows(job, TOTAL_PARTS, columns);
    size_t row_size = columns * job.states;
    for (size_t row = 1; row < TOTAL_PARTS; row++)
        for (size_t i = 0; i < row_size; i++)
            ns[i] += ns[row * row_size + i];
    return ns;
}

struct state_column *state_totals_query(const struct model *model, const struct selection *selection,
                                        size_t columns)
{
    return sum_rows((struct job){model, selection, .states = SHOWN_STATES}, columns);
}

struct detailed_column *runnable_totals_query(const struct stack_kinds *kinds, const struct model *model,
                                              const struct selection *selection, size_t columns)
{
    return sum_rows((struct job){model, selection, kinds, NULL, DETAILED_STATES, .runnable_only = true},
                    columns);
}
