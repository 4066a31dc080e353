// Chooses where the scheduler's events come from, and says what that leaves out.
#include "collector/recording/scheduler.h"

#include "base/units.h"
#include "collector/access.h"
#include "collector/kernel_files.h"

#include <sys/resource.h>
#include <unistd.h>

enum {
    LEAST_DEFAULT_BUFFER = 1 << 20,
    LARGEST_DEFAULT_BUFFER = 16 << 20,
    LARGEST_DEFAULT_TOTAL = 1 << 30,
    UNPRIVILEGED_RING = 256 << 10, // half of what any user may lock for each core; samples get the rest
};

static size_t buffer_bytes(const struct scheduler *scheduler)
{
    int64_t total = MIN(machine_memory_bytes() / 32, LARGEST_DEFAULT_TOTAL);
    int64_t share = total / MAX(core_set_count(&scheduler->facts->online), 1);
    return scheduler->options->buffer_bytes ?: CLAMP_TO(share, LEAST_DEFAULT_BUFFER, LARGEST_DEFAULT_BUFFER);
}

static size_t ring_bytes(const struct scheduler *scheduler)
{
    struct rlimit lockable = {0};
    getrlimit(RLIMIT_MEMLOCK, &lockable);
    if (scheduler->options->buffer_bytes || geteuid() == 0)
        return buffer_bytes(scheduler);
    size_t share = lockable.rlim_cur / 4 / MAX(core_set_count(&scheduler->facts->online), 1);
    return MIN(UNPRIVILEGED_RING + share, buffer_bytes(scheduler));
}

static struct ccviz_error *open_ftrace(struct scheduler *scheduler)
{
    TRY(access_check_ftrace());
    access_remove_leftovers();
    TRY(tracer_open(&scheduler->tracer, scheduler->options, buffer_bytes(scheduler), scheduler->facts));
    scheduler->ids_differ = access_in_pid_namespace();
    return scheduler->ids_differ ? kernel_ids_start(&scheduler->ids) : NULL;
}

static struct ccviz_error *give_up_ftrace(struct scheduler *scheduler, struct ccviz_error *why)
{
    scheduler->why_not_ftrace = why;
    scheduler->ids_differ = false;
    kernel_ids_free(&scheduler->ids);
    tracer_close(&scheduler->tracer);
    if (why->is_usage)
        return STEAL(scheduler->why_not_ftrace);
    const struct record_options *options = scheduler->options;
    if (options->event_count && !options->events[0].is_implied)
        return error_new("cannot record -e %s: %s", options->events[0].pattern, why->message);
    AUTO_ERROR struct ccviz_error *refusal = access_check_switch_records();
    if (refusal)
        return error_new("cannot record: %s. Otherwise, %s. `ccviz top -p PID` needs no privilege",
                         why->message, refusal->message);
    return NULL;
}

struct ccviz_error *scheduler_open(struct scheduler *scheduler, const struct record_options *options,
                                   struct trace_facts *facts)
{
    *scheduler = (struct scheduler){options, facts};
    struct ccviz_error *refusal = open_ftrace(scheduler);
    return refusal ? give_up_ftrace(scheduler, refusal) : NULL;
}

static struct ccviz_error *follow_by_ftrace(struct scheduler *scheduler, struct spool *spool, int alarm)
{
    scheduler->facts->migrations_recorded = true;
    facts_detail(scheduler->facts, "Switches from", "ftrace, with a buffer of %s for each core",
                 format_size(buffer_bytes(scheduler)).text);
    AUTO_BUFFER struct buffer description = {0};
    dat_description_pack(&scheduler->tracer.description, &description);
    if (!scheduler->options->last_ns) // a spool in memory would forget it
        spool_add(spool, BLOCK_DESCRIPTION, description.bytes, description.size);
    TRY(tracer_start_saving(&scheduler->tracer, spool, alarm));
    return tracer_flush(&scheduler->tracer, &scheduler->facts->online);
}

struct ccviz_error *scheduler_follow(struct scheduler *scheduler, const struct sampler_target *target,
                                     struct spool *spool, int alarm, struct event_sink *sink)
{
    bool whole_machine = !target->pid_count && !target->cgroup;
    if (scheduler->ids_differ && whole_machine) {
        kernel_ids_free(&scheduler->ids);
        facts_warn(scheduler->facts,
                   "it was recorded in a container, so its ids are the host's, and it lacks "
                   "affinities and the processes of older threads; record on the host");
    } else if (scheduler->ids_differ && !target->program) {
        TRY(give_up_ftrace(scheduler,
                           error_new("ftrace cannot name a container's running threads from inside "
                                     "it: attach from the host")));
    }
    if (!scheduler->why_not_ftrace)
        return follow_by_ftrace(scheduler, spool, alarm);
    if (whole_machine)
        return error_new("cannot record the whole machine: %s. `-- CMD` and `-p PID` work without it",
                         scheduler->why_not_ftrace->message);
    facts_warn(scheduler->facts,
               "recorded by perf's switch records, so it lacks other processes, idle time, wakers and the "
               "kernel's migrations (%s)",
               scheduler->why_not_ftrace->message);
    return switch_records_start(target, ring_bytes(scheduler), sink, &scheduler->records);
}

void scheduler_close(struct scheduler *scheduler)
{
    kernel_ids_free(&scheduler->ids);
    tracer_close(&scheduler->tracer);
    switch_records_free(&scheduler->records);
    error_release(&scheduler->why_not_ftrace);
}

void scheduler_enable(struct scheduler *scheduler, bool enabled)
{
    tracer_enable(&scheduler->tracer, enabled);
    if (scheduler->records)
        switch_records_enable(scheduler->records, enabled);
}

void scheduler_end(struct scheduler *scheduler, int64_t end_ns)
{
    scheduler_enable(scheduler, false);
    if (scheduler->records)
        switch_records_end(scheduler->records, end_ns);
}

int scheduler_descriptor(const struct scheduler *scheduler)
{
    if (scheduler->records)
        return switch_records_descriptor(scheduler->records);
    return scheduler->ids ? kernel_ids_descriptor(scheduler->ids) : -1;
}

void scheduler_drain(struct scheduler *scheduler)
{
    if (scheduler->records)
        switch_records_drain(scheduler->records);
    if (scheduler->ids)
        kernel_ids_update(scheduler->ids);
}

void scheduler_flush(struct scheduler *scheduler)
{
    scheduler_drain(scheduler);
    AUTO_ERROR struct ccviz_error *error = tracer_flush(&scheduler->tracer, &scheduler->facts->online);
    if (error) {
        facts_damage(scheduler->facts, "%s", error->message);
        scheduler->facts->recorded_throughout = false;
    }
}

pid_t scheduler_id_of(const struct scheduler *scheduler, pid_t tid)
{
    return !scheduler->ids_differ ? tid : scheduler->ids ? kernel_id_of(scheduler->ids, tid) : 0;
}

struct event_totals scheduler_totals(const struct scheduler *scheduler)
{
    return scheduler->records
               ? switch_records_totals(scheduler->records)
               : instance_totals(&scheduler->tracer.traced.items[0].instance, &scheduler->facts->online);
}
