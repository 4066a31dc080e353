// ccviz record: records a program, a process, a cgroup or the whole machine.
#include "analyzer/model/lifecycle.h"
#include "base/units.h"
#include "cli/commands/record_controls.h"
#include "cli/commands/record_report.h"
#include "cli/commands/record_request.h"
#include "cli/console.h"
#include "collector/placer.h"
#include "collector/process_tree.h"

#include <sys/prctl.h>
#include <sys/stat.h>
#include <unistd.h>

struct recording {
    struct recording_request request;
    struct record_listener listener;
    struct recorder *recorder;
    struct launch launch;
    struct own_masks masks;
    struct placer *placer;
    struct controls controls;
    uint64_t event_count, file_bytes; // once it has ended
    size_t warnings_shown;
};

// A held child has the recorder's files open, so it goes first.
static void recording_end(struct recording *recording)
{
    launch_cancel(&recording->launch);
    controls_stop(&recording->controls);
    AUTO_ERROR struct ccviz_error *misplaced = placer_stop(&recording->placer);
    own_masks_close(&recording->masks);
    if (misplaced && recording->controls.thread)
        console_warning("%s", misplaced->message);
    recorder_close(&recording->recorder);
    recording_request_free(&recording->request);
}

// The recorder adopts what the program leaves running, so that a daemon stays in sight; but not if it has
// children already, as after `2> >(tee log)`, since it could not tell them apart.
static struct ccviz_error *hold_program(struct recording *recording, const sigset_t *usual_mask)
{
    struct recording_request *request = &recording->request;
    request->target.adopts_orphans = !has_children() && prctl(PR_SET_CHILD_SUBREAPER, true) == 0;
    TRY(launch_hold(&recording->launch,
                    &(struct launch_options){request->target.program, &request->account, usual_mask}));
    signal(SIGCHLD, SIG_DFL); // were it ignored, the program's status would be lost
    request->target.pid = recording->launch.pid;
    request->target.is_stand_in = true;
    return NULL;
}

static void announce(const struct recording *recording)
{
    const struct record_target *target = &recording->request.target;
    const struct record_options *options = &recording->request.options;
    AUTO_BUFFER struct buffer line = {0};
    if (target->program || target->cgroup)
        buffer_text(&line, target->cgroup ?: target->program[0]);
    else if (target->pid)
        buffer_printf(&line, "process %d", target->pid);
    else
        buffer_text(&line, "the whole machine");
    buffer_printf(&line, " to %s%s. Ctrl-C stops", options->path, options->paused ? ", paused" : "");
    if (recording->controls.has_keys)
        buffer_printf(&line, ", p pauses and resumes%s", options->last_ns ? ", s writes a snapshot" : "");
    else if (options->paused || options->last_ns)
        buffer_printf(&line, "; `kill -%s %d` %s", options->paused ? "USR1" : "USR2", getpid(),
                      options->paused ? "resumes" : "writes a snapshot");
    console_note("Recording %s", buffer_string(&line));
}

static struct ccviz_error *start_placing(struct recording *recording)
{
    if (!recording->request.placement.rules.count)
        return NULL;
    process_tree_add(&recording->masks.tree, recording->request.target.pid);
    TRY(own_masks_open(&recording->masks, MASKS_BORROWED));
    recording->placer = placer_start(&recording->request.placement, &recording->masks);
    return NULL;
}

// All that is slow was set up on a stand-in, so the trace has the program's whole life and little before it.
static struct ccviz_error *start_program(struct recording *recording, int *status)
{
    struct record_target *target = &recording->request.target;
    int64_t fork_ns = monotonic_ns();
    TRY(launch_renew(&recording->launch));
    target->pid = recording->launch.pid;
    TRY(start_placing(recording));
    recorder_follow_fork(recording->recorder, target->pid, fork_ns);
    struct child child = {target->program[0], target->pid, target->adopts_orphans, monotonic_ns()};
    TRY(launch_release(&recording->launch, status));
    return controls_start(&recording->controls, recording->recorder, &child);
}

