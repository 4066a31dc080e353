// Writes neutral events as Perfetto's ftrace bundles and process tree.
#include "formats/perfetto/write.h"

#include "base/text.h"
#include "events/log/log.h"
#include "formats/ftrace/task_state.h"
#include "formats/perfetto/fields.h"
#include "formats/protobuf.h"

#include <ctype.h>
#include <sched.h>

enum {
    BUNDLE_BYTES = 32 << 10,
    FLAG_HARDIRQ = 0x08,
};

// As kernels since 4.14 number them. Perfetto decodes them by the release that the trace names.
#define FIRST_FITTING_RELEASE "4.14.0"
static const uint64_t states[] = {
    [LEFT_PREEMPTED] = 0x100, [LEFT_SLEEPING] = 0x01, [LEFT_UNINTERRUPTIBLE] = 0x02,
    [LEFT_STOPPED] = 0x04,    [LEFT_DEAD] = 0x10,     [LEFT_UNCOUNTED] = 0x10};

struct bundle {
    struct buffer events;
    bool follows_loss;
    int32_t running;
};

struct perfetto_writer {
    FILE *stream;
    const struct trace_facts *facts;
    unsigned first_core;                         // takes the events that are of no core
    ARRAY(struct bundle) bundles;                // by core
    struct map names, pids, parents, priorities; // by tid
    struct buffer body;                          // of the packet or event being made
};

static void add_text(struct buffer *out, uint32_t field, const char *text)
{
    size_t opened = protobuf_open(out, field);
    text_add_valid(out, text);
    protobuf_close(out, opened);
}

static void put_packet(struct perfetto_writer *writer, uint32_t field, int64_t time_ns)
{
    AUTO_BUFFER struct buffer packet = {0};
    size_t opened = protobuf_open(&packet, TRACE_PACKET);
    protobuf_bytes(&packet, field, buffer_string(&writer->body), writer->body.size);
    if (time_ns >= 0)
        protobuf_number(&packet, PACKET_TIMESTAMP, time_ns);
    protobuf_number(&packet, PACKET_SEQUENCE_ID, 1);
    protobuf_close(&packet, opened);
    fwrite(packet.bytes, 1, packet.size, writer->stream);
    buffer_clear(&writer->body);
}

static void put_system_info(struct perfetto_writer *writer)
{
    const char *release = strings_text(&writer->facts->strings, writer->facts->kernel);
    bool fits = isdigit((unsigned char)*release) &&
                state_bits_of_release(release).dead == state_bits_of_release(NULL).dead;
    size_t opened = protobuf_open(&writer->body, SYSTEM_UTSNAME);
    add_text(&writer->body, UTSNAME_SYSNAME, "Linux");
    add_text(&writer->body, UTSNAME_RELEASE, fits ? release : FIRST_FITTING_RELEASE);
    if (*facts_log(writer->facts)->architecture)
        add_text(&writer->body, UTSNAME_MACHINE, facts_log(writer->facts)->architecture);
    protobuf_close(&writer->body, opened);
    put_packet(writer, PACKET_SYSTEM_INFO, -1);
}

static void put_bundle(struct perfetto_writer *writer, unsigned core)
{
    struct bundle *bundle = &writer->bundles.items[core];
    if (!bundle->events.size && !bundle->follows_loss)
        return;
    protobuf_number(&writer->body, BUNDLE_CPU, core);
    if (bundle->follows_loss)
        protobuf_number(&writer->body, BUNDLE_LOST_EVENTS, true);
    buffer_add(&writer->body, buffer_string(&bundle->events), bundle->events.size);
    put_packet(writer, PACKET_FTRACE_EVENTS, -1);
    buffer_clear(&bundle->events);
    bundle->follows_loss = false;
}

// Makes the body an ftrace event of this kind, logged by `actor`.
static void log_event(struct perfetto_writer *writer, const struct event *event, uint32_t kind, int32_t actor)
{
    struct bundle *bundle = &writer->bundles.items[event->core];
    size_t opened = protobuf_open(&bundle->events, BUNDLE_EVENT);
    protobuf_number(&bundle->events, FTRACE_TIMESTAMP, event->time_ns);
    protobuf_number(&bundle->events, FTRACE_PID,
                    MAX(actor == TID_RUNNING ? bundle->running : actor, TID_IDLE));
    protobuf_bytes(&bundle->events, kind, buffer_string(&writer->body), writer->body.size);
    if (event->kind == EVENT_WAKE && actor == TID_IDLE)
        protobuf_number(&bundle->events, FTRACE_COMMON_FLAGS, FLAG_HARDIRQ);
    protobuf_close(&bundle->events, opened);
    buffer_clear(&writer->body);
    if (bundle->events.size >= BUNDLE_BYTES)
        put_bundle(writer, event->core);
}

static const char *name_of(struct perfetto_writer *writer, int32_t tid, string_id told)
{
    if (tid <= TID_IDLE)
        return "swapper";
    if (told)
        map_put(&writer->names, tid, told);
    uint32_t name = map_get(&writer->names, tid);
    return name == MAP_ABSENT ? "<...>" : strings_text(&writer->facts->strings, name);
}

