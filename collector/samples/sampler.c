// Starting, draining and ending the perf side of a recording.
#include "collector/samples/sampler.h"

#include "base/file.h"
#include "base/units.h"
#include "collector/access.h"
#include "collector/samples/attributes.h"
#include "collector/samples/call_counts.h"
#include "collector/samples/marks.h"
#include "collector/samples/records.h"

#include <errno.h>
#include <glib.h>
#include <inttypes.h>
#include <link.h>
#include <sys/epoll.h>
#include <tracefs.h>

struct sampler {
    struct trace_facts *facts;
    struct streams streams;
    struct record_reader reader;
    struct tracepoints *tracepoints; // the layout of wake-ups
    struct call_counters counters;
};

static char *explain_refusal(int cause)
{
    AUTO_ERROR struct ccviz_error *barred = access_check_switch_records();
    if (cause == EMFILE)
        return string_copy("too few files may be open; raise `ulimit -Hn`");
    if (barred)
        return string_copy(barred->message);
    return string_format("perf events cannot be opened on the target (%s); record as root", strerror(cause));
}

static struct ccviz_error *check_frequency(const struct sampler_options *options)
{
    AUTO_FREE char *most_hz = file_text("/proc/sys/kernel/perf_event_max_sample_rate");
    if (most_hz && options->frequency_hz > strtoll(most_hz, NULL, 10))
        return error_new("--freq %" PRId64 " is above this kernel's limit of %s; lower it, or raise "
                         "kernel.perf_event_max_sample_rate",
                         options->frequency_hz, most_hz);
    return NULL;
}

static void enable_stacks(const struct sampler *sampler, bool enabled)
{
    streams_enable(&sampler->streams, STREAM_SAMPLES, enabled);
    streams_enable(&sampler->streams, STREAM_WAITS, enabled);
    streams_enable(&sampler->streams, STREAM_WAKES, enabled);
}

// What is read before a program starts takes no core from it. While it waits to exec it still has ccviz's own
// C library and loader, which it will most likely load again.
static void read_ahead(struct symbols *symbols, const struct sampler_target *target)
{
    symbols_read_ahead(symbols, target->pids[0], (uintptr_t)qsort);
    symbols_read_ahead(symbols, target->pids[0], _r_debug.r_brk);
    AUTO_FREE char *found = g_find_program_in_path(target->program);
    AUTO_FREE char *path = found ? realpath(found, NULL) : NULL;
    if (path)
        symbols_read_program_ahead(symbols, target->pids[0], path);
}

static bool watch_target(struct sampler *sampler, const struct sampler_target *target)
{
    AUTO_PROCESS_TREE struct process_tree tree = {0};
    for (size_t i = 0; i < target->pid_count; i++)
        process_tree_add(&tree, target->pids[i]);
    process_tree_refresh(&tree);
    for (enum stream_kind kind = STREAM_SAMPLES; kind < STREAM_KINDS; kind++)
        sampler->streams.of[kind].attributes.enable_on_exec = !target->paused && target->program;
    if (!streams_open(&sampler->streams, target, &tree))
        return false;
    array_each (process, &tree.processes)
        processes_adopt(&sampler->reader.processes, process->pid);
    if (target->program && sampler->streams.of[STREAM_SAMPLES].wanted)
        read_ahead(sampler->reader.processes.symbols, target);
    marks_invite(&sampler->reader.marks, target->program);
    for (enum stream_kind kind = STREAM_SAMPLES; kind < STREAM_KINDS && !target->paused; kind++)
        if (!target->program || sampler->streams.of[kind].sees_strangers) // a program's exec enables its own
            streams_enable(&sampler->streams, kind, true);
    return true;
}

