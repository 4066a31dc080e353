// Rules on threads that wait for one thread's work: a serial section, or an uneven share.
#include "analyzer/insights/rules.h"
#include "analyzer/profile/names.h"

enum {
    LEAST_ROUNDS = 4,
    LEAST_SERIAL_PERCENT = 15, // of the range
    LEAST_SERIAL_NS = 100 * NS_PER_MS,
    LEAST_TEAM_PERCENT = 25,          // the others' running, of the soloist's: less is an idle pool
    LEAST_IDLE_PERCENT = 20,          // of the team's running and idling
    LEAST_IDLE_PERCENT_IN_TURNS = 40, // where no one thread causes half of it
    LEAST_TELLING_PERCENT = 50,       // of a soloist's samples, for a function to be named
};

static int64_t run_ns(const struct analysis *analysis, uint32_t thread)
{
    return analysis->times.threads[thread].state_ns[STATE_RUNNING];
}

static int by_start(const void *left, const void *right)
{
    const struct thread_interval *a = left, *b = right;
    return COMPARE(a->start_ns, b->start_ns);
}

void add_telling_function(struct buffer *words, const struct analysis *analysis, struct selection *part)
{
    const struct model *model = analysis->model;
    array_sort(&part->path, by_start);
    AUTO_PROFILE struct profile own = {0}, all = {0};
    AUTO_ERROR struct ccviz_error *error = profile_open(&own, model, part, PROFILE_CPU)
                                               ?: profile_open(&all, model, analysis->selection, PROFILE_CPU);
    uint32_t best = NO_FUNCTION;
    double best_score = 0;
    for (uint32_t function = 0; !error && function < function_no_stack(model); function++) {
        double percent = profile_percent(&own, own.functions[function].total);
        // Where they all do the same, the function that does the work itself wins.
        double score = percent - profile_percent(&all, all.functions[function].total) +
                       profile_percent(&own, own.functions[function].self) / 10;
        if (analysis->lookup.mine[function] && percent >= LEAST_TELLING_PERCENT &&
            (best == NO_FUNCTION || score > best_score)) {
            best = function;
            best_score = score;
        }
    }
    if (best != NO_FUNCTION)
        buffer_printf(words, ", chiefly in %s", function_describe(model, best).name);
}

// The rounds of one sort, summed.
struct round_sums {
    size_t count;
    int64_t solo_run_ns, idle_ns;
    struct selection solos;
    struct insight insight; // its threads are the releasers, weighted by the time that they caused
};

static void round_sums_free(struct round_sums *sums)
{
    array_free(&sums->solos.path);
    array_free(&sums->insight.threads);
}

static void sum_rounds(struct round_sums *sums, const struct analysis *analysis,
                       const struct teamwork *teamwork, bool serial)
{
    *sums = (struct round_sums){.solos = *analysis->selection,
                                .insight = {.view = "path", .when = {INT64_MAX, 0}}};
    sums->solos.on_path = true;
    AUTO_FREE int64_t *caused_ns = allocate(analysis->model->threads.count, sizeof *caused_ns);
    array_each (round, &teamwork->rounds) {
        // A thread that sleeps or queues while the others wait is no sign of too much work.
        if (round->is_serial != serial || 2 * round->solo_run_ns < round->solo.end_ns - round->solo.start_ns)
            continue;
        sums->count++;
        sums->solo_run_ns += round->solo_run_ns;
        sums->idle_ns += round->idle_ns;
        caused_ns[round->releaser] += serial ? round->solo_run_ns : round->idle_ns;
        sums->insight.when.start_ns = MIN(sums->insight.when.start_ns, round->solo.start_ns);
        sums->insight.when.end_ns = MAX(sums->insight.when.end_ns, round->solo.end_ns);
        array_push(&sums->solos.path, {round->solo.start_ns, round->solo.end_ns, round->releaser});
    }
    each_listed_thread (thread, analysis)
        if (caused_ns[thread])
            array_push(&sums->insight.threads, (struct suspect){thread, caused_ns[thread]});
}

// The path is the whole program's, so the command selects no thread.
static void add_round_insight(struct insight_list *insights, struct round_sums *sums)
{
    array_free(&sums->insight.threads);
    insight_list_add(insights, sums->insight);
}

