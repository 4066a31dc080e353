// Measures each pool's load, and the wake-ups between pools.
#include "analyzer/advice/workload.h"

#include "analyzer/cores/distances.h"
#include "analyzer/model/sweep.h"
#include "analyzer/model/tally.h"
#include "analyzer/threads/thread_times.h"
#include "base/buffer.h"
#include "base/text.h"

#include <ctype.h>
#include <fnmatch.h>

#define NO_POOL UINT32_MAX

void load_add(struct load *sum, const struct load *more)
{
    for (size_t i = 0; i < LOAD_WINDOWS; i++)
        sum->in[i] += more->in[i];
}

double load_peak(const struct load *load)
{
    double peak = 0;
    for (size_t i = 0; i < LOAD_WINDOWS; i++)
        peak = MAX(peak, load->in[i]);
    return peak;
}

double load_mean(const struct load *load)
{
    double sum = 0;
    for (size_t i = 0; i < LOAD_WINDOWS; i++)
        sum += load->in[i];
    return sum / LOAD_WINDOWS;
}

bool core_is_slow(const struct workload *workload, const struct topology *topology, unsigned core)
{
    const struct core_place *place = topology_find(topology, core);
    // Cores of one kind differ by a few percent, since the best of them are allowed a higher clock.
    return place && place->capacity < workload->fastest * 0.85;
}

struct thread_work {
    struct load load;
    int64_t preempted_ns, on_slow_cores_ns;
};

struct measuring {
    struct workload *workload;
    const struct model *model;
    const struct selection *selection;
    uint32_t *pool_of; // by thread
    struct thread_work *work;
    struct interval window;
    struct map link_places;
};

static void load_add_span(struct load *load, const struct selection *selection, int64_t start_ns,
                          int64_t end_ns)
{
    double window_ns = (double)(selection->end_ns - selection->start_ns) / LOAD_WINDOWS;
    double from = (double)MAX(start_ns - selection->start_ns, 0) / window_ns;
    double to = (double)(end_ns - selection->start_ns) / window_ns;
    for (int window = (int)from; window < LOAD_WINDOWS && window < to; window++)
        load->in[window] += MIN(to, window + 1) - MAX(from, window);
}

static void add_stretch(void *context, uint32_t thread, const struct stretch *stretch)
{
    struct measuring *measuring = context;
    const struct selection *selection = measuring->selection;
    struct thread_work *work = &measuring->work[thread];
    if (stretch->state == STATE_PREEMPTED)
        work->preempted_ns += stretch_ns_within(stretch, selection);
    else if (stretch->state != STATE_RUNNING)
        return;
    else if (core_is_slow(measuring->workload, &measuring->model->facts.topology, stretch->core))
        work->on_slow_cores_ns += stretch_ns_within(stretch, selection);
    load_add_span(&work->load, selection, stretch->start_ns, stretch->end_ns);
}

// What a rule or a shell would take for more than a letter becomes ?, and each number becomes `digits`.
static char *glob_for(const char *name, const char *digits)
{
    struct buffer glob = {0};
    for (const char *at = name; *at; at++) {
        unsigned char letter = *at;
        bool is_edge = at == name || !at[1];
        if (digits && isdigit(letter))
            buffer_text(&glob, isdigit((unsigned char)at[1]) ? "" : digits);
        else
            buffer_u8(&glob, !isprint(letter) || strchr("*?[\\;'", letter) || (letter == ' ' && is_edge)
                                 ? '?'
                                 : letter);
    }
    buffer_text(&glob, glob.size ? "" : "*");
    return buffer_steal(&glob);
}

static bool matches_another(const struct measuring *measuring, uint32_t pool, const char *glob)
{
    for (uint32_t thread = FIRST_THREAD; thread < measuring->model->threads.count; thread++)
        if (measuring->pool_of[thread] != NO_POOL && measuring->pool_of[thread] != pool &&
            fnmatch(glob, thread_name(measuring->model, thread), 0) == 0)
            return true;
    return false;
}

static void name_pools(const struct measuring *measuring)
{
    const struct model *model = measuring->model;
    struct workload *workload = measuring->workload;
    AUTO_FREE bool *names_differ = allocate(workload->pools.count, sizeof *names_differ);
    for (uint32_t thread = FIRST_THREAD; thread < model->threads.count; thread++) {
        uint32_t pool = measuring->pool_of[thread];
        if (pool != NO_POOL)
            names_differ[pool] |= model->threads.items[thread].name !=
                                  model->threads.items[workload->pools.items[pool].a_thread].name;
    }
    for (uint32_t index = 0; index < workload->pools.count; index++) {
        struct pool *pool = &workload->pools.items[index];
        const char *name = thread_name(model, pool->a_thread);
        pool->glob = glob_for(name, names_differ[index] ? "*" : NULL);
        if (names_differ[index] && matches_another(measuring, index, pool->glob)) {
            free(pool->glob);
            pool->glob = glob_for(name, "[0-9]*");
        }
    }
}

