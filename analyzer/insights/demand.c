// Rules on how much wanted to run, and on what the machine took for itself.
#include "analyzer/insights/rules.h"

enum {
    CROWDED_RUNNABLE_PERCENT = 150, // of the cores
    CROWDED_RUNNING_PERCENT = 75,
    LEAST_CROWDED_PERCENT = 20,        // of the range
    SERIAL_LEAST_RUNNING_PERCENT = 70, // of one core
    SERIAL_MOST_RUNNABLE_PERCENT = 130,
    PARALLEL_RUNNING_PERCENT = 180,
    LEAST_SERIAL_WINDOWS = WINDOWS / 5,
    LEAST_PARALLEL_WINDOWS = WINDOWS / 10,
    LEAST_SERIAL_NS = 100 * NS_PER_MS,
    LEAST_SOLOIST_PERCENT = 80,       // of the running in the phase
    LEAST_TAKEN_NS = 100 * NS_PER_MS, // the kernel counts it in ticks of 10 ms
    LEAST_TAKEN_PERCENT_OF_BUSY = 15,
    LEAST_TAKEN_PERCENT_OF_A_CORE = 20,
};

// In percent of one core.
struct demand {
    double running, runnable;
    int64_t width_ns, waited_ns;
};

static struct demand demand_in(const struct analysis *analysis, size_t window)
{
    struct interval interval = window_interval(analysis, window, 1);
    const int64_t *ns = analysis->windows[window].ns;
    int64_t width_ns = interval.end_ns - interval.start_ns, waited = ns[STATE_PREEMPTED] + ns[STATE_WOKEN];
    return (struct demand){percent_of(ns[STATE_RUNNING], width_ns),
                           percent_of(ns[STATE_RUNNING] + waited, width_ns), width_ns, waited};
}

void find_oversubscription(const struct analysis *analysis, struct insight_list *insights)
{
    unsigned cores = core_set_count(&analysis->selection->cores);
    struct history waiting = {0};
    int64_t crowded_ns = 0;
    double runnable_ns = 0;
    for (size_t i = 0; i < WINDOWS; i++) {
        struct demand demand = demand_in(analysis, i);
        if (!demand.waited_ns || demand.runnable < CROWDED_RUNNABLE_PERCENT * cores ||
            demand.running < CROWDED_RUNNING_PERCENT * cores)
            continue;
        history_add(&waiting, analysis, window_interval(analysis, i, 1), demand.waited_ns);
        crowded_ns += demand.width_ns;
        runnable_ns += demand.runnable / 100 * demand.width_ns;
    }
    if (crowded_ns < LEAST_COST_NS || percent_of(crowded_ns, analysis->recorded_ns) < LEAST_CROWDED_PERCENT)
        return;
    insight_list_add(
        insights,
        (struct insight){
            .title = string_copy("More threads want to run than there are cores"),
            .evidence = string_format("For %s, an average of %.1f threads were runnable on %u "
                                      "core%s, and waited %s in all. The p99 wait for a core is %s.",
                                      format_duration(crowded_ns).text, runnable_ns / crowded_ns, cores,
                                      plural(cores), format_duration(waiting.total_ns).text,
                                      format_duration(analysis->times.all.latency.p99_ns).text),
            .advice = string_format(
                "Size the thread pools to about %u busy thread%s in all, or add cores. Affinity "
                "cannot help while every core is full.",
                cores, plural(cores)),
            .cost_ns = waiting.total_ns,
            .when = history_worst(&waiting, analysis),
            .view = "threads",
        });
}

// The thread that did nearly all the running in the phase, or NO_THREAD.
static uint32_t find_soloist(const struct analysis *analysis, struct interval phase)
{
    struct selection part = *analysis->selection;
    part.start_ns = phase.start_ns;
    part.end_ns = phase.end_ns;
    AUTO_FREE struct tally *tallies = tally_threads(analysis->model, &part);
    int64_t run_ns = 0;
    each_listed_thread (thread, analysis)
        run_ns += tallies[thread].run_ns;
    each_listed_thread (thread, analysis)
        if (percent_of(tallies[thread].run_ns, run_ns) >= LEAST_SOLOIST_PERCENT)
            return thread;
    return NO_THREAD;
}

