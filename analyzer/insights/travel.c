// Rules on distance: threads that move far, and threads that talk across far.
#include "analyzer/compare/comparison.h"
#include "analyzer/insights/rules.h"

enum {
    LEAST_FAR_SWITCHES = 20,
    LEAST_FAR_SWITCHES_A_SECOND = 50,
    LEAST_FAR_PERCENT = 10, // of a thread's switches
    LEAST_BUSY_PERCENT = 1, // of the range
    LEAST_FAR_WAKES = 50,   // each way
    LEAST_FAR_WAKES_A_SECOND = 100,
    LEAST_FAR_WAKE_PERCENT = 50, // of the pair's wake-ups of each other
};

static bool is_far(const struct topology *topology, unsigned from, unsigned to)
{
    return topology_distance(topology, from, to) == DISTANCE_REMOTE ||
           topology_crosses_nodes(topology, from, to);
}

static double a_second(const struct analysis *analysis, int64_t count)
{
    return (double)count * NS_PER_S / MAX(analysis->recorded_ns, 1);
}

struct far_switches {
    const struct analysis *analysis;
    struct history history;
    int64_t price_ns;
};

static void add_far_switch(void *context, uint32_t thread, const struct stretch *run)
{
    (void)thread;
    struct far_switches *far = context;
    const struct analysis *analysis = far->analysis;
    if (shown_state(analysis->selection, run) == STATE_RUNNING && run->end_ns < analysis->selection->end_ns &&
        is_far(&analysis->model->facts.topology, run->core, run->slice.next_core))
        history_add(&far->history, analysis, (struct interval){run->end_ns, run->end_ns}, far->price_ns);
}

static struct history far_switch_history(const struct analysis *analysis, const struct insight *insight,
                                         int64_t price_ns)
{
    struct far_switches far = {analysis, .price_ns = price_ns};
    analysis_scan(analysis, insight->threads.items, insight->threads.count, add_far_switch, &far);
    return far.history;
}

void find_bouncing(const struct analysis *analysis, struct insight_list *insights)
{
    struct insight insight = {.view = "matrix"};
    int64_t far = 0, cross_node = 0, switches = 0;
    each_listed_thread (thread, analysis) {
        const struct tally *tally = &analysis->tallies[thread];
        int64_t own_far = MAX(tally->by_distance[DISTANCE_REMOTE], tally->cross_node);
        if (own_far < LEAST_FAR_SWITCHES || a_second(analysis, own_far) < LEAST_FAR_SWITCHES_A_SECOND ||
            percent_of(own_far, tally->switches) < LEAST_FAR_PERCENT ||
            percent_of(tally->run_ns, analysis->recorded_ns) < LEAST_BUSY_PERCENT)
            continue;
        array_push(&insight.threads, (struct suspect){thread, own_far});
        far += own_far;
        cross_node += tally->cross_node;
        switches += tally->switches;
    }
    struct prices prices = facts_prices(&analysis->model->facts);
    struct crossing_price price = crossing_price(&prices, DISTANCE_REMOTE);
    struct history history = far_switch_history(analysis, &insight, price.ns);
    AUTO_FREE char *priced = crossing_price_format(price);
    if (!far)
        return;
    const char *places = cross_node == far ? "NUMA nodes" : "sockets";
    AUTO_FREE char *names = insight_name_threads(&insight, analysis->model);
    insight.title =
        insight.threads.count == 1
            ? string_format("%s bounces between %s",
                            thread_name(analysis->model, insight.threads.items[0].thread), places)
            : string_format("%s threads bounce between %s", format_count(insight.threads.count).text, places);
    insight.evidence =
        string_format("%s crossed between %s %s times, which is %.0f a second and %.0f%% of "
                      "%s switches. Each crossing leaves the caches behind, which costs %s.",
                      names, places, format_count(far).text, a_second(analysis, far),
                      percent_of(far, switches), insight.threads.count == 1 ? "its" : "their", priced);
    insight.advice =
        string_copy("Keep each thread, and its memory, on one side: `numactl --cpunodebind=N --membind=N`, "
                    "or an affinity of one socket's cores. `ccviz tune` measures whether that helps.");
    insight.cost_ns = history.total_ns;
    insight.when = history_worst(&history, analysis);
    insight_list_add(insights, insight);
}

