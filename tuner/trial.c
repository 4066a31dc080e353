// One run of the program under one placement.
#include "tuner/trial.h"

#include "base/text.h"
#include "base/units.h"
#include "collector/own_threads.h"
#include "collector/placer.h"
#include "collector/record.h"

#include <errno.h>
#include <math.h>
#include <pthread.h>
#include <sys/wait.h>

enum {
    QUOTED_COLUMNS = 200
};

// What the job printed last, which most often says what went wrong.
static char *last_words(const struct job *job)
{
    const char *text = buffer_string(&job->output);
    size_t end = job->output.size;
    while (end && strchr(" \t\r\n", text[end - 1]))
        end--;
    if (!end)
        return string_copy("it printed nothing");
    const char *newline = memrchr(text, '\n', end), *start = newline ? newline + 1 : text;
    AUTO_FREE char *line = string_copy_part(start, text + end - start), *printable = text_printable(line);
    AUTO_FREE char *shortened = text_shorten(printable, QUOTED_COLUMNS);
    return string_format("its last line was \"%s\"", shortened);
}

static struct ccviz_error *check_status(const struct job *job, const char *who)
{
    if (!job->ended || job->status == 0)
        return NULL;
    AUTO_FREE char *words = last_words(job);
    if (WIFSIGNALED(job->status))
        return error_new("%s was killed (%s); %s", who, strsignal(WTERMSIG(job->status)), words);
    return error_new("%s ended with status %d; %s", who, WEXITSTATUS(job->status), words);
}

static struct ccviz_error *start_load(const struct trial_plan *plan, struct supervisor *supervisor)
{
    struct job *program = &supervisor->jobs[JOB_PROGRAM], *load = &supervisor->jobs[JOB_LOAD];
    supervisor_await(supervisor, load, program->start_ns + plan->load_delay_ns);
    TRY(check_status(program, plan->program[0]));
    if (supervisor->signal)
        return NULL;
    TRY(supervisor_spawn(supervisor, load, (char *[]){"/bin/sh", "-c", (char *)plan->load, NULL},
                         &plan->account));
    return job_release(load);
}

static struct ccviz_error *drive(struct trial *trial, struct supervisor *supervisor)
{
    const struct trial_plan *plan = trial->plan;
    struct job *program = &supervisor->jobs[JOB_PROGRAM];
    struct job *timed = plan->load ? &supervisor->jobs[JOB_LOAD] : program;
    const char *who = plan->load ? "the load" : plan->program[0];
    TRY(job_release(program));
    if (plan->load)
        TRY(start_load(plan, supervisor));
    supervisor_await(supervisor, timed, plan->timeout_ns ? timed->start_ns + plan->timeout_ns : INT64_MAX);
    if (supervisor->signal)
        return error_new("interrupted");
    TRY(check_status(program, plan->program[0]));
    TRY(check_status(timed, who));
    if (!timed->ended)
        return error_new("%s was still running after the --timeout of %s", who,
                         format_duration(plan->timeout_ns).text);
    trial->wall_ns = timed->end_ns - timed->start_ns;
    return NULL;
}

static void *run_recorder(void *recorder)
{
    recorder_run(recorder);
    return NULL;
}

static struct ccviz_error *drive_recorded(struct trial *trial, struct supervisor *supervisor,
                                          struct recorder *recorder)
{
    const struct record_target target = {supervisor->jobs[JOB_PROGRAM].launch.pid, trial->plan->program};
    TRY(recorder_follow(recorder, &target));
    pthread_t thread;
    if (!thread_start(&thread, "ccviz-record", run_recorder, recorder))
        return error_errno("cannot start the thread that records");
    struct ccviz_error *error = drive(trial, supervisor);
    recorder_request(recorder, REQUEST_STOP);
    pthread_join(thread, NULL);
    AUTO_ERROR struct ccviz_error *unwritten = recorder_finish(recorder, &(struct record_outcome){0});
    return error ?: STEAL(unwritten);
}

// A server may print its figure only as it is shut down, so this comes last.
static struct ccviz_error *find_metric(struct trial *trial, const struct supervisor *supervisor)
{
    const struct trial_plan *plan = trial->plan;
    trial->metric = NAN;
    if (!plan->metric.pattern)
        return NULL;
    trial->metric = metric_find(&plan->metric, buffer_string(&supervisor->jobs[JOB_LOAD].output));
    if (isnan(trial->metric))
        trial->metric = metric_find(&plan->metric, buffer_string(&supervisor->jobs[JOB_PROGRAM].output));
    if (!isnan(trial->metric))
        return NULL;
    AUTO_FREE char *words = last_words(&supervisor->jobs[plan->load ? JOB_LOAD : JOB_PROGRAM]);
    return error_new("--metric '%s' found no number in what %s printed; %s", plan->metric.pattern,
                     plan->load ? "the load" : plan->program[0], words);
}

static struct ccviz_error *run_placed(struct trial *trial, struct supervisor *supervisor,
                                      struct recorder *recorder)
{
    struct job *program = &supervisor->jobs[JOB_PROGRAM];
    TRY(supervisor_spawn(supervisor, program, trial->plan->program, &trial->plan->account));
    struct placer *placer = placer_start(trial->placement, program->launch.pid);
    struct ccviz_error *error =
        recorder ? drive_recorded(trial, supervisor, recorder) : drive(trial, supervisor);
    trial->warning = placer_stop(&placer, false);
    launch_cancel(&program->launch); // where it was never released
    return error;
}

struct ccviz_error *trial_run(struct trial *trial, struct supervisor *supervisor)
{
    const struct record_options options = {trial->trace_path, .sampler.no_samples = true};
    AUTO_RECORDER struct recorder *recorder = NULL;
    if (trial->trace_path)
        TRY(recorder_open(&options, NULL, &recorder));
    struct ccviz_error *error = run_placed(trial, supervisor, recorder);
    supervisor_end_all(supervisor);
    if (!error)
        error = find_metric(trial, supervisor);
    supervisor_forget_jobs(supervisor);
    return error;
}
