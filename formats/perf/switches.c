// perf's switch records as neutral events.
#include "formats/perf/switches.h"

#define NOT_SEEN INT32_MIN

static enum switch_source choose_source(struct switch_kinds kinds)
{
    if (kinds.own_records && (kinds.per_task || !kinds.tracepoints))
        return SWITCHES_OWN_RECORDS;
    return kinds.tracepoints    ? SWITCHES_TRACEPOINTS
           : kinds.core_records ? SWITCHES_CORE_RECORDS
                                : SWITCHES_NONE;
}

struct perf_switches perf_switches_start(struct event_sink *sink, struct switch_kinds kinds)
{
    struct trace_facts *facts = sink->facts;
    enum switch_source source = choose_source(kinds);
    facts->targets_only =
        source == SWITCHES_OWN_RECORDS || (source == SWITCHES_TRACEPOINTS && kinds.per_task);
    if (source != SWITCHES_NONE)
        facts_detail(facts, "Switches from", "%s",
                     source == SWITCHES_TRACEPOINTS ? "the sched_switch tracepoint"
                                                    : "perf's switch records");
    if (source == SWITCHES_TRACEPOINTS && kinds.per_task)
        facts_warn(facts,
                   "perf saw its threads leave their cores but not return, so running times are too short; "
                   "record with -a, or with --switch-events");
    return (struct perf_switches){sink, source};
}

static int32_t *running_on(struct perf_switches *switches, unsigned core)
{
    while (switches->running.count <= core)
        array_push(&switches->running, NOT_SEEN);
    return &switches->running.items[core];
}

static void emit_switch(struct perf_switches *switches, const struct event *record, int32_t prev,
                        int32_t next, enum leave_reason reason)
{
    int32_t *running = running_on(switches, record->core);
    if (prev == TID_UNKNOWN && switches->source == SWITCHES_CORE_RECORDS && *running > TID_IDLE) {
        prev = *running; // it has been reaped, and perf can no longer name it
        reason = LEFT_UNCOUNTED;
    }
    *running = next;
    sink_emit(switches->sink,
              &(struct event){record->time_ns, EVENT_SWITCH, reason, record->core, .tid = prev,
                              .name = prev == record->tid ? record->name : NO_STRING, .other_tid = next,
                              .other_name = next == record->tid ? record->name : NO_STRING});
}

static void take_switch_record(struct perf_switches *switches, const struct event *record)
{
    if (record->core == NO_CORE) {
        if (!switches->lacks_cores)
            facts_warn(switches->sink->facts, "its switch records do not say on which core they were; record "
                                              "with `perf record --switch-events --sample-cpu`");
        switches->lacks_cores = true;
    } else if (record->kind == RECORD_SWITCH_OUT) {
        emit_switch(switches, record, record->tid, record->other_tid, record->detail);
    } else if (switches->source == SWITCHES_OWN_RECORDS ||
               *running_on(switches, record->core) != record->tid) {
        // A core's records come in pairs, so its second counts only where the first is missing.
        emit_switch(switches, record, record->other_tid, record->tid, LEFT_SLEEPING);
    }
}

// perf stops watching a thread before its last switch.
static void take_exit(struct perf_switches *switches, struct event *record)
{
    struct trace_facts *facts = switches->sink->facts;
    record->kind = EVENT_EXIT;
    sink_emit(switches->sink, record);
    if (switches->source == SWITCHES_OWN_RECORDS && record->core != NO_CORE) {
        facts_note_time(facts, record->core, MAX(record->time_ns, facts->span.first_ns));
        emit_switch(switches, record, record->tid, TID_UNKNOWN, LEFT_UNCOUNTED);
    }
}

// The record has only the tid that the thread ends up with. The one it had is who was running there.
static void take_exec(struct perf_switches *switches, struct event *record)
{
    record->kind = EVENT_EXEC;
    record->other_tid = record->tid;
    int32_t *running = record->core == NO_CORE ? NULL : running_on(switches, record->core);
    if (running && *running > TID_IDLE && map_get(&switches->pid_by_tid, *running) == (uint32_t)record->tid) {
        record->other_tid = *running;
        *running = record->tid;
    }
    sink_emit(switches->sink, record);
}

void perf_switches_take(struct perf_switches *switches, struct event *event)
{
    switch (event->kind) {
    case RECORD_SWITCH_IN:
    case RECORD_SWITCH_OUT:
        take_switch_record(switches, event);
        return;
    case RECORD_TASK_EXIT:
        take_exit(switches, event);
        return;
    case RECORD_TASK_EXEC:
        take_exec(switches, event);
        return;
    case EVENT_SWITCH:
        if (event->core != NO_CORE)
            *running_on(switches, event->core) = event->other_tid;
        break;
    case EVENT_FORK:
        map_put(&switches->pid_by_tid, event->tid, MAP_ABSENT);
        break;
    default:
        break;
    }
    sink_emit(switches->sink, event);
}

void perf_switches_note_process(struct perf_switches *switches, const struct event *event, int32_t pid)
{
    if (pid <= TID_IDLE || event->tid <= TID_IDLE ||
        map_get(&switches->pid_by_tid, event->tid) == (uint32_t)pid)
        return;
    map_put(&switches->pid_by_tid, event->tid, pid);
    sink_emit(switches->sink, &(struct event){event->time_ns, EVENT_PROCESS, .core = NO_CORE,
                                              .tid = event->tid, .name = event->name, .other_tid = pid});
}

void perf_switches_free(struct perf_switches *switches)
{
    array_free(&switches->running);
    map_free(&switches->pid_by_tid);
}