static void describe_sampling(const struct sampler *sampler)
{
    struct trace_facts *facts = sampler->facts;
    const struct stream *samples = &sampler->streams.of[STREAM_SAMPLES];
    if (sampler->streams.threads_left_out)
        facts_warn(facts, "%zu thread%s could not be sampled; raise `ulimit -Hn`, or record as root",
                   sampler->streams.threads_left_out, plural(sampler->streams.threads_left_out));
    if (!samples->wanted)
        return;
    facts->sampling.event = strings_intern(&facts->strings, "cpu-clock");
    facts->sampling.amount_is_ns = true;
    uint32_t copy_bytes = samples->attributes.sample_stack_user;
    AUTO_FREE char *stacks = copy_bytes ? string_format("unwound from copies of %u KiB", copy_bytes >> 10)
                                        : string_copy("by frame pointers");
    facts_detail(facts, "Sampling", "%" PRId64 " Hz, stacks %s",
                 NS_PER_S / (int64_t)samples->attributes.sample_period, stacks);
    if (!copy_bytes)
        facts_warn(facts, "stacks follow frame pointers, so they skip or end at code built without them");
    if (samples->attributes.exclude_kernel)
        facts_warn(facts,
                   "time in the kernel was not sampled: that needs root, or kernel.perf_event_paranoid=1");
}

static struct ccviz_error *prepare_for_wakes(struct sampler *sampler)
{
    sampler->streams.of[STREAM_WAKES].wanted &= !sampler->facts->targets_only; // it would have no wake-ups
    if (!sampler->streams.of[STREAM_WAKES].wanted) {
        facts_warn(sampler->facts,
                   "--why took no stacks of wakers, and no interrupts: they need ftrace, and so root");
        return NULL;
    }
    AUTO_FREE char *format = tracefs_event_file_read(NULL, "sched", "sched_waking", "format", NULL);
    if (!format)
        return error_errno("cannot read the format of sched_waking");
    sampler->tracepoints = tracepoints_new(false);
    TRY(tracepoints_add(sampler->tracepoints, format, strlen(format)));
    sampler->reader.wake_decoder = tracepoint_decoder_new(sampler->tracepoints, &sampler->facts->strings);
    return NULL;
}

static struct ccviz_error *open_streams(struct sampler *sampler, const struct sampler_options *options,
                                        const struct sampler_target *target)
{
    bool allowed = attributes_choose(options, sampler->streams.of),
         takes_waits = options->waits || options->why;
    if (allowed && takes_waits && sampler->streams.of[STREAM_WAITS].attributes.exclude_kernel)
        return error_new("%s takes its stacks in the kernel, which needs root, or "
                         "`sysctl kernel.perf_event_paranoid=1`",
                         options->why ? "--why" : "--waits");
    if (allowed && options->why)
        TRY(prepare_for_wakes(sampler));
    if (allowed && watch_target(sampler, target)) {
        describe_sampling(sampler);
        return NULL;
    }
    AUTO_FREE char *why = explain_refusal(errno);
    streams_close(&sampler->streams);
    if (takes_waits)
        return error_new("cannot take the stacks of waits: %s", why);
    if (!options->no_samples)
        facts_warn(sampler->facts, "there are no CPU samples or marks: %s", why);
    return NULL;
}

static struct ccviz_error *start(struct sampler *sampler, const struct sampler_options *options,
                                 const struct sampler_target *target)
{
    if (sampler->streams.poller < 0)
        return error_errno("cannot wait for samples");
    TRY(check_frequency(options));
    if (options->counted_count)
        TRY(call_counters_start(&sampler->counters, options, target));
    return open_streams(sampler, options, target);
}

struct ccviz_error *sampler_start(const struct sampler_options *options, const struct sampler_target *target,
                                  struct trace_facts *facts, struct sampler **started)
{
    struct sampler *sampler = allocate(1, sizeof *sampler);
    sampler->facts = facts;
    // A wait's reason is in the kernel's frames, and a snapshot or a recovered trace is never refined.
    struct symbols_options naming = {.live = true, .reads_kernel_first = options->waits || options->why};
    sampler->reader = (struct record_reader){
        .streams = &sampler->streams,
        .processes.symbols = symbols_new(facts, &naming),
        .tids_differ = target->tids_differ,
        .marks = {.tids_differ = target->tids_differ, .resumed_ns = target->paused ? INT64_MAX : 0},
    };
    sampler->streams.poller = epoll_create1(EPOLL_CLOEXEC);
    struct ccviz_error *error = start(sampler, options, target);
    if (error)
        sampler_free(STEAL(sampler));
    *started = sampler;
    return error;
}

