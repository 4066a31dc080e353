// The three ways to score a period.
#include "tuner/scorer.h"

#include "analyzer/compare/mark_changes.h"
#include "analyzer/model/lifecycle.h"
#include "collector/calibration/saved.h"
#include "collector/record.h"
#include "collector/thread_counters.h"
#include "tuner/scratch.h"

#include <math.h>

#define COMMAND_TIMEOUT_NS (10 * NS_PER_S)

enum {
    READINGS_TO_TELL_KIND = 5
};

struct reading {
    double value;
    int64_t time_ns;
};

void scorer_wait(struct scorer *scorer, int64_t duration_ns)
{
    supervisor_await(scorer->supervisor, &(struct job){0}, monotonic_ns() + duration_ns);
}

static struct ccviz_error *run_command(struct scorer *scorer, struct job *job, struct reading *reading)
{
    TRY(supervisor_spawn(scorer->supervisor, job, (char *[]){"/bin/sh", "-c", (char *)scorer->command, NULL},
                         scorer->account));
    TRY(job_release(job));
    supervisor_await(scorer->supervisor, job, job->start_ns + COMMAND_TIMEOUT_NS);
    if (!job->ended)
        return error_new("--metric-command did not end within %s; it must print one number and end",
                         format_duration(COMMAND_TIMEOUT_NS).text);
    TRY(job_check(job, "--metric-command"));
    *reading = (struct reading){metric_find(scorer->metric, buffer_string(&job->output)),
                                job->start_ns / 2 + job->end_ns / 2};
    if (!isnan(reading->value))
        return NULL;
    AUTO_FREE char *words = job_last_words(job);
    return error_new("found no number in what --metric-command printed; %s", words);
}

static struct ccviz_error *read_metric(struct scorer *scorer, struct reading *reading)
{
    struct ccviz_error *error = run_command(scorer, &scorer->supervisor->jobs[JOB_LOAD], reading);
    if (error)
        supervisor_end_all(scorer->supervisor);
    supervisor_forget_jobs(scorer->supervisor);
    return error;
}

// A counter of a busy server rises between any two readings. A gauge does so once in 120 tries.
static struct ccviz_error *tell_kind(struct scorer *scorer)
{
    struct reading last = {0}, next = {0};
    TRY(read_metric(scorer, &last));
    size_t rises = 0, falls = 0;
    for (int i = 1; i < READINGS_TO_TELL_KIND && scorer->kind == METRIC_UNTOLD; i++, last = next) {
        scorer_wait(scorer, scorer->period_ns / 2);
        TRY(read_metric(scorer, &next));
        rises += next.value > last.value;
        falls += next.value < last.value;
    }
    if (scorer->kind == METRIC_UNTOLD && !falls && rises < READINGS_TO_TELL_KIND - 1)
        return error_new(
            "--metric-command's number %s; put the server under load, or say what it is with --metric-kind",
            rises ? "rose only at times" : "did not change");
    if (scorer->kind == METRIC_UNTOLD)
        scorer->kind = falls ? METRIC_GAUGE : METRIC_COUNTER;
    scorer->name = string_copy(scorer->kind == METRIC_COUNTER ? "the rise each second of your counter"
                                                              : "your gauge at each period's end");
    return NULL;
}

static struct ccviz_error *score_by_command(struct scorer *scorer, struct period *period)
{
    struct reading first = {0}, last = {0};
    if (scorer->kind == METRIC_COUNTER)
        TRY(read_metric(scorer, &first));
    scorer_wait(scorer, scorer->period_ns);
    TRY(read_metric(scorer, &last));
    period->score = last.value;
    if (scorer->kind == METRIC_GAUGE)
        return NULL;
    period->score = (last.value - first.value) * NS_PER_S / (double)(last.time_ns - first.time_ns);
    return period->score < 0
               ? error_new("the counter fell: it was reset, or it is a gauge (--metric-kind gauge)")
               : NULL;
}

