// Rules on why threads waited for a core: an idle one went unused, a quota ran out, or others were in the
// way.
#include "analyzer/insights/rules.h"
#include "base/text.h"

enum {
    LONG_WAIT_NS = NS_PER_MS, // the scheduler takes about this long to notice an imbalance
    // Affinity is polled, so a change may have come this much before it was seen.
    AFFINITY_DOUBT_NS = 250 * NS_PER_MS,
    LEAST_PERCENT_OF_RUNNING = 10,
    LEAST_PERCENT_OF_RANGE = 10,
    LEAST_AVOIDABLE_PERCENT = 25, // of a thread's running time; with no affinities, of the selection's too
    LEAST_THROTTLED_PERCENT = 5,
    MOST_SLICES_A_WAIT = 64, // that are searched for neighbours; with more, the figure is a lower bound
};

static bool is_much(const struct survey *survey, int64_t cost_ns, int64_t run_ns)
{
    return cost_ns >= LEAST_COST_NS && percent_of(cost_ns, survey->recorded_ns) >= LEAST_PERCENT_OF_RANGE &&
           percent_of(cost_ns, run_ns) >= LEAST_PERCENT_OF_RUNNING;
}

// Where a trace has no affinities, a thread that was seen to move is taken to be free.
static int64_t avoidable_ns(const struct survey *survey, uint32_t thread, struct beside_idle beside)
{
    if (survey->model->affinities.count)
        return beside.allowed_ns;
    return tally_cross_core(&survey->tallies[thread]) ? beside.any_ns : 0;
}

// The kernel's stopper thread takes a thread off its core to move it, so that wait is the cure.
static bool is_being_moved(const struct model *model, const struct stretch *wait)
{
    return wait->state == STATE_PREEMPTED && wait->cause != NO_THREAD &&
           starts_with(thread_name(model, wait->cause), "migration/");
}

static int64_t add_avoidable_waits(const struct survey *survey, uint32_t thread, struct history *history)
{
    const struct queues *queues = survey->times.queues;
    int64_t before_ns = history->total_ns;
    struct stretch wait;
    for (struct state_walk walk = survey_walk(survey, thread); state_next(&walk, &wait);) {
        if (!survey_counts_wait(survey, &wait) || wait.end_ns - wait.start_ns < LONG_WAIT_NS ||
            is_being_moved(survey->model, &wait) ||
            queues_affinity(queues, thread, wait.start_ns) !=
                queues_affinity(queues, thread, wait.end_ns + AFFINITY_DOUBT_NS))
            continue;
        history_add(history, survey, stretch_interval(&wait),
                    avoidable_ns(survey, thread, queues_beside_idle(queues, thread, &wait)));
    }
    return history->total_ns - before_ns;
}

void find_idle_cores(const struct survey *survey, struct insight_list *insights)
{
    if (survey_is_throttled(survey))
        return;
    struct insight insight = {.view = "threads"};
    struct history history = {0};
    int64_t run_ns = 0;
    each_listed_thread (thread, survey) {
        const struct thread_times *times = &survey->times.threads[thread];
        int64_t most_ns = avoidable_ns(
            survey, thread, (struct beside_idle){times->beside_idle_ns, times->beside_allowed_idle_ns});
        if (percent_of(most_ns, times->state_ns[STATE_RUNNING]) < LEAST_AVOIDABLE_PERCENT)
            continue;
        int64_t lost_ns = add_avoidable_waits(survey, thread, &history);
        if (lost_ns) {
            array_push(&insight.threads, (struct suspect){thread, lost_ns});
            run_ns += times->state_ns[STATE_RUNNING];
        }
    }
    bool masks_known = survey->model->affinities.count;
    int64_t base_ns = masks_known ? run_ns : survey->times.all.state_ns[STATE_RUNNING];
    if (!is_much(survey, history.total_ns, base_ns) ||
        percent_of(history.total_ns, base_ns) < LEAST_AVOIDABLE_PERCENT) {
        array_free(&insight.threads);
        return;
    }
    AUTO_FREE char *names = insight_name_threads(&insight, survey->model);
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
    insight.when = history_worst(&history, survey);
    insight_list_add(insights, insight);
}

bool survey_is_throttled(const struct survey *survey)
{
    const struct machine_counters *counters = &survey->model->facts.counters;
    return counters->throttled_ns.value >= LEAST_COST_NS &&
           percent_of(counters->throttled_periods.value, counters->quota_periods.value) >=
               LEAST_THROTTLED_PERCENT;
}

void find_throttling(const struct survey *survey, struct insight_list *insights)
{
    int64_t waited = waited_ns(&survey->times.all);
    if (!survey_is_throttled(survey) || waited < LEAST_COST_NS)
        return;
    const struct machine_counters *counters = &survey->model->facts.counters;
    struct history history = {0};
    for (size_t i = 0; i < WINDOWS; i++)
        history_add(&history, survey, window_interval(survey, i, 1),
                    survey->windows[i].ns[STATE_PREEMPTED] + survey->windows[i].ns[STATE_WOKEN]);
    insight_list_add(
        insights,
        (struct insight){
            .title = string_copy("The CPU quota is throttling the program"),
            .evidence = string_format(
                "Over the recording its cgroup used up its quota in %s of %s periods, and was held back for "
                "%s, "
                "summed over cores. Its threads waited %s for a core, up to %s at a time.",
                format_count(counters->throttled_periods.value).text,
                format_count(counters->quota_periods.value).text,
                format_duration(counters->throttled_ns.value).text, format_duration(waited).text,
                format_duration(survey->times.all.latency.max_ns).text),
            .advice = string_copy(
                "Raise or remove the limit (cpu.max, systemd's CPUQuota=, a container's CPU limit), or "
                "run no more busy threads than it pays for. Affinity will not help."),
            .cost_ns = MIN(waited, counters->throttled_ns.value),
            .when = history_worst(&history, survey),
            .view = "threads",
        });
}

