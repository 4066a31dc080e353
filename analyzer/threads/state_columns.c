// Threads' states, cut into the columns of a chart.
#include "analyzer/model/sweep.h"
#include "analyzer/threads/detailed_states.h"
#include "analyzer/threads/threads_view.h"
#include "base/parallel.h"

enum {
    MOST_SHARED_COLUMNS = 1 << 18, // in all rows: 36 MB
    SWITCHES_WORTH_A_COLUMN = 4,
};

// Takes one thread's time in order.
struct row_filler {
    size_t row, column;
    int64_t runnable_ns;
    state_parts parts;
};

struct job {
    const struct model *model;
    const struct selection *selection;
    const struct stack_kinds *kinds;
    const struct chart_columns *columns;
    size_t states; // in each column
    const uint32_t
        *threads; // one for each row; NULL gives each worker of the sweep a row of selected threads
    size_t rows;
    int64_t *runnable_ns; // by thread. Where it is given, the other states are left out
    struct interval window;
    int64_t *ns;                // by row, column and state
    struct row_filler *fillers; // by thread
};

static inline void add_time(const struct job *job, struct row_filler *filler, unsigned state, int64_t from_ns,
                            int64_t to_ns)
{
    const struct column_grid *grid = &job->columns->grid;
    int64_t *ns = job->ns + filler->row * grid->columns * job->states + state;
    if (from_ns >= grid->edges_ns[filler->column] && to_ns < grid->edges_ns[filler->column + 1]) {
        ns[filler->column * job->states] += to_ns - from_ns;
        return;
    }
    each_column_part (part, grid, from_ns, to_ns) {
        ns[part.column * job->states] += part.ns;
        filler->column = part.column;
    }
}

static void add_stretches(void *context, struct sweep *sweep, uint32_t thread,
                          const struct stretch *stretches, size_t count)
{
    const struct job *job = context;
    struct row_filler *filler = &job->fillers[thread];
    if (!job->threads)
        filler->row = sweep->worker;
    for (const struct stretch *stretch = stretches; stretch < stretches + count; stretch++) {
        unsigned state = shown_state(job->selection, stretch);
        if (job->runnable_ns && state != STATE_RUNNING && state != STATE_PREEMPTED && state != STATE_WOKEN)
            continue;
        int64_t from_ns = MAX(stretch->start_ns, job->window.start_ns);
        int64_t to_ns = MIN(stretch->end_ns, job->window.end_ns);
        filler->runnable_ns += to_ns - from_ns;
        if (!job->kinds || !stretch_may_have_detail(job->kinds, thread, stretch)) {
            add_time(job, filler, state, from_ns, to_ns);
            continue;
        }
        stretch_detail(job->kinds, job->selection, thread, stretch, &filler->parts);
        array_each (part, &filler->parts)
            if (part->during.end_ns > from_ns && part->during.start_ns < to_ns)
                add_time(job, filler, part->state, MAX(part->during.start_ns, from_ns),
                         MIN(part->during.end_ns, to_ns));
    }
}

// With what the overview does not serve.
static void *fill_rows(struct job job)
{
    size_t threads = job.model->threads.count;
    AUTO_FREE struct row_filler *fillers = job.fillers = allocate(threads, sizeof *fillers);
    AUTO_FREE bool *has_row = allocate(threads, sizeof *has_row);
    for (size_t row = 0; job.threads && row < job.rows; row++) {
        has_row[job.threads[row]] = true;
        fillers[job.threads[row]].row = row;
    }
    job.ns = allocate(job.rows, job.columns->grid.columns * job.states * sizeof *job.ns);
    for (size_t i = 0; i < COUNT_OF(job.columns->rest); i++) {
        each_sweep_window (window, job.model, job.columns->rest[i]) {
            job.window = window;
            states_sweep(job.model, job.threads ? has_row : job.selection->threads, window, IN_PARALLEL,
                         add_stretches, &job);
        }
    }
    for (size_t thread = 0; thread < threads; thread++) {
        if (job.runnable_ns)
            job.runnable_ns[thread] = fillers[thread].runnable_ns;
        array_free(&fillers[thread].parts);
    }
    return job.ns;
}