// Whether the threads that were released did real work, and nothing else ran during the solos.
static bool team_works(const struct analysis *analysis, const struct teamwork *teamwork, int64_t solo_run_ns)
{
    int64_t most_ns = 0, all_ns = analysis->times.all.state_ns[STATE_RUNNING];
    uint32_t waiters = 0;
    each_listed_thread (thread, analysis)
        most_ns = MAX(most_ns, run_ns(analysis, thread));
    array_each (round, &teamwork->rounds)
        waiters = MAX(waiters, round->waiters);
    return percent_of(all_ns - most_ns, most_ns) >= LEAST_TEAM_PERCENT &&
           all_ns - solo_run_ns <= (analysis->program_ns - solo_run_ns) * (waiters + 1);
}

static void find_serial_sections(const struct analysis *analysis, const struct teamwork *teamwork,
                                 struct insight_list *insights)
{
    AUTO(round_sums_free) struct round_sums sums;
    sum_rounds(&sums, analysis, teamwork, true);
    double percent = percent_of(sums.solo_run_ns, analysis->program_ns);
    if (sums.count < LEAST_ROUNDS || sums.solo_run_ns < LEAST_SERIAL_NS || percent < LEAST_SERIAL_PERCENT ||
        !team_works(analysis, teamwork, sums.solo_run_ns) || insight_list_has(insights, "serial_phase"))
        return;
    AUTO_FREE char *names = insight_name_threads(&sums.insight, analysis->model);
    struct buffer evidence = {0};
    buffer_printf(&evidence, "%s times, the other threads waited while %s ran alone, for %s in all",
                  format_count((int64_t)sums.count).text, names, format_duration(sums.solo_run_ns).text);
    add_telling_function(&evidence, analysis, &sums.solos);
    buffer_text(&evidence, ".");
    sums.insight.rule = "serial_phase";
    sums.insight.title = string_format("Serial sections take %.0f%% of the time", percent);
    sums.insight.evidence = buffer_steal(&evidence);
    sums.insight.advice = string_format("Split that work, or overlap it with the next round. While it stays "
                                        "serial, no number of cores makes the "
                                        "program more than %.1f times as fast.",
                                        100 / percent);
    sums.insight.cost_ns = sums.solo_run_ns;
    add_round_insight(insights, &sums);
}

static void find_imbalance(const struct analysis *analysis, const struct teamwork *teamwork,
                           struct insight_list *insights)
{
    AUTO(round_sums_free) struct round_sums sums;
    sum_rounds(&sums, analysis, teamwork, false);
    if (sums.count < LEAST_ROUNDS || sums.idle_ns < LEAST_SERIAL_NS || !sums.insight.threads.count ||
        !team_works(analysis, teamwork, sums.solo_run_ns))
        return;
    free(insight_name_threads(&sums.insight, analysis->model)); // which sorts them
    struct suspect last = sums.insight.threads.items[0];
    bool is_one = 2 * last.weight >= sums.idle_ns;
    double percent = percent_of(sums.idle_ns, sums.idle_ns + analysis->times.all.state_ns[STATE_RUNNING]);
    if (percent < (is_one ? LEAST_IDLE_PERCENT : LEAST_IDLE_PERCENT_IN_TURNS))
        return;
    const char *name = thread_name(analysis->model, last.thread);
    struct buffer evidence = {0};
    buffer_printf(
        &evidence,
        "In %s rounds, threads that had finished waited %s for the last one, which ran alone for %s",
        format_count((int64_t)sums.count).text, format_duration(sums.idle_ns).text,
        format_duration(sums.solo_run_ns).text);
    add_telling_function(&evidence, analysis, &sums.solos);
    buffer_printf(&evidence, ". %s (%d) caused %.0f%% of that waiting.", name,
                  analysis->model->threads.items[last.thread].tid, percent_of(last.weight, sums.idle_ns));
    sums.insight.rule = "imbalance";
    sums.insight.title =
        string_format("Work is shared unevenly: threads spend %.0f%% of their time waiting for %s", percent,
                      is_one ? name : "the last one");
    sums.insight.evidence = buffer_steal(&evidence);
    sums.insight.advice =
        string_copy("Even out the shares, or cut the work finer and let each thread take the next "
                    "piece, as schedule(dynamic) and work stealing do.");
    sums.insight.cost_ns = sums.idle_ns;
    add_round_insight(insights, &sums);
}

void find_round_faults(const struct analysis *analysis, struct insight_list *insights)
{
    find_serial_sections(analysis, &analysis->teamwork, insights);
    find_imbalance(analysis, &analysis->teamwork, insights);
}