static void gather_pools(struct measuring *measuring)
{
    const struct model *model = measuring->model;
    struct workload *workload = measuring->workload;
    AUTO_FREE uint32_t *leaders = allocate(model->threads.count, sizeof *leaders);
    AUTO_RESULT struct result *groups = groups_query(model, measuring->selection, GROUP_BY_NAME, leaders);
    AUTO_FREE struct tally *tallies = tally_threads(model, measuring->selection);
    for (size_t thread = 0; thread < model->threads.count; thread++)
        measuring->pool_of[thread] = NO_POOL;
    array_each (group, &groups->tables.items[0]->rows) {
        measuring->pool_of[group->id] = workload->pools.count;
        array_push(&workload->pools, {.a_thread = group->id});
    }
    for (uint32_t thread = FIRST_THREAD; thread < model->threads.count; thread++) {
        uint32_t index = measuring->pool_of[thread] = measuring->pool_of[leaders[thread]];
        if (index == NO_POOL)
            continue;
        struct pool *pool = &workload->pools.items[index];
        const struct thread_work *work = &measuring->work[thread];
        pool->threads++;
        pool->busy_threads += load_mean(&work->load) >= BUSY_SHARE;
        load_add(&pool->load, &work->load);
        pool->run_ns += tallies[thread].run_ns;
        pool->crossings += tally_cross_core(&tallies[thread]);
        pool->preempted_ns += work->preempted_ns;
        pool->on_slow_cores_ns += work->on_slow_cores_ns;
    }
}

static void add_wake(struct measuring *measuring, const struct stay *stay)
{
    struct map *links = &measuring->link_places;
    struct workload *workload = measuring->workload;
    const struct wake *wake = &stay->wake;
    uint32_t woken = measuring->pool_of[stay->slice.occupant];
    uint32_t waking =
        wake->waker < measuring->model->threads.count ? measuring->pool_of[wake->waker] : NO_POOL;
    workload->pools.items[woken].wakes++;
    if (waking == NO_POOL || wake->core == NO_CORE)
        return;
    uint64_t key = map_key(MIN(waking, woken), MAX(waking, woken));
    if (map_get(links, key) == MAP_ABSENT) {
        map_put(links, key, workload->links.count);
        array_push(&workload->links, {{MIN(waking, woken), MAX(waking, woken)}});
    }
    struct link *link = &workload->links.items[map_get(links, key)];
    link->wakes++;
    if (wake->core == stay->slice.core)
        return;
    enum distance distance =
        topology_distance(&measuring->model->facts.topology, wake->core, stay->slice.core);
    link->across_cores++;
    link->across_caches += distance == DISTANCE_SOCKET || distance == DISTANCE_REMOTE;
}

static int busiest_first(const void *left, const void *right)
{
    const struct link *a = left, *b = right;
    return COMPARE(b->wakes, a->wakes) ?: COMPARE(a->pools[0], b->pools[0]) ?: COMPARE(a->pools[1], b->pools[1]);
}

static void add_stay(void *context, struct sweep *sweep, uint32_t thread, const struct slice *last,
                     const struct stay *stay)
{
    (void)sweep, (void)last;
    struct measuring *measuring = context;
    if (!stay || stay->slice.start_ns >= measuring->window.end_ns)
        return;
    core_set_add(&measuring->workload->pools.items[measuring->pool_of[thread]].cores_used, stay->slice.core);
    if (stay->wake.known && stay->slice.start_ns >= measuring->window.start_ns)
        add_wake(measuring, stay);
}

static void follow_stays(struct measuring *measuring)
{
    const struct model *model = measuring->model;
    AUTO_FREE bool *pooled = allocate(model->threads.count, sizeof *pooled);
    for (uint32_t thread = FIRST_THREAD; thread < model->threads.count; thread++)
        pooled[thread] = measuring->pool_of[thread] != NO_POOL;
    each_sweep_window (window, model, selection_range(measuring->selection)) {
        measuring->window = window;
        sweep_stays(model, pooled, window, ONE_BY_ONE, add_stay, measuring);
    }
    map_free(&measuring->link_places);
    array_sort(&measuring->workload->links, busiest_first);
}

static struct load *measure_others(const struct model *model, const struct selection *selection)
{
    struct load *others = allocate(model->cores.count, sizeof *others);
    struct interval range = {selection->start_ns, selection->end_ns};
    each_window (window, model, range)
        for (unsigned core = 0; core < model->cores.count; core++)
            each_row (slice, core_slices(model, core, window))
                if (slice->occupant >= FIRST_THREAD && !selection->threads[slice->occupant])
                    load_add_span(&others[core], selection, MAX(slice->start_ns, window.start_ns),
                                  MIN(slice->end_ns, window.end_ns));
    return others;
}

bool *movable_threads(const struct model *model, const struct selection *selection)
{
    static const char *const kernel_threads[] = {"kworker/", "ksoftirqd/", "migration/", "cpuhp/",
                                                 "irq/",     "rcu_",       "rcuc/",      "ktimers/"};
    bool *movable = allocate(model->threads.count, sizeof *movable);
    for (uint32_t thread = FIRST_THREAD; thread < model->threads.count; thread++) {
        movable[thread] = selection->threads[thread];
        for (size_t i = 0; i < COUNT_OF(kernel_threads); i++)
            movable[thread] &= !starts_with(thread_name(model, thread), kernel_threads[i]);
    }
    return movable;
}

void workload_measure(struct workload *workload, const struct model *model, const struct selection *selection)
{
    *workload = (struct workload){
        .recorded_ns = MAX(model_recorded_ns(model, selection->start_ns, selection->end_ns), 1)};
    array_each (place, &model->facts.topology.cores)
        workload->fastest = MAX(workload->fastest, place->capacity);
    AUTO_FREE uint32_t *pool_of = allocate(model->threads.count, sizeof *pool_of);
    AUTO_FREE struct thread_work *work = allocate(model->threads.count, sizeof *work);
    struct measuring measuring = {workload, model, selection, pool_of, work};
    states_visit(model, selection, add_stretch, &measuring);
    gather_pools(&measuring);
    name_pools(&measuring);
    follow_stays(&measuring);
    workload->others = measure_others(model, selection);
}

void workload_free(struct workload *workload)
{
    array_each (pool, &workload->pools)
        free(pool->glob);
    array_free(&workload->pools);
    array_free(&workload->links);
    free(workload->others);
}
