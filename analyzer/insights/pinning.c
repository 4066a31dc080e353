// Rules on affinity that does harm: busy threads held on too few cores, or on halves of one.
#include "analyzer/insights/rules.h"

enum {
    LEAST_PERCENT_OF_RANGE = 10,
    LEAST_PERCENT_OF_RUNNING = 20,
    LEAST_OVERLAP_PERCENT = 30, // of the range, for which both siblings were busy
    SPARE_IDLE_PERCENT = 80,
};

// The threads that were held on one set of cores.
struct pen {
    struct core_set cores;
    bool inferred; // the trace has no affinities, but they never left this core
    ARRAY(struct suspect) threads;
    int64_t run_ns, lost_ns;
};

typedef ARRAY(struct pen) pens;

static void pens_free(pens *all)
{
    array_each (pen, all)
        array_free(&pen->threads);
    array_free(all);
}

// The waiting that a wider affinity could have ended.
static int64_t lost_to_affinity_ns(const struct analysis *analysis, uint32_t thread)
{
    const struct thread_times *times = &analysis->times.threads[thread];
    return analysis->times.idle_known ? times->beside_idle_ns - times->beside_allowed_idle_ns
                                      : waited_ns(times);
}

static unsigned only_core(const struct analysis *analysis, uint32_t thread)
{
    struct stretch stretch;
    if (!tally_cross_core(&analysis->tallies[thread]))
        for (struct state_walk walk = analysis_walk(analysis, thread); state_next(&walk, &stretch);)
            if (stretch.state == STATE_RUNNING)
                return stretch.core;
    return NO_CORE;
}

static struct pen *pen_of(const struct analysis *analysis, uint32_t thread, pens *all, struct map *by_key)
{
    const struct model *model = analysis->model;
    const struct thread *life = &model->threads.items[thread];
    int64_t start_ns = MAX(life->born_ns, analysis->selection->start_ns);
    int64_t middle_ns = start_ns + (MIN(life->died_ns, analysis->selection->end_ns) - start_ns) / 2;
    string_id mask = queues_affinity(analysis->times.queues, thread, middle_ns);
    unsigned core = model->affinities.count ? NO_CORE : only_core(analysis, thread);
    if (!mask && core == NO_CORE)
        return NULL;
    if (map_get(by_key, map_key(mask, core)) == MAP_ABSENT) {
        map_put(by_key, map_key(mask, core), all->count);
        struct pen *pen = array_extend(all, 1);
        pen->inferred = !mask;
        struct core_set allowed = {0};
        core_set_add(&allowed, core);
        AUTO_ERROR struct ccviz_error *error =
            mask ? core_set_parse(&allowed, model_text(model, mask)) : NULL;
        core_set_each (each, &allowed)
            if (!error && core_set_has(&model->rows, each))
                core_set_add(&pen->cores, each);
    }
    return &all->items[map_get(by_key, map_key(mask, core))];
}

// Of the threads that wanted a core for a hundredth of the range or more.
static pens find_pens(const struct analysis *analysis)
{
    pens all = {0};
    AUTO(map_free) struct map by_key = {0};
    each_listed_thread (thread, analysis) {
        const struct thread_times *times = &analysis->times.threads[thread];
        int64_t wanted_ns = times->state_ns[STATE_RUNNING] + waited_ns(times);
        struct pen *pen = percent_of(wanted_ns, analysis->recorded_ns) >= 1
                              ? pen_of(analysis, thread, &all, &by_key)
                              : NULL;
        if (!pen)
            continue;
        array_push(&pen->threads, (struct suspect){thread, wanted_ns});
        pen->run_ns += times->state_ns[STATE_RUNNING];
        pen->lost_ns += lost_to_affinity_ns(analysis, thread);
    }
    return all;
}

// Otherwise it is another program, or a quota, that mostly takes their cores.
static bool queue_behind_each_other(const struct analysis *analysis, const struct pen *pen)
{
    int64_t all_ns = 0, by_others_ns = 0;
    array_each (member, &pen->threads) {
        const struct thread_times *times = &analysis->times.threads[member->thread];
        uint32_t preempter = times->preempter.who;
        all_ns += waited_ns(times);
        if (times->preempter.count && (preempter < FIRST_THREAD || !analysis->selection->threads[preempter]))
            by_others_ns += times->state_ns[STATE_PREEMPTED];
    }
    return by_others_ns <= all_ns / 2;
}

