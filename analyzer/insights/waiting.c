// Rules on why threads waited for a core: an idle one went unused, or a quota ran out.
#include "analyzer/insights/rules.h"
#include "analyzer/threads/core_waits.h"
#include "base/text.h"

enum {
    // Affinity is polled, so a change may have come this much before it was seen.
    AFFINITY_DOUBT_NS = 250 * NS_PER_MS,
    LEAST_PERCENT_OF_RUNNING = 10,
    LEAST_PERCENT_OF_RANGE = 10,
    LEAST_AVOIDABLE_PERCENT = 25, // of a thread's running time; with no affinities, of the selection's too
    LEAST_THROTTLED_PERCENT = 5,
};

bool analysis_is_much(const struct analysis *analysis, int64_t cost_ns, int64_t run_ns)
{
    return cost_ns >= LEAST_COST_NS && percent_of(cost_ns, analysis->recorded_ns) >= LEAST_PERCENT_OF_RANGE &&
           percent_of(cost_ns, run_ns) >= LEAST_PERCENT_OF_RUNNING;
}

// Where a trace has no affinities, a thread that was seen to move is taken to be free.
static int64_t avoidable_ns(const struct analysis *analysis, uint32_t thread, struct beside_idle beside)
{
    if (analysis->model->affinities.count)
        return beside.allowed_ns;
    return tally_cross_core(&analysis->tallies[thread]) ? beside.any_ns : 0;
}

// The kernel's stopper thread takes a thread off its core to move it, so that wait is the cure.
static bool is_being_moved(const struct model *model, const struct stretch *wait)
{
    return wait->state == STATE_PREEMPTED && wait->cause != NO_THREAD &&
           starts_with(thread_name(model, wait->cause), "migration/");
}

struct avoidable {
    const struct analysis *analysis;
    struct history history;
    int64_t *ns; // by thread
};

static bool may_be_avoidable(void *context, uint32_t thread, const struct stretch *wait)
{
    const struct analysis *analysis = ((struct avoidable *)context)->analysis;
    const struct queues *queues = analysis->times.queues;
    return analysis_counts_wait(analysis, wait) && wait->end_ns - wait->start_ns >= LONG_WAIT_NS &&
           !is_being_moved(analysis->model, wait) &&
           queues_affinity(queues, thread, wait->start_ns) ==
               queues_affinity(queues, thread, wait->end_ns + AFFINITY_DOUBT_NS);
}

static void add_avoidable_wait(void *context, uint32_t thread, const struct stretch *wait,
                               struct beside_idle beside)
{
    struct avoidable *avoidable = context;
    const struct analysis *analysis = avoidable->analysis;
    int64_t ns = avoidable_ns(analysis, thread, beside);
    history_add(&avoidable->history, analysis, stretch_interval(wait), ns);
    avoidable->ns[thread] += ns;
}

// `run_ns` is that of the threads that lost it.
static bool is_much_avoidable(const struct analysis *analysis, int64_t ns, int64_t run_ns)
{
    int64_t base_ns =
        analysis->model->affinities.count ? run_ns : analysis->times.all.state_ns[STATE_RUNNING];
    return analysis_is_much(analysis, ns, base_ns) && percent_of(ns, base_ns) >= LEAST_AVOIDABLE_PERCENT;
}

// Gives the insight the threads that lost much.
static struct history avoidable_waits(const struct analysis *analysis, struct insight *insight)
{
    AUTO_FREE bool *suspects = allocate(analysis->model->threads.count, sizeof *suspects);
    int64_t bound_ns = 0;
    each_listed_thread (thread, analysis) {
        const struct thread_times *times = &analysis->times.threads[thread];
        int64_t long_ns = avoidable_ns(analysis, thread, times->in_long_waits);
        int64_t most_ns = avoidable_ns(
            analysis, thread, (struct beside_idle){times->beside_idle_ns, times->beside_allowed_idle_ns});
        suspects[thread] =
            long_ns && percent_of(most_ns, times->state_ns[STATE_RUNNING]) >= LEAST_AVOIDABLE_PERCENT;
        bound_ns = add_capped(bound_ns, suspects[thread] ? long_ns : 0);
    }
    if (!is_much_avoidable(analysis, bound_ns, 0)) // which spares a second pass
        return (struct history){0};
    AUTO_FREE int64_t *ns = allocate(analysis->model->threads.count, sizeof *ns);
    struct avoidable avoidable = {analysis, .ns = ns};
    queues_scan_waits(analysis->times.queues, suspects,
                      &(struct wait_visitor){may_be_avoidable, add_avoidable_wait, &avoidable});
    each_listed_thread (thread, analysis)
        if (ns[thread])
            array_push(&insight->threads, (struct suspect){thread, ns[thread]});
    return avoidable.history;
}

