// One run of the program under one placement.
#include "tuner/trial.h"

#include "base/units.h"
#include "collector/own_threads.h"
#include "collector/placer.h"
#include "collector/record.h"

#include <errno.h>
#include <math.h>
#include <pthread.h>

static struct ccviz_error *start_load(const struct trial_plan *plan, struct supervisor *supervisor)
{
    struct job *program = &supervisor->jobs[JOB_PROGRAM], *load = &supervisor->jobs[JOB_LOAD];
    supervisor_await(supervisor, load, program->start_ns + plan->load_delay_ns);
    TRY(job_check(program, plan->program[0]));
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
    TRY(job_check(program, plan->program[0]));
    TRY(job_check(timed, who));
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
    AUTO_FREE char *words = job_last_words(&supervisor->jobs[plan->load ? JOB_LOAD : JOB_PROGRAM]);
    return error_new("--metric '%s' found no number in what %s printed; %s", plan->metric.pattern,
                     plan->load ? "the load" : plan->program[0], words);
}

static struct ccviz_error *run_placed(struct trial *trial, struct supervisor *supervisor,
                                      struct recorder *recorder)
{
    struct job *program = &supervisor->jobs[JOB_PROGRAM];
    TRY(supervisor_spawn(supervisor, program, trial->plan->program, &trial->plan->account));
    AUTO_OWN_MASKS struct own_masks masks = own_masks_of_child(program->launch.pid);
    struct placer *placer = placer_start(trial->placement, &masks);
    struct ccviz_error *error =
        recorder ? drive_recorded(trial, supervisor, recorder) : drive(trial, supervisor);
    trial->warning = placer_stop(&placer);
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