struct waiting {
    const struct analysis *analysis;
    struct history history;
};

static void add_wait(void *context, uint32_t thread, const struct stretch *wait)
{
    (void)thread;
    struct waiting *waiting = context;
    if (analysis_counts_wait(waiting->analysis, wait))
        history_add(&waiting->history, waiting->analysis, stretch_interval(wait),
                    stretch_ns_within(wait, waiting->analysis->selection));
}

static struct interval worst_waiting(const struct analysis *analysis, const struct pen *pen)
{
    struct waiting waiting = {analysis};
    analysis_scan(analysis, pen->threads.items, pen->threads.count, add_wait, &waiting);
    return history_worst(&waiting.history, analysis);
}

static int by_loss(const void *left, const void *right)
{
    const struct pen *a = left, *b = right;
    return COMPARE(b->lost_ns, a->lost_ns) ?: COMPARE(a->threads.items[0].thread, b->threads.items[0].thread);
}

static void report_pen(const struct analysis *analysis, const struct pen *pen, struct interval when,
                       struct insight_list *insights)
{
    struct insight insight = {.view = "threads", .cost_ns = pen->lost_ns, .when = when};
    array_each (member, &pen->threads)
        array_push(&insight.threads, *member);
    AUTO_FREE char *names = insight_name_threads(&insight, analysis->model),
                   *cores = core_set_format(&pen->cores);
    const char *several = plural(core_set_count(&pen->cores));
    insight.title = string_format("%s busy threads %s core%s %s", format_count(pen->threads.count).text,
                                  pen->inferred ? "queue for" : "are pinned onto", several, cores);
    insight.evidence =
        string_format("%s %s core%s %s. They ran for %s and waited %s for a turn%s.%s", names,
                      pen->inferred ? "never left" : "may run only on", several, cores,
                      format_duration(pen->run_ns).text, format_duration(pen->lost_ns).text,
                      analysis->times.idle_known ? " while another core stood idle" : "",
                      pen->inferred ? " The trace does not say whether they were pinned." : "");
    insight.advice =
        string_copy("Give each its own core, or widen their affinity: threads that never cross cores "
                    "can still queue. `ccviz tune` measures the choices.");
    insight_list_add(insights, insight);
}

void find_pinned_together(const struct analysis *analysis, struct insight_list *insights)
{
    AUTO(pens_free) pens all = find_pens(analysis);
    array_sort(&all, by_loss);
    size_t found = 0;
    array_each (pen, &all) {
        unsigned cores = core_set_count(&pen->cores);
        if (!cores || pen->threads.count <= cores || cores == core_set_count(&analysis->model->rows) ||
            pen->lost_ns < LEAST_COST_NS ||
            percent_of(MIN(pen->lost_ns, pen->run_ns), analysis->recorded_ns) < LEAST_PERCENT_OF_RANGE ||
            percent_of(pen->lost_ns, pen->run_ns) < LEAST_PERCENT_OF_RUNNING)
            continue;
        // Finding the time takes a walk, which only those that will be shown deserve.
        if (queue_behind_each_other(analysis, pen))
            report_pen(analysis, pen,
                       found++ < MOST_OF_ONE_RULE ? worst_waiting(analysis, pen) : (struct interval){0},
                       insights);
    }
}

// The logical cores of the physical core that holds all of these; empty where none does.
static struct core_set physical_core_of(const struct model *model, const struct core_set *cores)
{
    struct core_set siblings = {0};
    unsigned first = core_set_next(cores, 0);
    core_set_each (core, &model->rows) {
        if (topology_distance(&model->facts.topology, first, core) == DISTANCE_SMT)
            core_set_add(&siblings, core);
        else if (core_set_has(cores, core))
            return (struct core_set){0};
    }
    return siblings;
}

