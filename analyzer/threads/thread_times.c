// Each thread's time in each state, and its waits for a core.
#include "analyzer/threads/thread_times.h"

#include "analyzer/threads/thread_sums.h"
#include "base/parallel.h"

const struct state_name state_names[] = {
    [STATE_RUNNING] = {"running", "Running"},
    [STATE_PREEMPTED] = {"preempted", "Preempted"},
    [STATE_WOKEN] = {"woken", "Woken, waiting for a core"},
    [STATE_SLEEPING] = {"sleeping", "Sleeping"},
    [STATE_UNINTERRUPTIBLE] = {"uninterruptible", "Uninterruptible"},
    [STATE_STOPPED] = {"stopped", "Stopped"},
    [STATE_UNKNOWN] = {"unknown", "Unknown"},
    [STATE_ELSEWHERE] = {"elsewhere", "On other cores"},
};

enum {
    MOST_EXACT_WAITS = 6000000 // they take 50 MB
};

struct job {
    const struct model *model;
    const struct selection *selection;
    struct selection_times *times;
    struct thread_sums *sums; // by thread
};

static void set_percentiles(struct latency *latency, struct percentiles percentiles)
{
    latency->median_ns = MIN(percentiles.median_ns, latency->max_ns);
    latency->p99_ns = MIN(percentiles.p99_ns, latency->max_ns);
}

static void bound_waits(const struct job *job)
{
    uint64_t waits = 0;
    for (size_t thread = FIRST_THREAD; thread < job->model->threads.count; thread++)
        waits += job->sums[thread].times.latency.count;
    job->times->percentiles_are_rounded = waits > MOST_EXACT_WAITS;
    for (size_t thread = FIRST_THREAD; waits > MOST_EXACT_WAITS && thread < job->model->threads.count;
         thread++)
        histogram_take(&job->sums[thread].earlier_waits, &job->sums[thread].waits);
}

static struct culprit take_most_frequent(ledger *counts)
{
    struct ledger_entry most = ledger_take_largest(counts, FIRST_TO_GET_THERE);
    return (struct culprit){most.key, most.amount};
}

static void finish_thread(void *context, size_t thread)
{
    const struct job *job = context;
    struct thread_sums *sums = &job->sums[thread];
    struct thread_times *times = &sums->times;
    times->waker = take_most_frequent(&sums->wakers);
    times->preempter = take_most_frequent(&sums->preempters);
    if (!times->listed)
        return;
    times->allowed_known = job->times->idle_known && queues_know_allowed(job->times->queues, thread);
    times->affinity = queues_affinity(job->times->queues, thread, job->selection->end_ns - 1);
    set_percentiles(&times->latency, job->times->percentiles_are_rounded
                                         ? histogram_percentiles(&sums->earlier_waits)
                                         : percentiles_of(&sums->waits));
    job->times->threads[thread] = *times;
}

static void pool_threads(const struct job *job)
{
    struct thread_times *all = &job->times->all;
    AUTO_ARRAY ARRAY(duration_list) waits = {0};
    AUTO(histogram_free) struct duration_histogram histogram = {0};
    for (uint32_t thread = FIRST_THREAD; thread < job->model->threads.count; thread++) {
        const struct thread_times *times = &job->times->threads[thread];
        if (!times->listed)
            continue;
        for (unsigned state = 0; state < SHOWN_STATES; state++)
            all->state_ns[state] = add_capped(all->state_ns[state], times->state_ns[state]);
        all->listed = true;
        all->allowed_known |= times->allowed_known;
        all->beside_idle_ns = add_capped(all->beside_idle_ns, times->beside_idle_ns);
        all->beside_allowed_idle_ns = add_capped(all->beside_allowed_idle_ns, times->beside_allowed_idle_ns);
        latency_add(&all->latency, times->latency);
        array_push(&waits, job->sums[thread].waits);
        histogram_merge(&histogram, &job->sums[thread].earlier_waits);
    }
    set_percentiles(&all->latency, job->times->percentiles_are_rounded
                                       ? histogram_percentiles(&histogram)
                                       : percentiles_of_lists(waits.items, waits.count));
    job->times->allowed_idle_known = all->allowed_known;
}

struct thread_sums *selection_times_measure(const struct model *model, const struct selection *selection,
                                            const struct stack_kinds *kinds, struct kept_sums *kept,
                                            struct selection_times *times)
{
    *times = (struct selection_times){
        .threads = allocate(model->threads.count, sizeof *times->threads),
        .idle_known = !model->facts.targets_only,
        .queues = queues_new(model, selection),
    };
    struct job job = {model, selection, times, allocate(model->threads.count, sizeof *job.sums)};
    struct measuring measuring = {model, selection, times->queues, kinds, job.sums};
    for (struct interval rest = selection_range(selection); rest.start_ns < rest.end_ns;) {
        rest.start_ns = kept_sums_measure(kept, &measuring, rest);
        bound_waits(&job);
    }
    parallel_for(model->threads.count, finish_thread, &job);
    pool_threads(&job);
    for (size_t thread = 0; thread < model->threads.count; thread++) {
        array_free(&job.sums[thread].waits);
        histogram_free(&job.sums[thread].earlier_waits);
    }
    return job.sums;
}

void selection_times_query(const struct model *model, const struct selection *selection,
                           struct selection_times *times)
{
    free(selection_times_measure(model, selection, NULL, NULL, times));
}

void warn_of_rounded_percentiles(const struct selection_times *times, struct result *result)
{
    if (times->percentiles_are_rounded)
        result_warn(result,
                    "the range has over %s waits, so their medians and 99th percentiles are within %d%%, not "
                    "exact; a shorter --zoom gives exact ones",
                    format_count(MOST_EXACT_WAITS).text, HISTOGRAM_ERROR_PERCENT);
}

void selection_times_free(struct selection_times *times)
{
    queues_free(STEAL(times->queues));
    free(STEAL(times->threads));
}

int64_t life_ns(const struct thread_times *times)
{
    int64_t sum_ns = 0;
    for (unsigned state = 0; state < SHOWN_STATES; state++)
        sum_ns = add_capped(sum_ns, times->state_ns[state]);
    return sum_ns;
}