void find_idle_cores(const struct analysis *analysis, struct insight_list *insights)
{
    if (analysis_is_throttled(analysis))
        return;
    struct insight insight = {.view = "threads"};
    struct history history = avoidable_waits(analysis, &insight);
    int64_t run_ns = 0;
    array_each (suspect, &insight.threads)
        run_ns += analysis->times.threads[suspect->thread].state_ns[STATE_RUNNING];
    bool masks_known = analysis->model->affinities.count;
    if (!is_much_avoidable(analysis, history.total_ns, run_ns)) {
        array_free(&insight.threads);
        return;
    }
    AUTO_FREE char *names = insight_name_threads(&insight, analysis->model);
    insight.title =
        string_format("Threads wait for a core while %s cores stand idle", masks_known ? "allowed" : "other");
    insight.evidence =
        string_format("%s ran for %s, and spent %s queued on a busy core while %s stood idle, counting only "
                      "waits of 1 ms or more.%s",
                      names, format_duration(run_ns).text, format_duration(history.total_ns).text,
                      masks_known ? "another that their affinity allowed" : "another",
                      masks_known ? "" : " The trace does not say which cores they were allowed.");
    insight.advice = string_format(
        "%s between isolated cores (isolcpus, or a cpuset without load balancing), and is slow to move "
        "threads between NUMA nodes. Give each busy thread a core of its own; `ccviz tune` measures whether "
        "that helps.",
        masks_known ? "The kernel does not balance"
                    : "Check their affinity with `taskset -p`. The kernel also does not balance");
    insight.cost_ns = history.total_ns;
    insight.when = history_worst(&history, analysis);
    insight_list_add(insights, insight);
}

struct throttling {
    const struct analysis *analysis;
    struct history history;
};

static bool add_throttled_part(void *context, const struct wait_part *part)
{
    struct throttling *throttling = context;
    if (part->throttled)
        history_add(&throttling->history, throttling->analysis, part->during,
                    part->during.end_ns - part->during.start_ns);
    return true;
}

static void add_throttled_wait(void *context, uint32_t thread, const struct stretch *wait)
{
    const struct analysis *analysis = ((struct throttling *)context)->analysis;
    struct interval range = {analysis->selection->start_ns, analysis->selection->end_ns};
    if (analysis_counts_wait(analysis, wait) && wait_may_be_throttled(analysis->model, thread, wait))
        wait_parts_visit(analysis->model, thread, wait, range, add_throttled_part, context);
}

struct history throttling_history(const struct analysis *analysis)
{
    const struct model *model = analysis->model;
    bool has_quota = model->refills.count || model->facts.counters.throttled_periods.value;
    AUTO_ARRAY ARRAY(struct suspect) suspects = {0};
    each_listed_thread (thread, analysis) {
        struct culprit preempter = analysis->times.threads[thread].preempter;
        if (has_quota || (preempter.count && preempter.who == OCCUPANT_IDLE))
            array_push(&suspects, {thread});
    }
    struct throttling throttling = {analysis};
    analysis_scan(analysis, suspects.items, suspects.count, add_throttled_wait, &throttling);
    return throttling.history;
}

static bool counters_show_throttling(const struct analysis *analysis)
{
    const struct machine_counters *counters = &analysis->model->facts.counters;
    return counters->throttled_ns.value >= LEAST_COST_NS &&
           percent_of(counters->throttled_periods.value, counters->quota_periods.value) >=
               LEAST_THROTTLED_PERCENT;
}

bool analysis_is_throttled(const struct analysis *analysis)
{
    int64_t ns = analysis->throttled.total_ns;
    return counters_show_throttling(analysis) ||
           (ns >= LEAST_COST_NS && percent_of(ns, analysis->recorded_ns) >= LEAST_THROTTLED_PERCENT);
}

static char *throttling_evidence(const struct analysis *analysis)
{
    const struct machine_counters *counters = &analysis->model->facts.counters;
    struct buffer words = {0};
    if (counters->throttled_periods.value)
        buffer_printf(
            &words,
            "Over the recording its cgroup used up its quota in %s of %s periods, and was held back for %s, "
            "summed over cores. ",
            format_count(counters->throttled_periods.value).text,
            format_count(counters->quota_periods.value).text,
            format_duration(counters->throttled_ns.value).text);
    buffer_printf(&words, "Its threads waited %s for a core, up to %s at a time.",
                  format_duration(waited_ns(&analysis->times.all)).text,
                  format_duration(analysis->times.all.latency.max_ns).text);
    if (analysis->throttled.total_ns)
        buffer_printf(&words, " They were throttled for %s of that%s.",
                      format_duration(analysis->throttled.total_ns).text,
                      analysis->model->refills.count || counters->throttled_periods.value
                          ? ""
                          : ", going by cores that went idle under them, as the limit on real-time threads "
                            "also makes them do");
    return buffer_steal(&words);
}

void find_throttling(const struct analysis *analysis, struct insight_list *insights)
{
    int64_t waited = waited_ns(&analysis->times.all);
    if (!analysis_is_throttled(analysis) || waited < LEAST_COST_NS)
        return;
    struct history history = analysis->throttled;
    for (size_t i = 0; !analysis->throttled.total_ns && i < WINDOWS; i++)
        history_add(&history, analysis, window_interval(analysis, i, 1),
                    analysis->windows[i].ns[STATE_PREEMPTED] + analysis->windows[i].ns[STATE_WOKEN]);
    insight_list_add(
        insights,
        (struct insight){
            .title = string_copy("The CPU quota is throttling the program"),
            .evidence = throttling_evidence(analysis),
            .advice = string_copy(
                "Raise or remove the limit (cpu.max, systemd's CPUQuota=, a container's CPU limit), or "
                "run no more busy threads than it pays for. Affinity will not help."),
            .cost_ns = MIN(waited, analysis->model->facts.counters.throttled_ns.value
                                       ?: analysis->throttled.total_ns),
            .when = history_worst(&history, analysis),
            .view = "threads",
        });
}
