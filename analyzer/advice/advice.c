// Hands out cores: first to teams that take turns, then to busy threads, then to teams that share a cache,
// and what is left to all the others.
#include "analyzer/advice/advice.h"

#include "analyzer/advice/rules.h"
#include "analyzer/advice/staying_interrupts.h"
#include "analyzer/cores/distances.h"
#include "base/buffer.h"
#include "base/units.h"

#include <math.h>

#define FULLEST 0.8          // of a set of cores that threads share: beyond it, they queue
#define LEAST_WAKE_SHARE 0.2 // of a pool's wake-ups, for a link to count
#define LEAST_HARM_SHARE 0.1 // of wake-ups that leave a cache, or of time on slow cores
#define LEAST_PREEMPTED_SHARE 0.02
#define LONGEST_TURN_NS (200 * NS_PER_US)
#define HANDOVER_NS (5 * NS_PER_US) // for a thread to wake another core and fall asleep

enum {
    LEAST_WAKES_A_SECOND = 20,
    LEAST_CROSSINGS_A_SECOND = 2,
};

// Pools that wake each other. A pool that wakes none is a team by itself.
struct team {
    struct load load;
    struct link wakes; // all its links together
    uint32_t threads;
    int64_t run_ns;
    struct core_set cache; // the cores of the last-level cache that it was given, if it was
};

struct adviser {
    const struct model *model;
    const struct topology *topology;
    struct workload work;
    uint32_t *team_of;    // by pool: the pool that stands for its team
    struct team *teams;   // by that pool
    bool *placed;         // by pool
    struct core_set free; // not yet given to anyone alone
    struct load *shared;  // by core: its part of the load of those that share it
    rule_list rules;
    char *interrupts; // evidence, where cores are left out for theirs
    char *refusal;    // why there is no placement
};

static void adviser_free(struct adviser *adviser)
{
    workload_free(&adviser->work);
    rules_free(&adviser->rules);
    void *owned[] = {adviser->team_of, adviser->teams,      adviser->placed,
                     adviser->shared,  adviser->interrupts, adviser->refusal};
    for (size_t i = 0; i < COUNT_OF(owned); i++)
        free(owned[i]);
}

static double a_second(const struct adviser *adviser, uint64_t count)
{
    return (double)count * NS_PER_S / (double)adviser->work.recorded_ns;
}

static double share(double part, double whole)
{
    return whole > 0 ? part / whole : 0;
}

// Those of `among` that are no farther from the core than this.
static struct core_set cores_near(const struct adviser *adviser, const struct core_set *among, unsigned core,
                                  enum distance farthest)
{
    struct core_set near = {0};
    core_set_each (other, among)
        if (other == core || topology_distance(adviser->topology, core, other) <= farthest)
            core_set_add(&near, other);
    return near;
}

static struct core_set cores_without(const struct core_set *cores, const struct core_set *left_out)
{
    struct core_set kept = {0};
    core_set_each (core, cores)
        if (!core_set_has(left_out, core))
            core_set_add(&kept, core);
    return kept;
}

// Other programs count by their mean, since their bursts need not meet ours again.
static double others_on(const struct adviser *adviser, const struct core_set *cores)
{
    double load = 0;
    core_set_each (core, cores)
        load += core < adviser->model->cores.count ? load_mean(&adviser->work.others[core]) : 0;
    return load;
}

// How many cores' worth the set would still have to spare, at its fullest, with this load on it too.
static double room_with(const struct adviser *adviser, const struct core_set *cores, struct load load)
{
    core_set_each (core, cores)
        load_add(&load, &adviser->shared[core]);
    return FULLEST * core_set_count(cores) - load_peak(&load) - others_on(adviser, cores);
}

// The free cores of the last-level cache that has most room for the load.
static struct core_set roomiest_cache(const struct adviser *adviser, struct load load)
{
    struct core_set best = {0}, unseen = adviser->free;
    for (unsigned core; (core = core_set_next(&unseen, 0)) < MAX_CORES;) {
        struct core_set cache = cores_near(adviser, &unseen, core, DISTANCE_CACHE);
        unseen = cores_without(&unseen, &cache);
        if (!core_set_count(&best) || room_with(adviser, &cache, load) > room_with(adviser, &best, load))
            best = cache;
    }
    return best;
}

