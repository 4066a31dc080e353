// Measures one run.
#include "analyzer/compare/run.h"

#include "analyzer/cores/occupancy.h"
#include "analyzer/marks/marks.h"
#include "analyzer/model/tally.h"
#include "analyzer/profile/names.h"
#include "analyzer/threads/blame.h"

#include <math.h>

const enum figure thread_figures[THREAD_FIGURE_COUNT] = {
    FIGURE_CROSSINGS, FIGURE_SWITCHES, FIGURE_CROSS_CORE_PERCENT,
    FIGURE_WAIT,      FIGURE_WAIT_P99, FIGURE_RUNNING,
};

struct run *runs_add(run_list *runs, const char *name)
{
    struct run *run = array_extend(runs, 1);
    *run = (struct run){string_copy(name), .preempted_ms_per_s = NAN, .complete = true};
    for (enum figure figure = 0; figure < FIGURE_COUNT; figure++)
        run->figures[figure] = NAN;
    return run;
}

static double if_known(bool known, double value)
{
    return known ? value : NAN;
}

static double ms_per_s(int64_t ns, double seconds)
{
    return (double)ns / NS_PER_MS / seconds;
}

// Of one thread, or of all together.
static void set_rates(double *figures, const struct model *model, double seconds, const struct tally *tally,
                      const struct thread_times *times)
{
    bool has_distances = model->facts.topology.cores.count && !tally->by_distance[DISTANCE_UNKNOWN];
    bool has_latency = model->has_wakes && times->latency.count;
    figures[FIGURE_CROSSINGS] = tally_cross_core(tally) / seconds;
    for (enum distance distance = 0; distance < DISTANCE_UNKNOWN; distance++)
        figures[FIGURE_SMT + distance] = if_known(has_distances, tally->by_distance[distance] / seconds);
    figures[FIGURE_CROSS_NODE] = if_known(has_distances, tally->cross_node / seconds);
    figures[FIGURE_SWITCHES] = tally->switches / seconds;
    figures[FIGURE_CROSS_CORE_PERCENT] = tally_cross_core_percent(tally);
    figures[FIGURE_MIGRATIONS] = if_known(model->has_migrations, tally->migrations / seconds);
    figures[FIGURE_WAIT] = if_known(model->has_wakes, ms_per_s(waited_ns(times), seconds));
    figures[FIGURE_WAIT_MEDIAN] = if_known(has_latency, (double)times->latency.median_ns / NS_PER_US);
    figures[FIGURE_WAIT_P99] = if_known(has_latency, (double)times->latency.p99_ns / NS_PER_US);
    figures[FIGURE_WAIT_MAX] = if_known(has_latency, (double)times->latency.max_ns / NS_PER_US);
    figures[FIGURE_RUNNING] = ms_per_s(tally->run_ns, seconds);
}

static void measure_blocks(struct run *run, const struct model *model, struct thread_blame sum,
                           double seconds)
{
    int64_t blocked_ns = 0;
    for (enum block_reason reason = 0; reason < REASON_COUNT; reason++)
        blocked_ns += sum.blocked_ns[reason];
    for (enum block_reason reason = 0; reason < REASON_COUNT; reason++)
        run->figures[FIGURE_BLOCKED_ON + reason] =
            if_known(model_has_reasons(model) || !blocked_ns, ms_per_s(sum.blocked_ns[reason], seconds));
    run->figures[FIGURE_BLOCKED] = ms_per_s(blocked_ns, seconds);
    run->figures[FIGURE_THROTTLED] = ms_per_s(sum.throttled_ns, seconds);
}

static void measure_marks(struct run *run, struct compared_trace trace)
{
    AUTO_ARRAY mark_summaries summaries = marks_summarize(trace.model, trace.selection);
    array_each (marks, &summaries) {
        double ms = if_known(marks->is_span, 1.0 / NS_PER_MS);
        array_push(&run->marks, {strings_intern(&run->strings, model_text(trace.model, marks->name)),
                                 {marks->per_s, ms * (double)marks->total_ns / (double)marks->count,
                                  ms * (double)marks->median_ns, ms * (double)marks->p99_ns,
                                  ms * (double)(marks->longest.end_ns - marks->longest.start_ns)}});
    }
}

