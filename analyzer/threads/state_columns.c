// Threads' states, cut into the columns of a chart.
#include "analyzer/threads/detailed_states.h"
#include "analyzer/threads/threads_view.h"
#include "base/parallel.h"

enum {
    MOST_TOTAL_PARTS = 16 // summed apart and in parallel
};

struct job {
    const struct model *model;
    const struct selection *selection;
    const struct stack_kinds *kinds;
    const struct chart_columns *columns;
    size_t states;           // in each column
    const uint32_t *threads; // one for each row; NULL shares the selected threads among the rows
    size_t rows;
    int64_t *runnable_ns; // by thread. Where it is given, the other states are left out
    struct interval window;
    int64_t *ns; // by row, column and state
};

// Takes one thread's time in order.
struct row_filler {
    const struct column_grid *grid;
    size_t states, column;
    int64_t *ns;
};

static inline void add_time(struct row_filler *row, unsigned state, int64_t from_ns, int64_t to_ns)
{
    if (from_ns >= row->grid->edges_ns[row->column] && to_ns < row->grid->edges_ns[row->column + 1]) {
        row->ns[row->column * row->states + state] += to_ns - from_ns;
        return;
    }
    each_column_part (part, row->grid, from_ns, to_ns) {
        row->ns[part.column * row->states + state] += part.ns;
        row->column = part.column;
    }
}

static void add_thread(const struct job *job, uint32_t thread, int64_t *row_ns)
{
    struct interval window = job->window;
    struct row_filler row = {&job->columns->grid, job->states, .ns = row_ns};
    int64_t runnable_ns = 0;
    AUTO_ARRAY state_parts parts = {0};
    struct stretch stretch;
    for (struct state_walk walk = state_walk(job->model, thread, window.start_ns, window.end_ns);
         state_next(&walk, &stretch);) {
        unsigned state = shown_state(job->selection, &stretch);
        if (job->runnable_ns && state != STATE_RUNNING && state != STATE_PREEMPTED && state != STATE_WOKEN)
            continue;
        int64_t from_ns = MAX(stretch.start_ns, window.start_ns), to_ns = MIN(stretch.end_ns, window.end_ns);
        runnable_ns += to_ns - from_ns;
        if (!job->kinds || stretch.state == STATE_RUNNING) {
            add_time(&row, state, from_ns, to_ns);
            continue;
        }
        stretch_detail(job->kinds, job->selection, thread, &stretch, &parts);
        array_each (part, &parts)
            if (part->during.end_ns > from_ns && part->during.start_ns < to_ns)
                add_time(&row, part->state, MAX(part->during.start_ns, from_ns),
                         MIN(part->during.end_ns, to_ns));
    }
    if (job->runnable_ns)
        job->runnable_ns[thread] += runnable_ns;
}

static void fill_row(void *context, size_t row)
{
    const struct job *job = context;
    int64_t *row_ns = job->ns + row * job->columns->grid.columns * job->states;
    if (job->threads) {
        add_thread(job, job->threads[row], row_ns);
        return;
    }
    for (size_t thread = FIRST_THREAD + row; thread < job->model->threads.count; thread += job->rows)
        if (job->selection->threads[thread])
            add_thread(job, thread, row_ns);
}

// With what the overview does not serve.
static void *fill_rows(struct job job)
{
    job.ns = allocate(job.rows, job.columns->grid.columns * job.states * sizeof *job.ns);
    for (size_t i = 0; i < COUNT_OF(job.columns->rest); i++) {
        each_window (window, job.model, job.columns->rest[i]) {
            job.window = window;
            window_for(job.model, window, job.rows, IN_PARALLEL, fill_row, &job);
        }
    }
    return job.ns;
}

static void *sum_rows(struct job job)
{
    job.rows = MIN(parallel_jobs(), MOST_TOTAL_PARTS);
    int64_t *ns = fill_rows(job);
    size_t row_size = job.columns->grid.columns * job.states;
    for (size_t row = 1; row < job.rows; row++)
        for (size_t i = 0; i < row_size; i++)
            ns[i] += ns[row * row_size + i];
    return ns;
}

struct state_column *state_columns_query(const struct model *model, const struct selection *selection,
                                         const uint32_t *threads, size_t count, size_t columns)
{
    AUTO_CHART_COLUMNS struct chart_columns plain = chart_columns_new(NULL, selection, columns);
    return fill_rows((struct job){model, selection, NULL, &plain, SHOWN_STATES, threads, count});
}

struct state_column *state_totals_query(const struct model *model, const struct selection *selection,
                                        size_t columns)
{
    AUTO_CHART_COLUMNS struct chart_columns plain = chart_columns_new(NULL, selection, columns);
    return sum_rows((struct job){model, selection, NULL, &plain, SHOWN_STATES});
}

struct detailed_column *detailed_columns_query(const struct stack_kinds *kinds, const struct model *model,
                                               const struct selection *selection, const uint32_t *threads,
                                               size_t count, const struct chart_columns *columns)
{
    struct detailed_column *rows =
        fill_rows((struct job){model, selection, kinds, columns, DETAILED_STATES, threads, count});
    overview_add_states(columns, kinds, threads, count, rows);
    return rows;
}

struct runnable_times runnable_query(const struct stack_kinds *kinds, const struct model *model,
                                     const struct selection *selection, const struct chart_columns *columns)
{
    int64_t *threads_ns = allocate(model->threads.count, sizeof *threads_ns);
    struct detailed_column *totals =
        sum_rows((struct job){model, selection, kinds, columns, DETAILED_STATES, .runnable_ns = threads_ns});
    overview_add_runnable(columns, kinds, selection, totals, threads_ns);
    return (struct runnable_times){totals, threads_ns};
}

void runnable_times_free(struct runnable_times *times)
{
    free(STEAL(times->totals));
    free(STEAL(times->threads_ns));
}