static struct load load_unplaced(const struct adviser *adviser, const struct team *team)
{
    struct load load = {0};
    for (size_t pool = 0; pool < adviser->work.pools.count; pool++)
        if (!adviser->placed[pool] && (!team || team == &adviser->teams[adviser->team_of[pool]]))
            load_add(&load, &adviser->work.pools.items[pool].load);
    return load;
}

// Leaves out the cores whose interrupts are heavy, and would stay.
static void avoid_interrupts(struct adviser *adviser, const struct selection *selection)
{
    AUTO_FREE double *taken = staying_interrupt_shares(adviser->model, selection);
    struct core_set heavy = {0};
    double most = 0;
    core_set_each (core, &adviser->free) {
        if (taken[core] < HEAVY_INTERRUPT_SHARE)
            continue;
        core_set_add(&heavy, core);
        array_each (pool, &adviser->work.pools)
            most = core_set_has(&pool->cores_used, core) ? MAX(most, taken[core]) : most;
    }
    struct core_set calm = cores_without(&adviser->free, &heavy);
    if (!core_set_count(&calm) || room_with(adviser, &calm, load_unplaced(adviser, NULL)) < 0)
        return;
    adviser->free = calm;
    AUTO_FREE char *list = core_set_format(&heavy);
    if (most >= HEAVY_INTERRUPT_SHARE)
        adviser->interrupts =
            string_format("Interrupts took up to %.0f%% of core%s %s, where the program also ran.",
                          100 * most, plural(core_set_count(&heavy)), list);
}

static bool link_counts(const struct adviser *adviser, const struct link *link)
{
    const struct pool *pools = adviser->work.pools.items;
    double wakes = (double)(pools[link->pools[0]].wakes +
                            (link->pools[0] != link->pools[1] ? pools[link->pools[1]].wakes : 0));
    return a_second(adviser, link->wakes) >= LEAST_WAKES_A_SECOND &&
           share((double)link->wakes, wakes) >= LEAST_WAKE_SHARE;
}

static void add_wakes(struct link *sum, const struct link *more)
{
    sum->wakes += more->wakes;
    sum->across_cores += more->across_cores;
    sum->across_caches += more->across_caches;
}

// The busiest links first, and only while the team still fits in one cache's cores.
static void form_teams(struct adviser *adviser)
{
    for (uint32_t index = 0; index < adviser->work.pools.count; index++) {
        const struct pool *pool = &adviser->work.pools.items[index];
        adviser->team_of[index] = index;
        adviser->teams[index] = (struct team){pool->load, .threads = pool->threads, .run_ns = pool->run_ns};
    }
    array_each (link, &adviser->work.links) {
        if (!link_counts(adviser, link))
            continue;
        uint32_t kept = adviser->team_of[link->pools[0]], joining = adviser->team_of[link->pools[1]];
        struct team both = adviser->teams[kept];
        if (joining != kept) {
            load_add(&both.load, &adviser->teams[joining].load);
            add_wakes(&both.wakes, &adviser->teams[joining].wakes);
            both.threads += adviser->teams[joining].threads;
            both.run_ns += adviser->teams[joining].run_ns;
        }
        add_wakes(&both.wakes, link);
        struct core_set cache = roomiest_cache(adviser, both.load);
        if (room_with(adviser, &cache, both.load) < 0 && load_peak(&both.load) > 1)
            continue;
        adviser->teams[joining] = (struct team){0};
        adviser->teams[kept] = both;
        for (size_t pool = 0; pool < adviser->work.pools.count; pool++)
            adviser->team_of[pool] = adviser->team_of[pool] == joining ? kept : adviser->team_of[pool];
    }
}

// The logical cores of the best free physical core of `among`: the fast kind first, then the one that other
// programs use least, in tenths, then the last. None that they keep busy will do, since they may be pinned
// there.
static struct core_set best_physical_core(const struct adviser *adviser, const struct core_set *among,
                                          const struct core_set *free)
{
    struct core_set best = {0};
    double least_cost = INFINITY;
    core_set_each (core, among) {
        if (!core_set_has(free, core))
            continue;
        struct core_set siblings = cores_near(adviser, free, core, DISTANCE_SMT);
        double others = others_on(adviser, &siblings);
        double cost = 10 * core_is_slow(&adviser->work, adviser->topology, core) + floor(10 * others);
        if (others < BUSY_SHARE && cost <= least_cost) {
            best = siblings;
            least_cost = cost;
        }
    }
    return best;
}