// Most events open with a name, a tid and a priority, in fields that follow one another.
static void add_task(struct perfetto_writer *writer, uint32_t first_field, int32_t tid, string_id name,
                     bool with_priority)
{
    add_text(&writer->body, first_field, name_of(writer, tid, name));
    protobuf_number(&writer->body, first_field + 1, MAX(tid, TID_IDLE));
    uint32_t priority = map_get(&writer->priorities, tid);
    if (with_priority)
        protobuf_number(&writer->body, first_field + 2,
                        priority_or_usual(priority == MAP_ABSENT ? 0 : priority));
}

static void log_switch(struct perfetto_writer *writer, const struct event *event)
{
    if (event->priority)
        map_put(&writer->priorities, event->tid, event->priority);
    if (event->other_priority)
        map_put(&writer->priorities, event->other_tid, event->other_priority);
    add_task(writer, SWITCH_PREV_COMM, event->tid, event->name, true);
    protobuf_number(&writer->body, SWITCH_PREV_STATE, event->tid > TID_IDLE ? states[event->detail] : 0);
    add_task(writer, SWITCH_NEXT_COMM, event->other_tid, event->other_name, true);
    log_event(writer, event, FTRACE_SCHED_SWITCH, event->tid);
    writer->bundles.items[event->core].running = MAX(event->other_tid, TID_IDLE);
}

// Perfetto draws a slice only from a switch, and up to the next.
static void log_handover(struct perfetto_writer *writer, int64_t time_ns, unsigned core, int32_t tid,
                         string_id name)
{
    int32_t running = writer->bundles.items[core].running;
    if (running != tid)
        log_switch(writer, &(struct event){time_ns, EVENT_SWITCH, LEFT_SLEEPING, core, running,
                                           .other_tid = tid, .other_name = name});
}

static void log_fork(struct perfetto_writer *writer, const struct event *event)
{
    struct buffer *body = &writer->body;
    map_put(&writer->parents, event->tid,
            event->other_tid > TID_IDLE ? (uint32_t)event->other_tid : MAP_ABSENT);
    if (event->detail == FORK_PROCESS)
        map_put(&writer->pids, event->tid, MAP_ABSENT);
    if (event->detail == FORK_UNTOLD) {
        add_task(writer, FORK_PARENT_COMM, event->other_tid, NO_STRING, false);
        add_task(writer, FORK_CHILD_COMM, event->tid, event->name, false);
    } else {
        protobuf_number(body, NEWTASK_PID, event->tid);
        add_text(body, NEWTASK_COMM, name_of(writer, event->tid, event->name));
        protobuf_number(body, NEWTASK_CLONE_FLAGS,
                        event->detail == FORK_THREAD ? CLONE_THREAD | CLONE_SIGHAND | CLONE_VM : 0);
    }
    log_event(writer, event, event->detail == FORK_UNTOLD ? FTRACE_SCHED_PROCESS_FORK : FTRACE_TASK_NEWTASK,
              event->other_tid);
}

// In atrace's words, which Perfetto shows as slices and instants on the thread's track.
static void log_mark(struct perfetto_writer *writer, const struct event *event)
{
    int32_t tid = event->tid == TID_RUNNING ? writer->bundles.items[event->core].running : event->tid;
    uint32_t pid = map_get(&writer->pids, tid);
    const char *name = strings_text(&writer->facts->strings, event->name);
    static const char letters[] = {[MARK_MOMENT] = 'I', [MARK_BEGIN] = 'B', [MARK_END] = 'E'};
    AUTO_FREE char *text =
        string_format("%c|%d%s%s\n", letters[event->detail], pid == MAP_ABSENT ? MAX(tid, 0) : (int32_t)pid,
                      *name ? "|" : "", name);
    add_text(&writer->body, PRINT_BUF, text);
    log_event(writer, event, FTRACE_PRINT, tid);
}

// Perfetto takes a process whose parent is not the one that forked it for a new user of that pid.
static uint32_t parent_pid(const struct perfetto_writer *writer, int32_t pid)
{
    uint32_t forker = map_get(&writer->parents, pid);
    if (forker == MAP_ABSENT)
        return 0;
    uint32_t process = map_get(&writer->pids, forker);
    return process == MAP_ABSENT ? forker : process;
}

static void put_membership(struct perfetto_writer *writer, const struct event *event)
{
    bool is_named = event->name && map_get(&writer->names, event->tid) != event->name;
    const char *name = name_of(writer, event->tid, event->name);
    if (event->other_tid <= TID_IDLE ||
        (!is_named && map_get(&writer->pids, event->tid) == (uint32_t)event->other_tid))
        return;
    map_put(&writer->pids, event->tid, event->other_tid);
    size_t opened;
    if (event->tid == event->other_tid) {
        opened = protobuf_open(&writer->body, TREE_PROCESS);
        protobuf_number(&writer->body, PROCESS_PID, event->tid);
        protobuf_number(&writer->body, PROCESS_PPID, parent_pid(writer, event->tid));
        add_text(&writer->body, PROCESS_CMDLINE, name);
        protobuf_close(&writer->body, opened);
    }
    opened = protobuf_open(&writer->body, TREE_THREAD);
    protobuf_number(&writer->body, THREAD_TID, event->tid);
    add_text(&writer->body, THREAD_NAME, name);
    protobuf_number(&writer->body, THREAD_TGID, event->other_tid);
    protobuf_close(&writer->body, opened);
    put_packet(writer, PACKET_PROCESS_TREE, event->time_ns);
}

