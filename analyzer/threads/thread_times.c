// Each thread's time in each state, and its waits for a core.
#include "analyzer/threads/thread_times.h"

#include "base/parallel.h"
#include "base/percentiles.h"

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
    MOST_EXACT_WAITS = 6000000 // they take 100 MB
};

// What a thread's figures are made from, kept from window to window.
struct thread_work {
    duration_list waits;
    struct duration_histogram earlier_waits; // once there are too many to keep
    struct map causes;                       // how often each woke or preempted it
};

struct job {
    const struct model *model;
    const struct selection *selection;
    struct selection_times *times;
    struct thread_work *work; // by thread
    stretch_visitor *visit;   // or NULL
    void *context;
    struct interval window;
};

static void set_percentiles(struct latency *latency, struct percentiles percentiles)
{
    latency->median_ns = MIN(percentiles.median_ns, latency->max_ns);
    latency->p99_ns = MIN(percentiles.p99_ns, latency->max_ns);
}

static void latency_add(struct latency *sum, struct latency more)
{
    bool longer =
        more.max_ns > sum->max_ns || (more.max_ns == sum->max_ns && more.max_at_ns < sum->max_at_ns);
    if (more.count && (longer || !sum->count)) {
        sum->max_ns = more.max_ns;
        sum->max_at_ns = more.max_at_ns;
    }
    sum->count += more.count;
}

// Of those with equal counts, the first to get there leads.
static void blame(struct map *counts, const struct stretch *wait, struct culprit *leader)
{
    if (wait->cause == NO_THREAD || (wait->cause != OCCUPANT_IDLE && wait->cause < FIRST_THREAD))
        return;
    uint64_t key = map_key(wait->state, wait->cause);
    uint32_t count = map_get(counts, key);
    count = count == MAP_ABSENT ? 1 : count + 1;
    map_put(counts, key, count);
    if (count > leader->count)
        *leader = (struct culprit){wait->cause, count};
}

static bool in_window(const struct job *job, int64_t time_ns)
{
    return time_ns >= job->window.start_ns && time_ns < job->window.end_ns;
}

static void measure_wait(const struct job *job, uint32_t thread, const struct stretch *wait,
                         struct thread_times *times, struct thread_work *work)
{
    if (wait->has_slice && in_window(job, wait->end_ns)) {
        int64_t length_ns = wait->end_ns - wait->start_ns;
        array_push(&work->waits, length_ns);
        latency_add(&times->latency, (struct latency){1, .max_ns = length_ns, .max_at_ns = wait->start_ns});
    }
    if (in_window(job, wait->start_ns))
        blame(&work->causes, wait, wait->state == STATE_WOKEN ? &times->waker : &times->preempter);
    struct beside_idle beside = queues_beside_idle(job->times->queues, thread, wait);
    times->beside_idle_ns += beside.any_ns;
    times->beside_allowed_idle_ns += beside.allowed_ns;
}

// It works on copies, since its neighbours in the arrays are other workers'.
static void measure_thread(void *context, size_t thread)
{
    const struct job *job = context;
    if (thread < FIRST_THREAD || !job->selection->threads[thread])
        return;
    struct thread_times times = job->times->threads[thread];
    struct thread_work work = job->work[thread];
    struct stretch stretch;
    for (struct state_walk walk = state_walk(job->model, thread, job->window.start_ns, job->window.end_ns);
         state_next(&walk, &stretch);) {
        unsigned state = shown_state(job->selection, &stretch);
        int64_t within_ns =
            MAX(0, MIN(stretch.end_ns, job->window.end_ns) - MAX(stretch.start_ns, job->window.start_ns));
        times.state_ns[state] += within_ns;
        if (state == STATE_RUNNING) {
            times.listed |=
                within_ns || in_window(job, stretch.start_ns) || slice_ends_in_switch(&stretch.slice);
        } else if (state == STATE_PREEMPTED || state == STATE_WOKEN) {
            times.listed |= within_ns > 0;
            measure_wait(job, thread, &stretch, &times, &work);
        }
        if (job->visit && window_owns(job->window, job->selection, &stretch))
            job->visit(job->context, thread, &stretch);
    }
    job->times->threads[thread] = times;
    job->work[thread] = work;
}

