// Reads perf's live records of switches, forks, exits and names.
#include "collector/recording/switch_records.h"

#include "base/cursor.h"
#include "base/units.h"
#include "collector/samples/attributes.h"
#include "formats/perf/switches.h"

#include <errno.h>
#include <sys/epoll.h>

enum {
    LEAST_RING_BYTES = 64 << 10,
    LARGEST_RECORD_BYTES = 128,
};

struct switch_records {
    struct streams streams;
    struct perf_switches switches;
    struct event_totals totals;
    ARRAY(int64_t) found_full_ns; // by core: when its ring was, until a later record comes; else 0
    struct map latest_move;       // by core: the tid that came, or the negated tid that went
};

static struct ccviz_error *explain_refusal(const struct sampler_target *target)
{
    if (errno == EACCES && target->cgroup)
        return error_new("recording a cgroup needs root: use sudo");
    if (errno == EACCES)
        return error_new("process %d is not yours to watch: use sudo. `ccviz top -p %d` needs no privilege",
                         target->pids[0], target->pids[0]);
    if (errno == EMFILE)
        return error_new("too few files may be open to watch its threads; raise `ulimit -Hn`, or use sudo");
    if (errno == EPERM)
        return error_new("no more memory may be locked for perf's buffers; raise `ulimit -l`, or use sudo");
    return error_errno("cannot watch its switches");
}

struct ccviz_error *switch_records_start(const struct sampler_target *target, size_t ring_bytes,
                                         struct event_sink *sink, struct switch_records **started)
{
    struct switch_records *records = *started = allocate(1, sizeof *records);
    records->streams.poller = epoll_create1(EPOLL_CLOEXEC);
    records->switches =
        perf_switches_start(sink, (struct switch_kinds){.own_records = true, .per_task = true});
    struct stream *stream = &records->streams.of[STREAM_SAMPLES];
    *stream = (struct stream){.wanted = true, .ring_bytes = LEAST_RING_BYTES};
    while (stream->ring_bytes * 2 <= ring_bytes)
        stream->ring_bytes *= 2;
    stream->attributes = perf_idle_attributes();
    stream->attributes.context_switch = stream->attributes.task = true;
    stream->attributes.comm = stream->attributes.comm_exec = true;
    // Someone else's process may have descendants that are the caller's, and those alone would mislead.
    AUTO_CLOSE int trial = target->pid_count ? perf_open(stream->attributes, target->pids[0], -1, 0) : -1;
    if (trial < 0 && target->pid_count && errno == EACCES)
        return explain_refusal(target);
    AUTO_PROCESS_TREE struct process_tree tree = {0};
    for (size_t i = 0; i < target->pid_count; i++)
        process_tree_add(&tree, target->pids[i]);
    process_tree_refresh(&tree);
    if (!streams_open(&records->streams, target, &tree))
        return explain_refusal(target);
    array_extend(&records->found_full_ns, array_last(&records->streams.rings)->core + 1);
    size_t left_out = records->streams.threads_left_out;
    if (left_out)
        facts_damage(
            sink->facts,
            "the switches of %zu thread%s could not be watched; raise `ulimit -Hn`, or record as root",
            left_out, plural(left_out));
    return NULL;
}

void switch_records_free(struct switch_records **freed)
{
    struct switch_records *records = STEAL(*freed);
    if (!records)
        return;
    streams_close(&records->streams);
    close_descriptor(&records->streams.poller);
    perf_switches_free(&records->switches);
    map_free(&records->latest_move);
    array_free(&records->found_full_ns);
    free(records);
}

int switch_records_descriptor(const struct switch_records *records)
{
    return records->streams.poller;
}

void switch_records_enable(struct switch_records *records, bool enabled)
{
    if (enabled) {
        switch_records_drain(records);
        map_free(&records->latest_move);
    }
    streams_enable(&records->streams, STREAM_SAMPLES, enabled);
}