void find_serial_phase(const struct analysis *analysis, struct insight_list *insights)
{
    if (!analysis_has_program(analysis))
        return;
    size_t streak = 0, longest = 0, first = 0, parallel = 0;
    double parallel_cores = 0;
    for (size_t i = 0; i < WINDOWS; i++) {
        struct demand demand = demand_in(analysis, i);
        bool serial =
            demand.running >= SERIAL_LEAST_RUNNING_PERCENT && demand.runnable <= SERIAL_MOST_RUNNABLE_PERCENT;
        streak = serial ? streak + 1 : 0;
        if (streak > longest) {
            longest = streak;
            first = i + 1 - streak;
        }
        if (demand.running >= PARALLEL_RUNNING_PERCENT) {
            parallel++;
            parallel_cores += demand.running / 100;
        }
    }
    struct interval phase = window_interval(analysis, first, longest);
    int64_t length_ns = phase.end_ns - phase.start_ns;
    if (longest < LEAST_SERIAL_WINDOWS || parallel < LEAST_PARALLEL_WINDOWS || length_ns < LEAST_SERIAL_NS)
        return;
    uint32_t soloist = find_soloist(analysis, phase);
    if (soloist == NO_THREAD)
        return;
    struct insight insight = {
        .view = analysis->model->sample_count ? "functions" : "cores", .cost_ns = length_ns, .when = phase};
    array_push(&insight.threads, (struct suspect){soloist});
    AUTO_FREE char *name = insight_name_threads(&insight, analysis->model);
    insight.title = string_format("A serial phase takes %.0f%% of the time",
                                  percent_of(length_ns, analysis->recorded_ns));
    insight.evidence = string_format(
        "For %s, %s ran all but alone. In its parallel phases the program keeps %.1f cores busy.",
        format_duration(length_ns).text, name, parallel_cores / parallel);
    insight.advice =
        string_copy("More cores cannot shorten this phase. See what the thread does in it, and split "
                    "that work or overlap it with the rest.");
    insight_list_add(insights, insight);
}

// Time that the machine counted over the whole recording, and that a trace shows as threads running.
static void check_taken_time(const struct analysis *analysis, struct counter taken, const char *by,
                             const char *advice, struct insight_list *insights)
{
    const struct model *model = analysis->model;
    int64_t recorded_ns = model_recorded_ns(model, 0, model->end_ns), busy_ns = 0;
    for (uint32_t thread = FIRST_THREAD; thread < model->threads.count; thread++)
        busy_ns += model->threads.items[thread].run_ns;
    if (model->facts.targets_only) // others may have kept every core busy
        busy_ns = recorded_ns * core_set_count(&model->rows);
    double percent = percent_of(taken.value, busy_ns);
    if (taken.value < LEAST_TAKEN_NS || percent < LEAST_TAKEN_PERCENT_OF_BUSY ||
        percent_of(taken.value, model->end_ns) < LEAST_TAKEN_PERCENT_OF_A_CORE || !analysis->times.all.listed)
        return;
    insight_list_add(
        insights,
        (struct insight){
            .title = string_format("Much CPU time goes to %s", by),
            .evidence = string_format(
                "Over the recording the machine counted %s for %s, beside %s of %s. A thread's running time "
                "includes what was taken from it, so these threads got less than they seem to.",
                format_duration(taken.value).text, by, format_duration(busy_ns).text,
                model->facts.targets_only ? "time on all cores" : "running by all threads"),
            .advice = string_copy(advice),
            .cost_ns = (int64_t)(MIN(percent, 100) / 100 * analysis->times.all.state_ns[STATE_RUNNING]),
            .when = window_interval(analysis, 0, WINDOWS),
            .view = "cores",
            .all = true,
        });
}

void find_steal_time(const struct analysis *analysis, struct insight_list *insights)
{
    check_taken_time(
        analysis, analysis->model->facts.counters.steal_ns, "the hypervisor (steal time)",
        "The host is overcommitted, or this machine's CPU credits ran out. Move to dedicated cores or a "
        "quieter host; affinity within the guest will not help.",
        insights);
}

void find_interrupt_time(const struct analysis *analysis, struct insight_list *insights)
{
    check_taken_time(
        analysis, analysis->model->facts.counters.interrupt_ns, "interrupts",
        "Find their source in /proc/interrupts and /proc/softirqs, and steer them off the program's "
        "cores (/proc/irq/N/smp_affinity_list, RPS), or coalesce them.",
        insights);
}