struct ccviz_error *record_running(pid_t pid, int64_t duration_ns, struct model **model)
{
    AUTO_SCRATCH struct scratch scratch = {0};
    TRY(scratch_open(&scratch));
    const struct record_options options = {scratch.trace_path, .duration_ns = duration_ns,
                                           .sampler.no_samples = true};
    const struct record_target target = {pid};
    AUTO_RECORDER struct recorder *recorder = NULL;
    TRY(recorder_open(&options, NULL, &recorder));
    TRY(recorder_follow(recorder, &target));
    recorder_run(recorder);
    TRY(recorder_finish(recorder, &(struct record_outcome){0}));
    TRY(model_open(scratch.trace_path, &(struct read_options){0}, model));
    return model_require_switches(*model);
}

static struct ccviz_error *score_by_mark(struct scorer *scorer, struct period *period)
{
    AUTO_MODEL struct model *model = NULL;
    AUTO_SELECTION struct selection selection = {0};
    AUTO_RUNS run_list runs = {0};
    TRY(record_running(scorer->tree->processes.items[0].pid, scorer->period_ns, &model));
    TRY(selection_resolve(model, &(struct selection_request){0}, &selection));
    runs_add_trace(&runs, (struct compared_trace){model, &selection});
    free(STEAL(scorer->name));
    TRY(use_mark_metric(scorer->mark, (run_list *[]){&runs, &runs}, &scorer->judging, &scorer->name));
    period->score = runs.items[0].figures[FIGURE_METRIC];
    return NULL;
}

static double column_sum(const struct table *table, const char *key)
{
    double sum = 0;
    array_each (row, &table->rows) {
        struct cell cell = table_get(table, row, table_find_column(table, key));
        sum += cell.known ? (double)cell.integer : 0;
    }
    return sum;
}

// The kernel's counters do not say how far a thread moved, so each move is priced as one within a cache.
static struct ccviz_error *score_by_scheduler(struct scorer *scorer, struct period *period)
{
    AUTO(thread_counters_close) struct thread_counters counters = {0};
    array_each (process, &scorer->tree->processes)
        process_tree_add(&counters.tree, process->pid);
    TRY(thread_counters_open(&counters, scorer->tree->processes.items[0].pid));
    scorer_wait(scorer, scorer->period_ns);
    thread_counters_read(&counters);
    AUTO_RESULT struct result *counted = thread_counters_result(&counters, SINCE_FIRST);
    const struct table *threads = counted->tables.items[0];
    if (threads->rows.count &&
        !table_get(threads, threads->rows.items, table_find_column(threads, "waited_ns")).known)
        return error_new("this kernel shows no waiting time in /proc; give --metric-command");
    struct prices prices = saved_prices_read();
    double run_ns = column_sum(threads, "run_ns");
    double crossing_ns = column_sum(threads, "migrations") *
                         (double)judging_price(&scorer->judging, &prices, DISTANCE_CACHE).ns;
    if (run_ns <= 0)
        return error_new("the server did not run at all in %s; put it under load",
                         format_duration(scorer->period_ns).text);
    period->score = (run_ns + column_sum(threads, "waited_ns") + crossing_ns) / run_ns;
    period->running = (run_ns - crossing_ns) / (double)result_get(counted, "duration_ns").integer;
    return NULL;
}

struct ccviz_error *scorer_run(struct scorer *scorer, struct period *period)
{
    *period = (struct period){NAN, NAN};
    if (scorer->command)
        return score_by_command(scorer, period);
    return scorer->mark ? score_by_mark(scorer, period) : score_by_scheduler(scorer, period);
}

struct ccviz_error *scorer_open(struct scorer *scorer)
{
    if (scorer->command)
        return tell_kind(scorer);
    if (!scorer->mark)
        scorer->name = string_copy("the scheduler's cost: the time taken for each second of running, with "
                                   "waits for a core and crossings");
    return scorer_run(scorer, &(struct period){0});
}