static void measure_threads(struct run *run, struct compared_trace trace)
{
    const struct model *model = trace.model;
    int64_t recorded_ns = model_recorded_ns(model, trace.selection->start_ns, trace.selection->end_ns);
    double seconds = if_known(recorded_ns > 0, (double)recorded_ns / NS_PER_S);
    AUTO_FREE struct tally *tallies = tally_threads(model, trace.selection);
    AUTO_FREE uint32_t *ordinals = thread_ordinals(trace);
    AUTO_SELECTION_TIMES struct selection_times times = {0};
    AUTO_FREE struct thread_blame *blames = blame_threads(model, trace.selection, &times);
    struct tally sum = {0};
    for (uint32_t index = FIRST_THREAD; index < model->threads.count; index++) {
        if (!ordinals[index])
            continue;
        double figures[FIGURE_COUNT];
        set_rates(figures, model, seconds, &tallies[index], &times.threads[index]);
        tally_add(&sum, &tallies[index]);
        struct run_thread thread = {strings_intern(&run->strings, thread_name(model, index)), ordinals[index],
                                    index, model->threads.items[index].tid, times.threads[index].listed};
        for (enum thread_figure figure = 0; figure < THREAD_FIGURE_COUNT; figure++)
            thread.figures[figure] = figures[thread_figures[figure]];
        array_push(&run->threads, thread);
    }
    set_rates(run->figures, model, seconds, &sum, &times.all);
    run->figures[FIGURE_WAIT_BESIDE_IDLE] =
        if_known(times.idle_known && model->has_wakes, ms_per_s(times.all.beside_idle_ns, seconds));
    run->preempted_ms_per_s = ms_per_s(times.all.state_ns[STATE_PREEMPTED], seconds);
    measure_blocks(run, model, blame_sum(model, &times, blames), seconds);
    AUTO_RESULT struct result *notes = result_new();
    warn_of_rounded_percentiles(&times, notes);
    array_each (warning, &notes->warnings)
        array_push(&run->warnings, string_copy(*warning));
}

// How much longer the selected threads ran on their busiest core than on the average one.
static double core_imbalance_percent(struct compared_trace trace)
{
    AUTO_OCCUPANCY struct occupancy occupancy = {0};
    occupancy_query(trace.model, trace.selection, 1, &occupancy);
    double most_ns = 0, total_ns = 0;
    array_each (lane, &occupancy.lanes) {
        double run_ns = 0;
        array_each (share, &lane->shares)
            if (share->occupant >= FIRST_THREAD && trace.selection->threads[share->occupant])
                run_ns += (double)share->ns;
        most_ns = MAX(most_ns, run_ns);
        total_ns += run_ns;
    }
    return total_ns > 0 ? 100 * (most_ns * (double)occupancy.lanes.count / total_ns - 1) : NAN;
}

static void measure_functions(struct run *run, struct compared_trace trace)
{
    AUTO_PROFILE struct profile profile = {0};
    AUTO_ERROR struct ccviz_error *no_samples =
        profile_open(&profile, trace.model, trace.selection, PROFILE_CPU);
    for (uint32_t function = 0; !no_samples && function < function_count(trace.model); function++) {
        double percent = profile_percent(&profile, profile.functions[function].self);
        struct function_facts facts = function_describe(trace.model, function);
        if (percent > 0)
            array_push(&run->functions, {strings_intern(&run->strings, facts.name),
                                         strings_intern(&run->strings, facts.module), percent});
    }
}

// It is the outcome of the whole run, so it says nothing of a stretch, nor of a run that failed.
static void measure_wall_time(struct run *run, struct compared_trace trace)
{
    const struct trace_facts *facts = &trace.model->facts;
    if (!facts->wall_ns.known || trace.selection->start_ns > 0 ||
        trace.selection->end_ns < trace.model->end_ns)
        return;
    if (facts->exit_status)
        array_push(&run->warnings,
                   string_format("its program ended with status %d, so its wall time is not used",
                                 facts->exit_status));
    else
        run->figures[FIGURE_WALL] = (double)facts->wall_ns.value / NS_PER_S;
}

struct run *runs_add_trace(run_list *runs, struct compared_trace trace)
{
    struct run *run = runs_add(runs, trace.model->name);
    AUTO_RESULT struct result *start = selection_result(trace.model, trace.selection);
    run->complete = result_get(start, "complete").integer;
    array_each (warning, &start->warnings)
        array_push(&run->warnings, string_copy(*warning));
    run->prices = facts_prices(&trace.model->facts);
    measure_wall_time(run, trace);
    measure_threads(run, trace);
    measure_functions(run, trace);
    measure_marks(run, trace);
    run->figures[FIGURE_IMBALANCE] = core_imbalance_percent(trace);
    return run;
}

void runs_free(run_list *runs)
{
    array_each (run, runs) {
        free(run->name);
        strings_free(&run->strings);
        array_free(&run->threads);
        array_free(&run->functions);
        array_free(&run->marks);
        array_each (warning, &run->warnings)
            free(*warning);
        array_free(&run->warnings);
    }
    array_free(runs);
}