static struct ccviz_error *begin(struct recording *recording, int *status)
{
    struct recording_request *request = &recording->request;
    sigset_t usual_mask = controls_block_signals();
    recording->listener = report_listener(!request->target.program);
    if (request->placement.rules.count)
        TRY(own_masks_guard(&recording->masks));
    TRY(recorder_open(&request->options, &recording->listener, &recording->recorder));
    if (request->target.program)
        TRY(hold_program(recording, &usual_mask));
    if (core_set_count(&request->recorder_cores) && !affinity_set(0, &request->recorder_cores))
        return error_usage("--recorder-cores names no core that ccviz may run on");
    if (!request->target.program)
        TRY(start_placing(recording));
    TRY(recorder_follow(recording->recorder, &request->target));
    recording->warnings_shown = report_warnings(recorder_facts(recording->recorder), 0);
    if (!request->target.program) {
        TRY(controls_start(&recording->controls, recording->recorder, NULL));
        announce(recording);
        return NULL;
    }
    announce(recording);
    return start_program(recording, status);
}

static struct ccviz_error *finish(struct recording *recording, enum record_end end)
{
    struct controls *controls = &recording->controls;
    if (end == END_TARGET_GONE && controls->child.pid) {
        controls_stop(controls);
        if (!controls->interrupted)
            recorder_note_exit(recording->recorder, controls->child.end_ns - controls->child.start_ns,
                               controls->child.status);
    }
    struct record_outcome outcome;
    TRY(recorder_finish(recording->recorder, &outcome));
    const struct trace_facts *facts = recorder_facts(recording->recorder);
    report_warnings(facts, recording->warnings_shown);
    report_outcome("Recorded", recording->request.options.path, &outcome, facts);
    recording->event_count = outcome.events;
    recording->file_bytes = outcome.file_bytes;
    return NULL;
}

// The trace is whole without it, so a failure is only a warning.
static void add_index(const struct recording *recording)
{
    if (!model_is_worth_an_index(recording->event_count))
        return;
    const char *path = recording->request.options.path;
    AUTO_ERROR struct ccviz_error *error = model_index_recording(path, console_progress());
    console_clear_status();
    struct stat file;
    if (error)
        console_warning("%s", error->message);
    else if (stat(path, &file) == 0 && (uint64_t)file.st_size > recording->file_bytes)
        console_note("With the index that opens it at once, %s is %s", path, format_size(file.st_size).text);
}

static struct ccviz_error *record(struct recording *recording, struct arguments *arguments)
{
    TRY(recording_request_parse(&recording->request, arguments));
    TRY(begin(recording, &arguments->status));
    struct ccviz_error *error = finish(recording, recorder_run(recording->recorder));
    struct controls *controls = &recording->controls;
    controls_release_recorder(controls);
    recorder_close(&recording->recorder);
    add_index(recording);
    if (error) {
        console_error("%s", error->message); // now, as the program may run on for long
        arguments->status = controls->child.pid ? EXIT_OWN_FAILURE : EXIT_FAILURE;
        ccviz_error_free(error);
    }
    if (child_is_running(&controls->child))
        console_note("Waiting for %s, which runs on unrecorded", controls->child.name);
    controls_stop(controls);
    arguments->status = arguments->status ?: controls->child.status;
    return NULL;
}

static struct ccviz_error *run(struct arguments *arguments)
{
    AUTO(recording_end) struct recording recording = {0};
    struct ccviz_error *error = record(&recording, arguments);
    if (error && arguments->program && !arguments->status && !error->is_usage)
        arguments->status = EXIT_OWN_FAILURE;
    return error;
}

const struct command record_command = {
    .name = "record",
    .usage = "[OPTIONS] (-- CMD ARGS | -p PID | -a | --cgroup PATH | --unit NAME)",
    .summary = "record where threads run, and what they do",
    .details = "Records context switches and CPU samples. Without root it records only your own program's.",
    .flags = {record_flags},
    .examples = {"sudo ccviz record -- ./server --port 80", "sudo ccviz record -p 4120 --duration 10s",
                 "sudo ccviz record --unit nginx --last 10s"},
    .runs_program = true,
    .run = run,
};