struct neighbours {
    int64_t *delay_ns; // that each thread caused; -1 for those of the selected processes
    struct history history;
    struct core_set cores;
};

// Goes back from the end of the wait.
static void blame_neighbours(const struct survey *survey, struct queued queued, struct neighbours *neighbours)
{
    unsigned seen = 0;
    each_row (slice, core_slices_backward(survey->model, queued.core, queued.during)) {
        if (seen++ == MOST_SLICES_A_WAIT)
            break;
        struct interval both = {MAX(slice->start_ns, queued.during.start_ns),
                                MIN(slice->end_ns, queued.during.end_ns)};
        if (both.end_ns <= queued.during.start_ns)
            break;
        if (neighbours->delay_ns[slice->occupant] < 0 || both.end_ns <= both.start_ns)
            continue;
        neighbours->delay_ns[slice->occupant] += both.end_ns - both.start_ns;
        history_add(&neighbours->history, survey, both, both.end_ns - both.start_ns);
        core_set_add(&neighbours->cores, queued.core);
    }
}

static void blame_for_waits(const struct survey *survey, uint32_t thread, struct neighbours *neighbours)
{
    struct stretch wait;
    for (struct state_walk walk = survey_walk(survey, thread); state_next(&walk, &wait);) {
        if (!survey_counts_wait(survey, &wait))
            continue;
        int64_t end_ns = MIN(wait.end_ns, survey->selection->end_ns);
        for (int64_t at_ns = MAX(wait.start_ns, survey->selection->start_ns); at_ns < end_ns;) {
            struct queued queued = wait_place(survey->model, thread, &wait, at_ns, end_ns);
            if (core_set_has(&survey->model->rows, queued.core))
                blame_neighbours(survey, queued, neighbours);
            at_ns = queued.during.end_ns;
        }
    }
}

// Marks with -1 all that is no neighbour, and gives the running time of the rest.
static int64_t mark_own_threads(const struct survey *survey, int64_t *marks)
{
    const struct model *model = survey->model;
    const bool *selected = survey->selection->threads;
    bool own_program = false;
    each_listed_thread (thread, survey) {
        own_program |= model->threads.items[thread].is_target;
        if (model->threads.items[thread].leader != NO_THREAD)
            marks[model->threads.items[thread].leader] = -1;
    }
    int64_t others_run_ns = 0;
    for (uint32_t i = 0; i < model->threads.count; i++) {
        const struct thread *thread = &model->threads.items[i];
        if (i < FIRST_THREAD || selected[i] || (own_program && thread->is_target) ||
            (thread->leader != NO_THREAD && marks[thread->leader]))
            marks[i] = -1;
        else
            others_run_ns += survey->tallies[i].run_ns;
    }
    return others_run_ns;
}

void find_noisy_neighbour(const struct survey *survey, struct insight_list *insights)
{
    const struct model *model = survey->model;
    int64_t run_ns = survey->times.all.state_ns[STATE_RUNNING];
    AUTO_FREE int64_t *delay_ns = allocate(model->threads.count, sizeof *delay_ns);
    if (mark_own_threads(survey, delay_ns) < LEAST_COST_NS ||
        !is_much(survey, waited_ns(&survey->times.all), run_ns))
        return;
    struct neighbours neighbours = {delay_ns};
    each_listed_thread (thread, survey)
        blame_for_waits(survey, thread, &neighbours);
    int64_t cost_ns = neighbours.history.total_ns;
    if (!is_much(survey, cost_ns, run_ns))
        return;
    struct insight insight = {.view = "cores", .all = true, .cost_ns = cost_ns};
    for (uint32_t thread = FIRST_THREAD; thread < model->threads.count; thread++)
        if (delay_ns[thread] > 0)
            array_push(&insight.threads, (struct suspect){thread, delay_ns[thread]});
    AUTO_FREE char *names = insight_name_threads(&insight, model);
    struct suspect worst = insight.threads.items[0];
    const char *name = process_name(model, worst.thread) ?: thread_name(model, worst.thread);
    insight.cores = core_set_format(&neighbours.cores);
    insight.title = string_format("A noisy neighbour, %s, takes cores that these threads wait for", name);
    insight.evidence = string_format("The selected threads ran for %s and waited %s behind other programs' "
                                     "threads: %s. The first caused %.0f%% of that.",
                                     format_duration(run_ns).text, format_duration(cost_ns).text, names,
                                     percent_of(worst.weight, cost_ns));
    insight.advice =
        string_copy(strcmp(name, "ccviz") == 0
                        ? "That is the recorder itself. Keep it off the program's cores with `ccviz record "
                          "--recorder-cores LIST`, or lower --freq."
                        : "Give the two separate cores (taskset, a cpuset, systemd's AllowedCPUs=), or lower "
                          "the neighbour's share with nice or CPUWeight=.");
    insight.when = history_worst(&neighbours.history, survey);
    insight.threads.count = 0; // both sides must show
    insight_list_add(insights, insight);
}
