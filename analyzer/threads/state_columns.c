// Threads' states, cut into the columns of a chart.
#include "analyzer/cores/occupancy.h"
#include "analyzer/threads/threads_view.h"
#include "base/parallel.h"

enum {
    TOTAL_PARTS = 32 // summed apart and in parallel
};

struct job {
    const struct model *model;
    const struct selection *selection;
    const uint32_t *threads;
    size_t columns;
    int64_t *edges_ns; // of the columns: one more than there are
    struct state_column *rows;
};

static struct job job_new(const struct model *model, const struct selection *selection, size_t rows,
                          size_t columns)
{
    struct job job = {model, selection, .columns = columns};
    job.rows = allocate(rows, columns * sizeof *job.rows);
    job.edges_ns = allocate(columns + 1, sizeof *job.edges_ns);
    for (size_t column = 0; columns && column <= columns; column++)
        job.edges_ns[column] = column_start_ns(selection->start_ns, selection->end_ns, columns, column);
    return job;
}

static void add_thread(const struct job *job, uint32_t thread, struct state_column *row)
{
    const struct selection *selection = job->selection;
    size_t column = 0;
    struct stretch stretch;
    for (struct state_walk walk = state_walk(job->model, thread, selection->start_ns, selection->end_ns);
         state_next(&walk, &stretch);) {
        unsigned state = shown_state(selection, &stretch);
        for (; column < job->columns; column++) {
            const int64_t *edges_ns = &job->edges_ns[column];
            row[column].ns[state] +=
                MAX(0, MIN(stretch.end_ns, edges_ns[1]) - MAX(stretch.start_ns, edges_ns[0]));
            if (stretch.end_ns < edges_ns[1])
                break;
        }
    }
}

static void fill_row(void *context, size_t row)
{
    const struct job *job = context;
    add_thread(job, job->threads[row], job->rows + row * job->columns);
}

struct state_column *state_columns_query(const struct model *model, const struct selection *selection,
                                         const uint32_t *threads, size_t count, size_t columns)
{
    struct job job = job_new(model, selection, count, columns);
    job.threads = threads;
    parallel_for(count, fill_row, &job);
    free(job.edges_ns);
    return job.rows;
}

static void fill_part(void *context, size_t part)
{
    const struct job *job = context;
    for (size_t thread = FIRST_THREAD + part; thread < job->model->threads.count; thread += TOTAL_PARTS)
        if (job->selection->threads[thread])
            add_thread(job, thread, job->rows + part * job->columns);
}

struct state_column *state_totals_query(const struct model *model, const struct selection *selection,
                                        size_t columns)
{
    struct job job = job_new(model, selection, TOTAL_PARTS, columns);
    parallel_for(TOTAL_PARTS, fill_part, &job);
    for (size_t i = columns; i < TOTAL_PARTS * columns; i++)
        for (unsigned state = 0; state < SHOWN_STATES; state++)
            job.rows[i % columns].ns[state] += job.rows[i].ns[state];
    free(job.edges_ns);
    return job.rows;
}
