// Begins and finishes a recording.
#include "base/file.h"
#include "base/text.h"
#include "base/units.h"
#include "collector/access.h"
#include "collector/calibration/saved.h"
#include "collector/kernel_files.h"
#include "collector/launch.h"
#include "collector/recording/assembly.h"
#include "collector/recording/recorder.h"
#include "collector/recording/spool_files.h"
#include "formats/topology.h"

#include <errno.h>
#include <sys/eventfd.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

// Any step can run out of descriptors.
static struct ccviz_error *with_remedy(struct ccviz_error *error)
{
    if (!error || !ends_with(error->message, strerror(EMFILE)))
        return error;
    AUTO_ERROR struct ccviz_error *bare = error;
    return error_new("%s; raise `ulimit -Hn`", bare->message);
}

static void read_topology(struct trace_facts *facts)
{
    AUTO_ERROR struct ccviz_error *error = topology_of_machine(&facts->topology, &facts->strings);
    if (error)
        facts_warn(facts, "the machine's topology could not be read: %s", error->message);
}

static void describe_machine(struct trace_facts *facts)
{
    struct utsname system = {0};
    uname(&system);
    facts->kernel = strings_intern(&facts->strings, system.release);
    char date[32];
    strftime(date, sizeof date, "%F %T UTC", gmtime_r(&(time_t){time(NULL)}, &(struct tm){0}));
    facts_detail(facts, "Recorded", "%s on %s (%s), by ccviz " CCVIZ_VERSION, date, system.nodename,
                 system.machine);
    facts->online = online_cores();
    facts->recorded_throughout = true;
    read_topology(facts);
    struct prices prices = saved_prices_read();
    facts_set_prices(facts, &prices);
}

static void mention_abandoned(struct recorder *recorder)
{
    AUTO(path_array_free) path_array spools = spool_find_abandoned(recorder->options->path);
    if (spools.count)
        recorder_say(recorder,
                     "%s is left from a recording that was cut off; `ccviz recover %s` makes a trace of it",
                     *array_last(&spools), recorder->options->path);
}

static struct ccviz_error *open_parts(struct recorder *recorder)
{
    if (recorder->alarm < 0)
        return error_errno("cannot start recording");
    TRY(assembly_check_path(recorder->options->path));
    TRY(access_check_namespaces());
    mention_abandoned(recorder);
    TRY(spool_create(recorder->options, &recorder->spool));
    journal_open(&recorder->journal, &recorder->facts, recorder->spool);
    describe_machine(&recorder->facts);
    return scheduler_open(&recorder->scheduler, recorder->options, &recorder->facts);
}

struct ccviz_error *recorder_open(const struct record_options *options, struct record_listener *listener,
                                  struct recorder **opened)
{
    struct recorder *recorder = *opened = allocate(1, sizeof *recorder);
    recorder->options = options;
    recorder->listener = listener;
    recorder->alarm = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    recorder->target_ends = -1;
    recorder->paused = options->paused;
    recorder->end = END_REQUESTED;
    struct ccviz_error *error = open_parts(recorder);
    if (error)
        recorder_close(opened);
    return with_remedy(error);
}

static char *command_line_of(pid_t pid)
{
    AUTO_FREE char *path = string_format("/proc/%d/cmdline", pid);
    AUTO_BUFFER struct buffer text = {0};
    AUTO_ERROR struct ccviz_error *error = file_read(path, &text);
    AUTO_ARRAY ARRAY(char *) words = {0};
    for (size_t at = 0; at < text.size; at += strlen(text.bytes + at) + 1)
        array_push(&words, text.bytes + at);
    array_push(&words, NULL);
    return text.size ? shell_quoted(words.items) : NULL;
}

static void describe_target(struct trace_facts *facts, const struct record_target *target)
{
    AUTO_FREE char *command = target->program ? shell_quoted(target->program) : command_line_of(target->pid);
    facts->command_line = strings_intern(&facts->strings, command);
    facts->has_target = target->pid || target->cgroup;
    if (target->cgroup)
        facts_detail(facts, "Cgroup", "%s", target->cgroup);
    else if (target->pid && !target->program)
        facts_detail(facts, "Attached to", "process %d", target->pid);
}

static struct ccviz_error *start_sources(struct recorder *recorder, const struct record_target *target)
{
    struct sampler_target watched = {&target->pid, target->pid != 0,
                                     target->program ? target->program[0] : NULL, target->cgroup,
                                     recorder->paused};
    struct rlimit files; // each core takes several
    if (getrlimit(RLIMIT_NOFILE, &files) == 0)
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){files.rlim_max, files.rlim_max});
    TRY(scheduler_follow(&recorder->scheduler, &watched, recorder->spool, recorder->alarm,
                         &recorder->journal.sink));
    watched.tids_differ = recorder->scheduler.ids_differ;
    return sampler_start(&recorder->options->sampler, &watched, &recorder->facts, &recorder->sampler);
}