// The first logical core of a physical core that stood idle, or NO_CORE.
static unsigned spare_physical_core(const struct analysis *analysis)
{
    const struct model *model = analysis->model;
    core_set_each (core, &model->rows) {
        struct core_set one = {0};
        core_set_add(&one, core);
        struct core_set siblings = physical_core_of(model, &one);
        bool spare = core_set_count(&siblings);
        core_set_each (sibling, &siblings)
            spare &= percent_of(queues_idle_ns(analysis->times.queues, sibling), analysis->recorded_ns) >=
                     SPARE_IDLE_PERCENT;
        if (spare)
            return core;
    }
    return NO_CORE;
}

// In each window, running time beyond the window's length means that two ran at once.
static void measure_overlap(const struct analysis *analysis, const struct insight *insight,
                            struct history *overlap)
{
    int64_t run_ns[WINDOWS] = {0};
    array_each (member, &insight->threads) {
        AUTO_FREE struct state_column *row =
            state_columns_query(analysis->model, analysis->selection, &member->thread, 1, WINDOWS);
        for (size_t i = 0; i < WINDOWS; i++)
            run_ns[i] += row[i].ns[STATE_RUNNING];
    }
    for (size_t i = 0; i < WINDOWS; i++) {
        struct interval window = window_interval(analysis, i, 1);
        int64_t width_ns = window.end_ns - window.start_ns;
        history_add(overlap, analysis, window, CLAMP_TO(run_ns[i] - width_ns, 0, width_ns));
    }
}

static void check_siblings(const struct analysis *analysis, const pens *all, const struct core_set *siblings,
                           unsigned spare, struct insight_list *insights)
{
    struct insight insight = {.view = "residency"};
    int64_t run_ns = 0;
    bool inferred = false;
    array_each (pen, all) {
        unsigned first = core_set_next(&pen->cores, 0), inside = 0;
        if (!core_set_has(siblings, first))
            continue;
        core_set_each (core, &pen->cores)
            inside += core_set_has(siblings, core);
        if (inside < core_set_count(&pen->cores))
            continue;
        array_each (member, &pen->threads)
            array_push(&insight.threads, *member);
        run_ns += pen->run_ns;
        inferred |= pen->inferred;
    }
    struct history overlap = {0};
    if (percent_of(run_ns, analysis->recorded_ns) >= 2 * LEAST_OVERLAP_PERCENT)
        measure_overlap(analysis, &insight, &overlap);
    if (overlap.total_ns < LEAST_COST_NS ||
        percent_of(overlap.total_ns, analysis->recorded_ns) < LEAST_OVERLAP_PERCENT) {
        array_free(&insight.threads);
        return;
    }
    AUTO_FREE char *names = insight_name_threads(&insight, analysis->model),
                   *cores = core_set_format(siblings);
    insight.title = string_format("Busy threads %s SMT siblings, cores %s",
                                  inferred ? "stay on" : "are pinned onto", cores);
    insight.evidence = string_format("%s %s cores %s, which are one physical core. They ran side by side for "
                                     "at least %s, while the physical "
                                     "core of core %u was mostly idle.",
                                     names, inferred ? "never left" : "may run only on", cores,
                                     format_duration(overlap.total_ns).text, spare);
    insight.advice =
        string_format("Siblings share one core's execution units and caches. Unless these threads "
                      "pass much data to each other, move one to core %u.",
                      spare);
    insight.cost_ns = overlap.total_ns;
    insight.when = history_worst(&overlap, analysis);
    insight_list_add(insights, insight);
}

void find_smt_siblings(const struct analysis *analysis, struct insight_list *insights)
{
    unsigned spare = analysis->model->facts.topology.cores.count ? spare_physical_core(analysis) : NO_CORE;
    if (spare == NO_CORE)
        return;
    AUTO(pens_free) pens all = find_pens(analysis);
    struct core_set checked = {0};
    array_each (pen, &all) {
        struct core_set siblings = physical_core_of(analysis->model, &pen->cores);
        unsigned first = core_set_next(&siblings, 0);
        if (core_set_count(&siblings) < 2 || core_set_has(&checked, first))
            continue;
        core_set_add(&checked, first);
        check_siblings(analysis, &all, &siblings, spare, insights);
    }
}