static unsigned core_at(const struct model *model, uint32_t thread, int64_t time_ns)
{
    struct stretch stretch;
    for (struct state_walk walk = state_walk(model, thread, time_ns, time_ns + 1);
         state_next(&walk, &stretch);)
        if (stretch.state == STATE_RUNNING)
            return stretch.core;
    return NO_CORE;
}

// Two threads, each of which is woken by the other more than by anyone else.
struct pair {
    uint32_t threads[2];
    int64_t wakes, far_wakes[2]; // the latter onto a core far from the waker's, of each thread
    struct history history;      // of the waits after those
};

struct pairs {
    const struct analysis *analysis;
    ARRAY(struct pair) all;
    struct map by_thread;
};

static void add_far_wake(void *context, uint32_t thread, const struct stretch *wait)
{
    struct pairs *pairs = context;
    const struct analysis *analysis = pairs->analysis;
    struct pair *pair = &pairs->all.items[map_get(&pairs->by_thread, thread)];
    bool is_second = thread == pair->threads[1];
    uint32_t waker = pair->threads[!is_second];
    if (shown_state(analysis->selection, wait) != STATE_WOKEN || wait->cause != waker || !wait->has_slice ||
        wait->start_ns < analysis->selection->start_ns ||
        !is_far(&analysis->model->facts.topology, core_at(analysis->model, waker, wait->start_ns),
                wait->core))
        return;
    history_add(&pair->history, analysis, stretch_interval(wait),
                stretch_ns_within(wait, analysis->selection));
    pair->far_wakes[is_second]++;
}

static void check_pair(const struct analysis *analysis, const struct pair *pair,
                       struct insight_list *insights)
{
    uint32_t a = pair->threads[0], b = pair->threads[1];
    int64_t wakes = pair->wakes, of_a = pair->far_wakes[0], of_b = pair->far_wakes[1];
    struct history history = pair->history;
    int64_t far = of_a + of_b;
    if (MIN(of_a, of_b) < LEAST_FAR_WAKES || a_second(analysis, far) < LEAST_FAR_WAKES_A_SECOND ||
        percent_of(far, wakes) < LEAST_FAR_WAKE_PERCENT)
        return;
    struct insight insight = {
        .view = "cores", .cost_ns = history.total_ns, .when = history_worst(&history, analysis)};
    array_push(&insight.threads, (struct suspect){a});
    array_push(&insight.threads, (struct suspect){b});
    AUTO_FREE char *names = insight_name_threads(&insight, analysis->model);
    insight.title = string_format("%s and %s wake each other from far apart", thread_name(analysis->model, a),
                                  thread_name(analysis->model, b));
    insight.evidence = string_format("%s woke each other %s times, %s of them (%.0f a second) from another "
                                     "socket or NUMA node. After those "
                                     "wake-ups they waited %s for a core.",
                                     names, format_count(wakes).text, format_count(far).text,
                                     a_second(analysis, far), format_duration(history.total_ns).text);
    insight.advice =
        string_copy("Whatever they hand each other crosses the interconnect each time. Put both on "
                    "cores that share a last-level cache, or hand over larger batches.");
    insight_list_add(insights, insight);
}

void find_far_wakers(const struct analysis *analysis, struct insight_list *insights)
{
    if (!analysis->model->facts.topology.cores.count)
        return;
    struct pairs pairs = {analysis};
    AUTO_ARRAY ARRAY(struct suspect) paired = {0};
    const struct thread_times *times = analysis->times.threads;
    each_listed_thread (thread, analysis) {
        uint32_t partner = times[thread].waker.who;
        int64_t wakes = (int64_t)times[thread].waker.count + times[partner].waker.count;
        if (partner <= thread || times[partner].waker.who != thread ||
            a_second(analysis, wakes) < LEAST_FAR_WAKES_A_SECOND)
            continue;
        map_put(&pairs.by_thread, thread, pairs.all.count);
        map_put(&pairs.by_thread, partner, pairs.all.count);
        array_push(&pairs.all, {{thread, partner}, wakes});
        array_push(&paired, {thread});
        array_push(&paired, {partner});
    }
    analysis_scan(analysis, paired.items, paired.count, add_far_wake, &pairs);
    array_each (pair, &pairs.all)
        check_pair(analysis, pair, insights);
    array_free(&pairs.all);
    map_free(&pairs.by_thread);
}