static void watch_for_end(struct recorder *recorder)
{
    const struct record_target *target = &recorder->scan.target;
    if (target->pid && !target->adopts_orphans && !target->is_stand_in)
        recorder->target_ends = syscall(SYS_pidfd_open, target->pid, 0); // without it, a look finds out
}

static void begin_collecting(struct recorder *recorder)
{
    scheduler_enable(&recorder->scheduler, !recorder->paused);
    recorder->start_ns = monotonic_ns();
}

struct ccviz_error *recorder_follow(struct recorder *recorder, const struct record_target *target)
{
    TRY(thread_scan_open(&recorder->scan, target, &recorder->scheduler, &recorder->journal.sink));
    target = &recorder->scan.target;
    describe_target(&recorder->facts, target);
    watch_for_end(recorder);
    TRY(with_remedy(start_sources(recorder, target)));
    if (target->is_stand_in && recorder->scheduler.why_not_ftrace) // perf's records would be of the stand-in
        recorder->start_ns = monotonic_ns();
    else
        begin_collecting(recorder);
    recorder->hotplug = hotplug_start(&recorder->facts, recorder->start_ns);
    recorder_begin_stretch(recorder, recorder->start_ns);
    journal_add_facts(&recorder->journal);
    recorder->followed_ns = monotonic_ns();
    recorder_commit(recorder, recorder->followed_ns);
    int cause = spool_failure(recorder->spool);
    if (cause)
        return error_new("cannot write %s: %s; make room, or choose another place with -o",
                         recorder->options->path, strerror(cause));
    return NULL;
}

void recorder_follow_fork(struct recorder *recorder, pid_t pid, int64_t since_ns)
{
    recorder->start_ns = since_ns;
    if (recorder->scheduler.why_not_ftrace)
        begin_collecting(recorder);
    thread_scan_follow_fork(&recorder->scan, pid, recorder->start_ns);
    watch_for_end(recorder);
    recorder->followed_ns = monotonic_ns();
}

const struct trace_facts *recorder_facts(const struct recorder *recorder)
{
    return &recorder->facts;
}

void recorder_note_exit(struct recorder *recorder, int64_t wall_ns, int exit_status)
{
    recorder->facts.wall_ns = (struct counter){true, wall_ns};
    recorder->facts.exit_status = exit_status;
}

// These cover the whole run, so a trace of a part of it goes without.
static void note_totals(struct recorder *recorder)
{
    if (recorder->options->last_ns || spool_failure(recorder->spool))
        return;
    recorder->facts.counters = counters_total(&recorder->counters);
    recorder->facts.lost_events = scheduler_totals(&recorder->scheduler).lost;
}

static void note_early_end(struct recorder *recorder)
{
    int cause = spool_failure(recorder->spool);
    if (cause) // perhaps at the very last write
        spool_is_full(recorder->spool, &recorder->end);
    if (recorder->end == END_MAX_SIZE)
        facts_warn(&recorder->facts, "recording stopped at --max-size");
    else if (recorder->end == END_DISK_FULL)
        facts_warn(&recorder->facts,
                   "recording stopped, as the disk was %sfull; make room, or choose another place with -o",
                   cause ? "" : "nearly ");
    else if (recorder->end == END_WRITE_FAILED)
        facts_warn(&recorder->facts, "recording stopped, as a write failed: %s", strerror(cause));
}

struct ccviz_error *recorder_finish(struct recorder *recorder, struct record_outcome *outcome)
{
    recorder_stop(recorder);
    *outcome = (struct record_outcome){
        .own_switches = recorder->counters.total.of[SWITCHES_OWN],
        .machine_switches = recorder->counters.total.of[SWITCHES_ALL],
    };
    note_early_end(recorder);
    if (recorder->hotplug.gained_cores)
        read_topology(&recorder->facts);
    note_totals(recorder);
    AUTO_FREE uint32_t *stack_ids = sampler_name_stacks(recorder->sampler);
    AUTO_ERROR struct ccviz_error *error =
        recorder_write(recorder, recorder->options->path, stack_ids, outcome);
    if (recorder->facts.lost_events &&
        tracer_is_open(&recorder->scheduler.tracer)) { // it counts what pages cannot
        outcome->lost_events = recorder->facts.lost_events;
        outcome->lost_more = false;
    }
    recorder->keeps_spool =
        error && spool_path(recorder->spool) && access(spool_path(recorder->spool), F_OK) == 0;
    if (recorder->keeps_spool)
        return error_new("%s. The recording is kept in %s: put that right, then run `ccviz recover %s`",
                         error->message, spool_path(recorder->spool), recorder->options->path);
    return STEAL(error);
}

void recorder_close(struct recorder **closed)
{
    struct recorder *recorder = STEAL(*closed);
    if (!recorder)
        return;
    sampler_free(recorder->sampler);
    scheduler_close(&recorder->scheduler);
    thread_scan_close(&recorder->scan);
    quotas_free(&recorder->counters.quotas);
    journal_close(&recorder->journal);
    spool_close(recorder->spool, recorder->keeps_spool);
    facts_free(&recorder->facts);
    close_descriptor(&recorder->alarm);
    close_descriptor(&recorder->target_ends);
    free(recorder);
}
