// Keeps a recording going: drains, looks at the target, commits, and answers requests.
#include "base/text.h"
#include "base/units.h"
#include "collector/own_threads.h"
#include "collector/recording/recorder.h"

#include <poll.h>
#include <sys/eventfd.h>
#include <sys/resource.h>
#include <time.h>

#define FIRST_LOOK_INTERVAL_NS (10 * NS_PER_MS)
#define USUAL_LOOK_INTERVAL_NS (250 * NS_PER_MS)

// When each is next due.
struct agenda {
    int64_t look_ns, commit_ns, rescan_ns, end_ns;
    int64_t look_cost_ns; // of the last one
};

void recorder_request(struct recorder *recorder, enum record_request request)
{
    recorder->requests[request]++;
    eventfd_write(recorder->alarm, 1);
}

static unsigned take_requests(struct recorder *recorder, enum record_request request)
{
    return atomic_exchange(&recorder->requests[request], 0);
}

// A pause is stamped before collection stops and its end after that starts, so nothing outside it is missing.
static void toggle_pause(struct recorder *recorder)
{
    int64_t time_ns = monotonic_ns();
    recorder->paused = !recorder->paused;
    scheduler_enable(&recorder->scheduler, !recorder->paused);
    if (recorder->paused) {
        counters_end(&recorder->counters, &recorder->journal.sink);
    } else {
        time_ns = monotonic_ns();
        sink_emit(&recorder->journal.sink, &(struct event){time_ns, EVENT_RESUME, .core = NO_CORE});
    }
    sampler_drain(recorder->sampler, &recorder->journal.sink);
    sampler_pause(recorder->sampler, recorder->paused);
    recorder_begin_stretch(recorder, time_ns);
    recorder_say(recorder, "%s at %s", recorder->paused ? "Paused" : "Resumed",
                 format_duration(time_ns - recorder->start_ns).text);
}

// Gives the time of the next look. They come often at first, when programs set up their threads, and later
// take no more than a fiftieth of a core.
static int64_t look(struct recorder *recorder, int64_t *last_cost_ns)
{
    int64_t before_ns = thread_cpu_ns();
    thread_scan_tell_changes(&recorder->scan);
    hotplug_tell_changes(&recorder->hotplug, &recorder->journal.sink);
    if (!recorder->paused) {
        quotas_read(&recorder->counters.quotas, &recorder->journal.sink);
        quotas_find(&recorder->counters.quotas, &recorder->scan.target);
    }
    int64_t this_cost_ns = thread_cpu_ns() - before_ns, now_ns = monotonic_ns();
    int64_t cost_ns = MIN(this_cost_ns, *last_cost_ns); // one slow look must not put off the next
    *last_cost_ns = this_cost_ns;
    int64_t early_ns = MAX(FIRST_LOOK_INTERVAL_NS + (now_ns - recorder->followed_ns) / 2, 4 * cost_ns);
    return now_ns + MIN(early_ns, MAX(USUAL_LOOK_INTERVAL_NS, 50 * cost_ns));
}

static void report_status(struct recorder *recorder)
{
    struct machine_reading now = machine_read();
    struct event_totals totals = scheduler_totals(&recorder->scheduler);
    struct record_status status = {
        .elapsed_ns = monotonic_ns() - recorder->start_ns,
        .cpu_percent = machine_busy_percent(&recorder->at_last_status, &now),
        .events = totals.recorded,
        .lost_events = totals.lost,
        .samples = recorder->journal.samples,
        .size_bytes = spool_size(recorder->spool),
        .paused = recorder->paused,
    };
    recorder->at_last_status = now;
    recorder->listener->status(recorder->listener, &status);
}

// trace.dat gives trace.1.dat, trace.2.dat and so on.
static void write_snapshot(struct recorder *recorder)
{
    const char *path = recorder->options->path;
    int stem = strlen(path) - (ends_with(path, ".dat") ? strlen(".dat") : 0);
    AUTO_FREE char *numbered = string_format("%.*s.%u%s", stem, path, ++recorder->snapshots, path + stem);
    struct record_outcome outcome = {0};
    recorder_rescan(recorder);
    recorder_commit(recorder, monotonic_ns());
    AUTO_ERROR struct ccviz_error *error = recorder_write(recorder, numbered, NULL, &outcome);
    if (error)
        recorder_say(recorder, "%s", error->message);
    else
        recorder_say(recorder, "Wrote the last %s to %s", format_duration(outcome.duration_ns).text,
                     numbered);
}

static int64_t next_quota_reading_ns(const struct recorder *recorder)
{
    bool is_wanted = recorder->options->sampler.why && !recorder->paused;
    return is_wanted ? quotas_next_reading_ns(&recorder->counters.quotas) : INT64_MAX;
}

