// Each thread's time in each state, and its waits for a core.
#include "analyzer/threads/thread_times.h"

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

typedef ARRAY(int64_t) durations;

struct job {
    const struct model *model;
    const struct selection *selection;
    struct selection_times *times;
    durations *waits; // by thread
};

// Moves the value of that rank, from 0, to its place: none before it is larger, and none after it smaller.
static int64_t select_rank(int64_t *values, ptrdiff_t count, ptrdiff_t rank)
{
    for (ptrdiff_t low = 0, high = count - 1, round = 0; low < high; round++) {
        int64_t pivot = values[low + hash_mix(round, count) % (high - low + 1)];
        ptrdiff_t i = low, j = high;
        while (i <= j) {
            while (values[i] < pivot)
                i++;
            while (values[j] > pivot)
                j--;
            if (i <= j) {
                int64_t held = values[i];
                values[i++] = values[j];
                values[j--] = held;
            }
        }
        if (j < rank)
            low = i;
        if (rank < i)
            high = j;
    }
    return values[rank];
}

static void find_percentiles(durations *waits, struct latency *latency)
{
    if (!waits->count)
        return;
    size_t p99_count = (waits->count * 99 + 99) / 100;
    latency->p99_ns = select_rank(waits->items, waits->count, p99_count - 1);
    latency->median_ns = select_rank(waits->items, p99_count, (waits->count - 1) / 2);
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

static bool in_range(const struct selection *selection, int64_t time_ns)
{
    return time_ns >= selection->start_ns && time_ns < selection->end_ns;
}

static void measure_wait(const struct job *job, uint32_t thread, const struct stretch *wait,
                         struct map *counts)
{
    struct thread_times *times = &job->times->threads[thread];
    if (wait->has_slice && in_range(job->selection, wait->end_ns)) {
        int64_t length_ns = wait->end_ns - wait->start_ns;
        array_push(&job->waits[thread], length_ns);
        latency_add(&times->latency, (struct latency){1, .max_ns = length_ns, .max_at_ns = wait->start_ns});
    }
    if (in_range(job->selection, wait->start_ns))
        blame(counts, wait, wait->state == STATE_WOKEN ? &times->waker : &times->preempter);
    struct beside_idle beside = queues_beside_idle(job->times->queues, thread, wait);
    times->beside_idle_ns += beside.any_ns;
    times->beside_allowed_idle_ns += beside.allowed_ns;
}

static void measure_thread(void *context, size_t thread)
{
    const struct job *job = context;
    const struct selection *selection = job->selection;
    if (thread < FIRST_THREAD || !selection->threads[thread])
        return;
    struct thread_times *times = &job->times->threads[thread];
    AUTO(map_free) struct map counts = {0};
    struct stretch stretch;
    for (struct state_walk walk = state_walk(job->model, thread, selection->start_ns, selection->end_ns);
         state_next(&walk, &stretch);) {
        unsigned state = shown_state(selection, &stretch);
        int64_t within_ns = stretch_ns_within(&stretch, selection);
        times->state_ns[state] += within_ns;
        if (state == STATE_RUNNING) {
            times->listed |=
                within_ns || in_range(selection, stretch.start_ns) || slice_ends_in_switch(&stretch.slice);
        } else if (state == STATE_PREEMPTED || state == STATE_WOKEN) {
            times->listed |= within_ns > 0;
            measure_wait(job, thread, &stretch, &counts);
        }
    }
    times->allowed_known = job->times->idle_known && queues_know_allowed(job->times->queues, thread);
    times->affinity = queues_affinity(job->times->queues, thread, selection->end_ns - 1);
    find_percentiles(&job->waits[thread], &times->latency);
    if (!times->listed)
        *times = (struct thread_times){0};
}

static void pool_threads(const struct job *job)
{
    struct thread_times *all = &job->times->all;
    AUTO_ARRAY durations waits = {0};
    for (uint32_t thread = FIRST_THREAD; thread < job->model->threads.count; thread++) {
        const struct thread_times *times = &job->times->threads[thread];
        for (unsigned state = 0; state < SHOWN_STATES; state++)
            all->state_ns[state] += times->state_ns[state];
        all->listed |= times->listed;
        all->allowed_known |= times->allowed_known;
        all->beside_idle_ns += times->beside_idle_ns;
        all->beside_allowed_idle_ns += times->beside_allowed_idle_ns;
        latency_add(&all->latency, times->latency);
        if (times->latency.count)
            memcpy(array_extend(&waits, times->latency.count), job->waits[thread].items,
                   times->latency.count * sizeof *waits.items);
        array_free(&job->waits[thread]);
    }
    find_percentiles(&waits, &all->latency);
    job->times->allowed_idle_known = all->allowed_known;
}

void selection_times_query(const struct model *model, const struct selection *selection,
                           struct selection_times *times)
{
    *times = (struct selection_times){
        .threads = allocate(model->threads.count, sizeof *times->threads),
        .idle_known = !model->facts.targets_only,
        .queues = queues_new(model, selection),
    };
    AUTO_FREE durations *waits = allocate(model->threads.count, sizeof *waits);
    struct job job = {model, selection, times, waits};
    parallel_for(model->threads.count, measure_thread, &job);
    pool_threads(&job);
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
        sum_ns += times->state_ns[state];
    return sum_ns;
}