int sampler_descriptor(const struct sampler *sampler)
{
    return sampler->streams.poller;
}

// A mapping is in its ring before the code in it can run. So whatever a sample from before now depends on is
// there to be read first, whichever core it is on.
void sampler_drain(struct sampler *sampler, struct event_sink *sink)
{
    sampler->reader.sink = sink;
    processes_note_ended(&sampler->reader.processes);
    streams_read(&sampler->streams, monotonic_ns(), records_take, &sampler->reader);
    processes_forget_ended(&sampler->reader.processes);
    marks_drain(&sampler->reader.marks, sink);
}

void sampler_pause(struct sampler *sampler, bool paused)
{
    if (paused)
        sampler->reader.marks.paused_ns = monotonic_ns();
    sampler->reader.marks.resumed_ns = paused ? INT64_MAX : monotonic_ns();
    enable_stacks(sampler, !paused);
    call_counters_enable(&sampler->counters, !paused);
}

static void report_losses(struct sampler *sampler)
{
    uint64_t *lost = sampler->reader.lost;
    for (enum stream_kind kind = 0; kind < STREAM_KINDS; kind++) {
        uint64_t counted = streams_lost(&sampler->streams, kind); // it includes those after the last record
        lost[kind] = MAX(lost[kind], counted);
    }
    sampler->facts->sampling.lost = lost[STREAM_SAMPLES];
    if (lost[STREAM_WAITS])
        facts_warn(sampler->facts, "the stacks of %s waits were lost; lower --stack-size, or use --stacks fp",
                   format_count(lost[STREAM_WAITS]).text);
    if (lost[STREAM_WAKES])
        facts_warn(sampler->facts,
                   "the stacks of %s wakers were lost; lower --stack-size, or use --stacks fp",
                   format_count(lost[STREAM_WAKES]).text);
    if (lost[STREAM_MAPPINGS])
        facts_warn(sampler->facts,
                   "%s records of marks and loaded code were lost, so some marks or names may be missing",
                   format_count(lost[STREAM_MAPPINGS]).text);
    if (sampler->reader.throttled)
        facts_warn(sampler->facts, "the kernel throttled sampling, so CPU times are too low; lower --freq");
}

void sampler_stop(struct sampler *sampler, struct event_sink *sink)
{
    for (enum stream_kind kind = STREAM_KINDS; kind--;)
        streams_enable(&sampler->streams, kind, false);
    call_counters_enable(&sampler->counters, false);
    sampler_drain(sampler, sink);
    report_losses(sampler);
    marks_finish(&sampler->reader.marks, sampler->facts);
    call_counters_report(&sampler->counters, sampler->facts);
}

uint32_t *sampler_name_stacks(struct sampler *sampler)
{
    streams_close(&sampler->streams);
    call_counters_free(&sampler->counters);
    uint32_t *new_ids = symbols_refine(sampler->reader.processes.symbols);
    symbols_finish(sampler->reader.processes.symbols);
    return new_ids;
}

void sampler_free(struct sampler *sampler)
{
    if (!sampler)
        return;
    marks_free(&sampler->reader.marks);
    tracepoint_decoder_free(sampler->reader.wake_decoder);
    tracepoints_free(sampler->tracepoints);
    call_counters_free(&sampler->counters);
    streams_close(&sampler->streams);
    close_descriptor(&sampler->streams.poller);
    processes_free(&sampler->reader.processes);
    map_free(&sampler->reader.event_by_thread);
    free(sampler);
}