// Takes whole physical cores out of `among`, and gives one logical core of each. It takes none where that
// would leave too little for all the rest, with the other programs that must then move there.
static bool take_cores(struct adviser *adviser, struct core_set among, unsigned count,
                       const struct load *leaving, struct core_set *seats)
{
    struct core_set free = adviser->free;
    *seats = (struct core_set){0};
    while (core_set_count(seats) < count) {
        struct core_set siblings = best_physical_core(adviser, &among, &free);
        if (!core_set_count(&siblings))
            return false;
        core_set_add(seats, core_set_next(&siblings, 0));
        free = cores_without(&free, &siblings);
    }
    struct core_set taken = cores_without(&adviser->free, &free);
    struct load rest = load_unplaced(adviser, NULL);
    for (size_t i = 0; i < LOAD_WINDOWS; i++)
        rest.in[i] -= leaving->in[i];
    if (!core_set_count(&free) || room_with(adviser, &free, rest) < others_on(adviser, &taken))
        return false;
    adviser->free = free;
    return true;
}

static void place_team(struct adviser *adviser, const struct team *team, const struct core_set *cores,
                       double load, const char *evidence)
{
    for (size_t pool = 0; pool < adviser->work.pools.count; pool++)
        if (!adviser->placed[pool] && team == &adviser->teams[adviser->team_of[pool]]) {
            adviser->placed[pool] = true;
            array_push(&adviser->rules,
                       {&adviser->work.pools.items[pool], *cores, false, load, string_copy(evidence)});
        }
}

// Threads that hand short pieces of work back and forth run one at a time anyway, and on one core each
// hand-over saves waking another. On two they overlap while one hands over, which adds to their load.
static void seat_turn_takers(struct adviser *adviser, const struct team *team)
{
    const struct link *wakes = &team->wakes;
    struct core_set core;
    double load = load_peak(&team->load),
           handing_over = a_second(adviser, wakes->across_cores) * HANDOVER_NS / NS_PER_S;
    if (team->threads < 2 || load - handing_over > 1 ||
        share((double)wakes->across_cores, (double)wakes->wakes) < 0.5 ||
        team->run_ns / (int64_t)wakes->wakes > LONGEST_TURN_NS ||
        !take_cores(adviser, adviser->free, 1, &team->load, &core))
        return;
    AUTO_FREE char *overlap =
        load > 1 ? string_format(" They used %.2f cores; the excess is taken for their hand-overs.", load)
                 : NULL;
    AUTO_FREE char *evidence =
        string_format("%u threads take turns: %s wake-ups a second, %s of work for each, and %.0f%% of them "
                      "from another core.%s",
                      team->threads, format_count(llround(a_second(adviser, wakes->wakes))).text,
                      format_duration(team->run_ns / (int64_t)wakes->wakes).text,
                      100 * share((double)wakes->across_cores, (double)wakes->wakes), overlap ?: "");
    place_team(adviser, team, &core, MIN(load, 1), evidence);
}

static bool leaves_its_cache(const struct team *team)
{
    return share((double)team->wakes.across_caches, (double)team->wakes.wakes) >= LEAST_HARM_SHARE;
}

// The same cache each time that a team asks, less what has been given away since.
static struct core_set cache_of(struct adviser *adviser, struct team *team)
{
    if (!core_set_count(&team->cache))
        team->cache = roomiest_cache(adviser, team->load);
    struct core_set gone = cores_without(&team->cache, &adviser->free);
    return cores_without(&team->cache, &gone);
}

static void seat_busy_pool(struct adviser *adviser, uint32_t index)
{
    const struct pool *pool = &adviser->work.pools.items[index];
    struct team *team = &adviser->teams[adviser->team_of[index]];
    double crossings = a_second(adviser, pool->crossings) / pool->threads;
    double preempted = share((double)pool->preempted_ns, (double)pool->run_ns),
           slow = share((double)pool->on_slow_cores_ns, (double)pool->run_ns);
    bool is_harmed = crossings >= LEAST_CROSSINGS_A_SECOND || preempted >= LEAST_PREEMPTED_SHARE ||
                     slow >= LEAST_HARM_SHARE;
    struct core_set seats;
    if (adviser->placed[index] || pool->busy_threads < pool->threads || !is_harmed ||
        !take_cores(adviser, team->wakes.wakes ? cache_of(adviser, team) : adviser->free, pool->threads,
                    &pool->load, &seats))
        return;
    struct buffer evidence = {0};
    buffer_printf(
        &evidence,
        "Busy %.0f%% of the time; %s crossed cores %.1f times a second and waited %.1f%% as long as it ran",
        100 * load_mean(&pool->load) / pool->threads, pool->threads > 1 ? "each thread" : "it", crossings,
        100 * preempted);
    if (slow > 0)
        buffer_printf(&evidence, ", %.0f%% of it on slow cores", 100 * slow);
    buffer_text(&evidence, ".");
    adviser->placed[index] = true;
    array_push(&adviser->rules,
               {pool, seats, pool->threads > 1, load_peak(&pool->load), buffer_steal(&evidence)});
}