static void log_thread_event(struct perfetto_writer *writer, const struct event *event)
{
    static const uint32_t wakes[] = {[WAKE_WAKING] = FTRACE_SCHED_WAKING,
                                     [WAKE_WAKEUP] = FTRACE_SCHED_WAKEUP,
                                     [WAKE_NEW] = FTRACE_SCHED_WAKEUP_NEW};
    struct buffer *body = &writer->body;
    if (event->kind == EVENT_WAKE) {
        add_task(writer, WAKEUP_COMM, event->tid, event->name, true);
        protobuf_number(body, WAKEUP_SUCCESS, true);
        if (event->has_target)
            protobuf_number(body, WAKEUP_TARGET_CPU, event->target_core);
        log_event(writer, event, wakes[event->detail], event->other_tid);
    } else if (event->kind == EVENT_MIGRATE) {
        add_task(writer, MIGRATE_COMM, event->tid, event->name, true);
        protobuf_number(body, MIGRATE_ORIG_CPU, event->from_core);
        protobuf_number(body, MIGRATE_DEST_CPU, event->to_core);
        log_event(writer, event, FTRACE_SCHED_MIGRATE_TASK, TID_RUNNING);
    } else if (event->kind == EVENT_FORK) {
        log_fork(writer, event);
    } else if (event->kind == EVENT_EXEC) {
        add_task(writer, EXEC_FILENAME, event->tid, event->name, false);
        protobuf_number(body, EXEC_OLD_PID, event->other_tid > TID_IDLE ? event->other_tid : event->tid);
        log_event(writer, event, FTRACE_SCHED_PROCESS_EXEC, event->tid);
    } else if (event->kind == EVENT_EXIT) {
        add_task(writer, EXIT_COMM, event->tid, event->name, false);
        log_event(writer, event, FTRACE_SCHED_PROCESS_EXIT, event->tid);
    } else if (event->kind == EVENT_RENAME) {
        protobuf_number(body, RENAME_PID, event->tid);
        add_text(body, RENAME_NEWCOMM, name_of(writer, event->tid, event->name));
        log_event(writer, event, FTRACE_TASK_RENAME, event->tid);
    } else if (event->kind == EVENT_PROCESS) {
        put_membership(writer, event);
    }
}

void perfetto_writer_add(struct perfetto_writer *writer, const struct event *added)
{
    struct event event = *added;
    bool is_of_all_cores = event.core == NO_CORE;
    event.core = is_of_all_cores ? writer->first_core : event.core;
    if (event.core >= writer->bundles.count)
        array_extend(&writer->bundles, event.core + 1 - writer->bundles.count);
    if (event.kind == EVENT_SWITCH && !is_of_all_cores) {
        log_switch(writer, &event);
    } else if (event.kind == EVENT_RUNNING && event.time_ns == writer->facts->span.first_ns) {
        if (!is_of_all_cores && event.tid > TID_IDLE && !writer->bundles.items[event.core].running)
            log_handover(writer, event.time_ns, event.core, event.tid, event.name);
    } else if (event.kind == EVENT_PAUSE) {
        for (unsigned core = 0; core < writer->bundles.count; core++)
            if (is_of_all_cores || core == event.core)
                log_handover(writer, event.time_ns, core, TID_IDLE, NO_STRING);
    } else if (event.kind == EVENT_LOST) {
        put_bundle(writer, event.core);
        writer->bundles.items[event.core].follows_loss = true;
    } else if (event.kind == EVENT_MARK) {
        log_mark(writer, &event);
    } else if (event.tid > TID_IDLE) {
        log_thread_event(writer, &event);
    }
}

struct perfetto_writer *perfetto_writer_start(FILE *stream, const struct trace_facts *facts)
{
    struct perfetto_writer *writer = allocate(1, sizeof *writer);
    *writer = (struct perfetto_writer){stream, facts, core_set_next(&facts->online, 0) % MAX_CORES};
    put_system_info(writer);
    return writer;
}

void perfetto_writer_finish(struct perfetto_writer *writer)
{
    for (unsigned core = 0; core < writer->bundles.count; core++) {
        put_bundle(writer, core);
        buffer_free(&writer->bundles.items[core].events);
    }
    array_free(&writer->bundles);
    map_free(&writer->names);
    map_free(&writer->pids);
    map_free(&writer->priorities);
    map_free(&writer->parents);
    buffer_free(&writer->body);
    free(writer);
}