static void await_work(struct recorder *recorder, struct agenda *agenda)
{
    enum {
        ALARM,
        TARGET,
        SCHEDULER,
        SAMPLER,
        WATCHED
    };
    struct pollfd watched[WATCHED] = {
        [ALARM] = {recorder->alarm, POLLIN},
        [TARGET] = {recorder->target_ends, POLLIN},
        [SCHEDULER] = {scheduler_descriptor(&recorder->scheduler), POLLIN},
        [SAMPLER] = {sampler_descriptor(recorder->sampler), POLLIN},
    };
    int64_t due_ns = MIN(MIN(agenda->look_ns, agenda->commit_ns), MIN(agenda->rescan_ns, agenda->end_ns));
    int64_t wait_ns = MAX(MIN(due_ns, next_quota_reading_ns(recorder)) - monotonic_ns(), 0);
    ppoll(watched, WATCHED, &(struct timespec){wait_ns / NS_PER_S, wait_ns % NS_PER_S}, NULL);
    if (watched[ALARM].revents)
        eventfd_read(recorder->alarm, &(eventfd_t){0});
    if (watched[TARGET].revents) {
        close_descriptor(&recorder->target_ends);
        agenda->look_ns = 0;
    }
    if (watched[SCHEDULER].revents)
        scheduler_drain(&recorder->scheduler);
    if (watched[SAMPLER].revents)
        sampler_drain(recorder->sampler, &recorder->journal.sink);
}

static void do_due_work(struct recorder *recorder, struct agenda *agenda)
{
    int64_t now_ns = monotonic_ns();
    if (now_ns >= next_quota_reading_ns(recorder))
        quotas_read(&recorder->counters.quotas, &recorder->journal.sink);
    if (take_requests(recorder, REQUEST_TOGGLE_PAUSE) % 2)
        toggle_pause(recorder);
    if (take_requests(recorder, REQUEST_SNAPSHOT) && recorder->options->last_ns)
        write_snapshot(recorder);
    if (now_ns >= agenda->rescan_ns) {
        recorder_rescan(recorder);
        agenda->rescan_ns =
            monotonic_ns() + MAX(recorder_rescan_interval_ns(recorder), monotonic_ns() - now_ns);
    }
    if (now_ns >= agenda->look_ns) {
        agenda->look_ns = look(recorder, &agenda->look_cost_ns);
        // Unwinding finds the holes in stacks, and copies are cut short until those are filled.
        sampler_drain(recorder->sampler, &recorder->journal.sink);
    }
    bool is_due = now_ns >= agenda->commit_ns;
    if (is_due || spool_wants_commit(recorder->spool))
        recorder_commit(recorder, monotonic_ns());
    if (is_due)
        agenda->commit_ns = MAX(agenda->commit_ns, now_ns - COMMIT_INTERVAL_NS / 2) + COMMIT_INTERVAL_NS;
    if (is_due && recorder->listener && recorder->listener->status)
        report_status(recorder);
}

static bool has_ended(struct recorder *recorder, const struct agenda *agenda)
{
    if (take_requests(recorder, REQUEST_STOP))
        recorder->end = END_REQUESTED;
    else if (thread_scan_target_is_gone(&recorder->scan))
        recorder->end = END_TARGET_GONE;
    else if (monotonic_ns() >= agenda->end_ns)
        recorder->end = END_DURATION;
    else
        return spool_is_full(recorder->spool, &recorder->end);
    return true;
}

enum record_end recorder_run(struct recorder *recorder)
{
    const struct record_options *options = recorder->options;
    int64_t now_ns = monotonic_ns(),
            timed_from_ns = recorder->scan.target.program ? now_ns : recorder->start_ns;
    struct agenda agenda = {
        .look_ns = now_ns + FIRST_LOOK_INTERVAL_NS,
        .commit_ns = now_ns + COMMIT_INTERVAL_NS,
        .rescan_ns = options->last_ns ? now_ns + recorder_rescan_interval_ns(recorder) : INT64_MAX,
        .end_ns = options->duration_ns ? timed_from_ns + options->duration_ns : INT64_MAX,
    };
    int usual_nice = thread_raise_priority();
    recorder->at_last_status = machine_read();
    if (recorder->scan.target.program)
        recorder_commit(recorder, now_ns); // its fork came after the first
    while (!has_ended(recorder, &agenda)) {
        do_due_work(recorder, &agenda);
        if (has_ended(recorder, &agenda))
            break;
        await_work(recorder, &agenda);
    }
    recorder_stop(recorder);
    setpriority(PRIO_PROCESS, 0, usual_nice);
    return recorder->end;
}