static void bound_waits(const struct job *job)
{
    uint64_t waits = 0;
    for (size_t thread = FIRST_THREAD; thread < job->model->threads.count; thread++)
        waits += job->times->threads[thread].latency.count;
    job->times->percentiles_are_rounded = waits > MOST_EXACT_WAITS;
    for (size_t thread = FIRST_THREAD; waits > MOST_EXACT_WAITS && thread < job->model->threads.count;
         thread++)
        histogram_take(&job->work[thread].earlier_waits, &job->work[thread].waits);
}

static void finish_thread(void *context, size_t thread)
{
    const struct job *job = context;
    struct thread_times *times = &job->times->threads[thread];
    struct thread_work *work = &job->work[thread];
    map_free(&work->causes);
    if (!times->listed) {
        *times = (struct thread_times){0};
        return;
    }
    times->allowed_known = job->times->idle_known && queues_know_allowed(job->times->queues, thread);
    times->affinity = queues_affinity(job->times->queues, thread, job->selection->end_ns - 1);
    set_percentiles(&times->latency, job->times->percentiles_are_rounded
                                         ? histogram_percentiles(&work->earlier_waits)
                                         : percentiles_of(&work->waits));
}

static void pool_threads(const struct job *job)
{
    struct thread_times *all = &job->times->all;
    AUTO_ARRAY duration_list waits = {0};
    AUTO(histogram_free) struct duration_histogram histogram = {0};
    for (uint32_t thread = FIRST_THREAD; thread < job->model->threads.count; thread++) {
        const struct thread_times *times = &job->times->threads[thread];
        struct thread_work *work = &job->work[thread];
        for (unsigned state = 0; state < SHOWN_STATES; state++)
            all->state_ns[state] = add_capped(all->state_ns[state], times->state_ns[state]);
        all->listed |= times->listed;
        all->allowed_known |= times->allowed_known;
        all->beside_idle_ns = add_capped(all->beside_idle_ns, times->beside_idle_ns);
        all->beside_allowed_idle_ns = add_capped(all->beside_allowed_idle_ns, times->beside_allowed_idle_ns);
        latency_add(&all->latency, times->latency);
        if (times->listed && work->waits.count)
            memcpy(array_extend(&waits, work->waits.count), work->waits.items,
                   work->waits.count * sizeof *waits.items);
        if (times->listed)
            histogram_merge(&histogram, &work->earlier_waits);
        array_free(&work->waits);
        histogram_free(&work->earlier_waits);
    }
    set_percentiles(&all->latency, job->times->percentiles_are_rounded ? histogram_percentiles(&histogram)
                                                                       : percentiles_of(&waits));
    job->times->allowed_idle_known = all->allowed_known;
}

void selection_times_visit(const struct model *model, const struct selection *selection,
                           struct selection_times *times, stretch_visitor *visit, void *context)
{
    *times = (struct selection_times){
        .threads = allocate(model->threads.count, sizeof *times->threads),
        .idle_known = !model->facts.targets_only,
        .queues = queues_new(model, selection),
    };
    AUTO_FREE struct thread_work *work = allocate(model->threads.count, sizeof *work);
    struct job job = {model, selection, times, work, visit, context};
    each_window (window, model, selection_range(selection)) {
        job.window = window;
        queues_enter(times->queues, window);
        window_for(model, window, model->threads.count, IN_PARALLEL, measure_thread, &job);
        bound_waits(&job);
    }
    parallel_for(model->threads.count, finish_thread, &job);
    pool_threads(&job);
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
