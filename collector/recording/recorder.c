// The steps that both the recorder's event loop and its start and finish take.
#include "collector/recording/recorder.h"

#include "collector/recording/assembly.h"

void recorder_say(struct recorder *recorder, const char *format, ...)
{
    AUTO_FREE char *text = FORMATTED(format);
    if (recorder->listener && recorder->listener->note)
        recorder->listener->note(recorder->listener, text);
}

void recorder_begin_stretch(struct recorder *recorder, int64_t time_ns)
{
    if (recorder->paused) {
        sink_emit(&recorder->journal.sink, &(struct event){time_ns, EVENT_PAUSE, .core = NO_CORE});
        thread_scan_tell_changes(&recorder->scan);
    } else {
        counters_begin(&recorder->counters, &recorder->scan.target);
        thread_scan_tell_all(&recorder->scan, time_ns);
    }
}

int64_t recorder_rescan_interval_ns(const struct recorder *recorder)
{
    return MIN(recorder->options->last_ns / 2, 10 * NS_PER_S);
}

void recorder_rescan(struct recorder *recorder)
{
    int64_t now_ns = monotonic_ns();
    if (recorder->paused)
        sink_emit(&recorder->journal.sink, &(struct event){now_ns, EVENT_PAUSE, .core = NO_CORE});
    hotplug_tell_offline(&recorder->hotplug, &recorder->journal.sink);
    thread_scan_tell_all(&recorder->scan, now_ns);
}

void recorder_commit(struct recorder *recorder, int64_t until_ns)
{
    hotplug_tell_changes(&recorder->hotplug, &recorder->journal.sink);
    scheduler_flush(&recorder->scheduler);
    sampler_drain(recorder->sampler, &recorder->journal.sink);
    journal_flush(&recorder->journal);
    spool_commit(recorder->spool, recorder->start_ns, until_ns);
    int64_t last_ns = recorder->options->last_ns;
    if (last_ns)
        spool_forget(recorder->spool,
                     until_ns - last_ns - recorder_rescan_interval_ns(recorder) - COMMIT_INTERVAL_NS);
}

void recorder_stop(struct recorder *recorder)
{
    if (recorder->stopped)
        return;
    recorder->stopped = true;
    if (recorder->options->last_ns)
        recorder_rescan(recorder);
    if (!recorder->paused)
        counters_end(&recorder->counters, &recorder->journal.sink);
    int64_t end_ns = monotonic_ns();
    scheduler_end(&recorder->scheduler, end_ns);
    sampler_stop(recorder->sampler, &recorder->journal.sink);
    recorder_commit(recorder, end_ns);
    tracer_stop_saving(&recorder->scheduler.tracer);
    tracer_finish(&recorder->scheduler.tracer, &recorder->facts);
}

struct ccviz_error *recorder_write(struct recorder *recorder, const char *path, const uint32_t *stack_ids,
                                   struct record_outcome *outcome)
{
    const struct tracer *tracer = &recorder->scheduler.tracer;
    struct assembly assembly = {
        .path = path,
        .owner = recorder->options->owner,
        .group = recorder->options->group,
        .spool = recorder->spool,
        .facts = &recorder->facts,
        .description = tracer_is_open(tracer) ? &tracer->description : NULL,
        .stack_ids = stack_ids,
        .last_ns = recorder->options->last_ns,
        .progress = recorder->listener ? recorder->listener->progress : NULL,
    };
    return assemble_trace(&assembly, outcome);
}