static void share_cache(struct adviser *adviser, struct team *team)
{
    if (!leaves_its_cache(team))
        return;
    struct core_set cache = cache_of(adviser, team);
    struct load load = load_unplaced(adviser, team);
    unsigned cores = core_set_count(&cache);
    if (!cores || room_with(adviser, &cache, load) < 0)
        return;
    AUTO_FREE char *evidence =
        string_format("%u threads wake each other %s times a second, and %.0f%% of those wake-ups left the "
                      "last-level cache.",
                      team->threads, format_count(llround(a_second(adviser, team->wakes.wakes))).text,
                      100 * share((double)team->wakes.across_caches, (double)team->wakes.wakes));
    place_team(adviser, team, &cache, load_peak(&load), evidence);
    core_set_each (core, &cache)
        for (size_t i = 0; i < LOAD_WINDOWS; i++)
            adviser->shared[core].in[i] += load.in[i] / cores;
}

static void advise(struct adviser *adviser, const struct selection *selection)
{
    size_t count = adviser->work.pools.count;
    struct load all = load_unplaced(adviser, NULL);
    if (room_with(adviser, &adviser->free, all) < 0) {
        adviser->refusal = string_format("at its peak the program needs %.1f of %u cores, and other programs "
                                         "use %.1f, so pinned threads would queue",
                                         load_peak(&all), core_set_count(&adviser->free),
                                         others_on(adviser, &adviser->free));
        return;
    }
    avoid_interrupts(adviser, selection);
    form_teams(adviser);
    for (size_t i = 0; i < count; i++)
        seat_turn_takers(adviser, &adviser->teams[i]);
    for (uint32_t i = 0; i < count; i++)
        seat_busy_pool(adviser, i);
    for (size_t i = 0; i < count; i++)
        share_cache(adviser, &adviser->teams[i]);
    if (!adviser->rules.count && !adviser->interrupts) {
        adviser->refusal = string_copy("no busy thread is disturbed and has cores to spare, and no threads "
                                       "that wake each other would gain by being nearer");
        return;
    }
    struct load rest = load_unplaced(adviser, NULL);
    array_push(&adviser->rules,
               {NULL, adviser->free, false, load_peak(&rest),
                string_copy(adviser->interrupts
                                ?: "All other threads keep off the cores that are given to some alone.")});
    rules_keep_pools_apart(&adviser->rules, &adviser->work, adviser->model);
}

struct result *advice_query(const struct model *model, const struct selection *selection)
{
    struct selection anywhere = *selection;
    anywhere.cores = model->rows;
    anywhere.by_core = false;
    AUTO_FREE bool *movable = anywhere.threads = movable_threads(model, selection);
    AUTO(adviser_free) struct adviser adviser = {model, &model->facts.topology, .free = selection->cores};
    workload_measure(&adviser.work, model, &anywhere);
    size_t count = adviser.work.pools.count;
    adviser.team_of = allocate(count, sizeof *adviser.team_of);
    adviser.teams = allocate(count, sizeof *adviser.teams);
    adviser.placed = allocate(count, sizeof *adviser.placed);
    adviser.shared = allocate(MAX_CORES, sizeof *adviser.shared);
    advise(&adviser, &anywhere);

    struct result *result = selection_result(model, selection);
    rules_describe(&adviser.rules, adviser.refusal, model, result);
    warn_of_missing_topology(model, result, "each core is taken for a physical one with a cache of its own");
    if (!model->facts.has_target && !selection->by_thread)
        result_warn(result,
                    "this takes every thread but the kernel's own for your program; --process chooses one");
    return result;
}