// A thread that was born while the events were being opened may have two, and then tells everything twice.
static bool is_repeat(struct switch_records *records, const struct event *event)
{
    int32_t move = event->kind == RECORD_SWITCH_IN ? event->tid : ~event->tid;
    bool repeats = map_get(&records->latest_move, event->core) == (uint32_t)move;
    map_put(&records->latest_move, event->core, move);
    return repeats;
}

// False where the record tells nothing new.
static bool decode(struct switch_records *records, const struct perf_event_header *record,
                   struct event *event)
{
    struct cursor in = cursor_over(record + 1, record->size - sizeof *record, false);
    switch (record->type) {
    case PERF_RECORD_SWITCH:
    case PERF_RECORD_SWITCH_CPU_WIDE:
        event->kind = record->misc & PERF_RECORD_MISC_SWITCH_OUT ? RECORD_SWITCH_OUT : RECORD_SWITCH_IN;
        event->detail = record->misc & PERF_RECORD_MISC_SWITCH_OUT_PREEMPT ? LEFT_PREEMPTED : LEFT_SLEEPING;
        return event->tid > TID_IDLE && !is_repeat(records, event);
    case PERF_RECORD_EXIT:
        event->kind = RECORD_TASK_EXIT;
        return event->tid > TID_IDLE && !is_repeat(records, event);
    case PERF_RECORD_FORK: {
        int32_t pid = cursor_u32(&in);
        cursor_skip(&in, sizeof(uint32_t)); // the parent's process
        event->kind = EVENT_FORK;
        event->other_tid = event->tid;
        event->tid = cursor_u32(&in);
        event->detail = event->tid == pid ? FORK_PROCESS : FORK_THREAD;
        return event->tid > TID_IDLE;
    }
    case PERF_RECORD_COMM:
        cursor_skip(&in, sizeof(uint32_t)); // its process
        event->kind = record->misc & PERF_RECORD_MISC_COMM_EXEC ? RECORD_TASK_EXEC : EVENT_RENAME;
        event->tid = cursor_u32(&in);
        event->name = strings_intern(&records->switches.sink->facts->strings, cursor_string(&in));
        return event->tid > TID_IDLE;
    case PERF_RECORD_LOST:
        cursor_skip(&in, sizeof(uint64_t)); // the event's id
        *event = (struct event){event->time_ns, EVENT_LOST, .core = event->core, .amount = cursor_u64(&in)};
        records->totals.lost += event->amount;
        map_put(&records->latest_move, event->core, MAP_ABSENT);
        return true;
    default:
        return false;
    }
}

static void take(void *context, const struct core_ring *from, const struct perf_event_header *record)
{
    struct switch_records *records = context;
    struct record_origin origin = record_origin(record);
    struct event event = {origin.time_ns, .core = from->core, .tid = origin.tid, .other_tid = TID_UNKNOWN};
    if (origin.time_ns > records->found_full_ns.items[from->core])
        records->found_full_ns.items[from->core] = 0;
    if (!decode(records, record, &event))
        return;
    records->totals.recorded += event.kind != EVENT_LOST;
    if (event.kind == RECORD_SWITCH_IN)
        perf_switches_note_process(&records->switches, &event, origin.pid);
    perf_switches_take(&records->switches, &event);
}

void switch_records_drain(struct switch_records *records)
{
    array_each (core, &records->streams.rings)
        if (perf_ring_room(&core->ring) < LARGEST_RECORD_BYTES)
            records->found_full_ns.items[core->core] = monotonic_ns();
    streams_read(&records->streams, monotonic_ns(), take, records);
}

// The kernel reports a loss with the core's next record, and there may have been none.
void switch_records_end(struct switch_records *records, int64_t end_ns)
{
    switch_records_drain(records);
    array_each (core, &records->streams.rings)
        if (records->found_full_ns.items[core->core])
            sink_emit(records->switches.sink, &(struct event){end_ns, EVENT_LOST, .core = core->core});
}

struct event_totals switch_records_totals(const struct switch_records *records)
{
    return records->totals;
}