static void *sum_rows(struct job job)
{
    job.rows = MIN(parallel_jobs(), MOST_SWEEP_WORKERS);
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

void thread_rows_free(struct thread_rows *rows)
{
    array_free(&rows->threads);
    free(STEAL(rows->columns));
}

// NULL where the rows would cost more than another sweep.
static const struct thread_rows *shared_rows(const struct stack_kinds *kinds, const struct model *model,
                                             const struct selection *selection,
                                             const struct chart_columns *columns)
{
    struct thread_rows *rows = columns->shared_rows;
    struct thread_rows asked = {model, selection_range(selection), columns->grid.columns, kinds};
    if (!rows || columns->overview)
        return NULL;
    for (uint32_t thread = FIRST_THREAD; thread < model->threads.count; thread++)
        if (selection->threads[thread])
            array_push(&asked.threads, thread);
    int64_t length_ns = MIN(asked.range.end_ns, model->end_ns) - asked.range.start_ns;
    double switches = (double)model->switch_count * (double)length_ns / (double)MAX(model->end_ns, 1);
    double cells = (double)asked.threads.count * (double)asked.column_count;
    if (!asked.threads.count || !asked.column_count ||
        cells > MIN(MOST_SHARED_COLUMNS, switches / SWITCHES_WORTH_A_COLUMN) ||
        length_ns < (int64_t)asked.column_count) {
        thread_rows_free(&asked);
        return NULL;
    }
    bool is_known =
        rows->columns && rows->model == model && rows->range.start_ns == asked.range.start_ns &&
        rows->range.end_ns == asked.range.end_ns && rows->column_count == asked.column_count &&
        rows->is_detailed == asked.is_detailed && rows->threads.count == asked.threads.count &&
        memcmp(rows->threads.items, asked.threads.items, asked.threads.count * sizeof(uint32_t)) == 0;
    if (is_known) {
        thread_rows_free(&asked);
        return rows;
    }
    thread_rows_free(rows);
    *rows = asked;
    rows->columns = fill_rows((struct job){model, selection, kinds, columns, DETAILED_STATES,
                                           asked.threads.items, asked.threads.count});
    return rows;
}

static struct detailed_column *copy_rows(const struct thread_rows *rows, const uint32_t *threads,
                                         size_t count)
{
    size_t row_bytes = rows->column_count * sizeof *rows->columns;
    struct detailed_column *copies = allocate(count, row_bytes);
    for (size_t from = 0; from < rows->threads.count; from++)
        for (size_t to = 0; to < count; to++)
            if (threads[to] == rows->threads.items[from])
                memcpy(copies + to * rows->column_count, rows->columns + from * rows->column_count,
                       row_bytes);
    return copies;
}

static struct detailed_column *total_runnable(const struct thread_rows *rows, int64_t *threads_ns)
{
    static const unsigned states[] = {STATE_RUNNING, STATE_PREEMPTED, STATE_WOKEN, STATE_THROTTLED};
    struct detailed_column *totals = allocate(rows->column_count, sizeof *totals);
    const struct detailed_column *own = rows->columns;
    array_each (thread, &rows->threads) {
        for (size_t column = 0; column < rows->column_count; column++, own++) {
            for (const unsigned *state = states; state < states + COUNT_OF(states); state++) {
                totals[column].ns[*state] += own->ns[*state];
                threads_ns[*thread] += own->ns[*state];
            }
        }
    }
    return totals;
}

struct detailed_column *detailed_columns_query(const struct stack_kinds *kinds, const struct model *model,
                                               const struct selection *selection, const uint32_t *threads,
                                               size_t count, const struct chart_columns *columns)
{
    bool are_selected = true;
    for (size_t i = 0; i < count; i++)
        are_selected &= selection->threads[threads[i]];
    const struct thread_rows *shared = are_selected ? shared_rows(kinds, model, selection, columns) : NULL;
    if (shared)
        return copy_rows(shared, threads, count);
    struct detailed_column *rows =
        fill_rows((struct job){model, selection, kinds, columns, DETAILED_STATES, threads, count});
    overview_add_states(columns, kinds, threads, count, rows);
    return rows;
}

struct runnable_times runnable_query(const struct stack_kinds *kinds, const struct model *model,
                                     const struct selection *selection, const struct chart_columns *columns)
{
    int64_t *threads_ns = allocate(model->threads.count, sizeof *threads_ns);
    const struct thread_rows *shared = shared_rows(kinds, model, selection, columns);
    if (shared)
        return (struct runnable_times){total_runnable(shared, threads_ns), threads_ns};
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
