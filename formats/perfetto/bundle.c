// Perfetto's bundles of ftrace events.
#include "formats/perfetto/bundle.h"

#include "formats/ftrace/marker.h"
#include "formats/perfetto/fields.h"
#include "formats/perfetto/schema.h"
#include "formats/protobuf.h"

#include <sched.h>

enum {
    FLAG_NON_MASKABLE = 0x40,
    USED_FIELDS = 8,
};

// Which of an event's fields hold what; 0 where none does.
static const struct ftrace_kind {
    uint32_t number;
    uint8_t kind, detail;
    uint8_t tid, comm, other_tid;
} kinds[] = {
    {FTRACE_SCHED_SWITCH, EVENT_SWITCH, 0, SWITCH_PREV_PID, SWITCH_PREV_COMM, SWITCH_NEXT_PID},
    {FTRACE_SCHED_WAKING, EVENT_WAKE, WAKE_WAKING, WAKEUP_PID, WAKEUP_COMM},
    {FTRACE_SCHED_WAKEUP, EVENT_WAKE, WAKE_WAKEUP, WAKEUP_PID, WAKEUP_COMM},
    {FTRACE_SCHED_WAKEUP_NEW, EVENT_WAKE, WAKE_NEW, WAKEUP_PID, WAKEUP_COMM},
    {FTRACE_SCHED_MIGRATE_TASK, EVENT_MIGRATE, 0, MIGRATE_PID, MIGRATE_COMM},
    {FTRACE_TASK_NEWTASK, EVENT_FORK, FORK_PROCESS, NEWTASK_PID, NEWTASK_COMM},
    {FTRACE_TASK_RENAME, EVENT_RENAME, 0, RENAME_PID, RENAME_NEWCOMM},
    {FTRACE_SCHED_PROCESS_FORK, EVENT_FORK, FORK_UNTOLD, FORK_CHILD_PID, FORK_CHILD_COMM, FORK_PARENT_PID},
    {FTRACE_SCHED_PROCESS_EXEC, EVENT_EXEC, 0, EXEC_PID, 0, EXEC_OLD_PID},
    {FTRACE_SCHED_PROCESS_EXIT, EVENT_EXIT, 0, EXIT_PID, EXIT_COMM},
    {FTRACE_PRINT, EVENT_MARK},
};

static string_id intern(struct bundles *bundles, struct cursor text)
{
    return text.at ? name_cache_intern(&bundles->names, (const char *)text.at, cursor_left(&text))
                   : NO_STRING;
}

static bool note_time(struct bundles *bundles, unsigned core, uint64_t time_ns)
{
    if (time_ns > INT64_MAX / 2) {
        bundles->damaged++;
        return false;
    }
    facts_note_time(bundles->facts, core, time_ns);
    bundles->last_ns.items[core] = MAX(bundles->last_ns.items[core], time_ns);
    return true;
}

static uint8_t priority_in(const struct protobuf_field *field)
{
    return field->number ? priority_of((int32_t)field->value) : PRIORITY_UNKNOWN;
}

// `event` comes with its time, core and the tid that was running. False where it is damaged.
static bool read_payload(struct bundles *bundles, const struct ftrace_kind *kind, struct cursor in,
                         struct event event)
{
    struct protobuf_field fields[USED_FIELDS];
    if (!protobuf_gather(in, fields, USED_FIELDS))
        return false;
    if (kind->kind == EVENT_MARK) {
        struct cursor text = fields[PRINT_BUF].bytes;
        if (text.at &&
            marker_parse((const char *)text.at, cursor_left(&text), bundles->names.strings, &event))
            array_push(&bundles->queue->waiting, event);
        return true;
    }
    event.kind = kind->kind;
    event.detail = kind->detail;
    event.name = intern(bundles, fields[kind->comm].bytes);
    if (kind->other_tid)
        event.other_tid = fields[kind->other_tid].value;
    if (kind->kind != EVENT_RENAME || fields[kind->tid].value)
        event.tid = fields[kind->tid].value;
    if (kind->kind == EVENT_SWITCH) {
        event.detail = state_reason(&bundles->bits, fields[SWITCH_PREV_STATE].value);
        event.other_name = intern(bundles, fields[SWITCH_NEXT_COMM].bytes);
        event.priority = priority_in(&fields[SWITCH_PREV_PRIO]);
        event.other_priority = priority_in(&fields[SWITCH_NEXT_PRIO]);
    } else if (kind->kind == EVENT_WAKE) {
        event.has_target = fields[WAKEUP_TARGET_CPU].number && fields[WAKEUP_TARGET_CPU].value < MAX_CORES;
        event.target_core = fields[WAKEUP_TARGET_CPU].value;
    } else if (kind->kind == EVENT_MIGRATE) {
        if (MAX(fields[MIGRATE_ORIG_CPU].value, fields[MIGRATE_DEST_CPU].value) >= MAX_CORES)
            return false;
        event.from_core = fields[MIGRATE_ORIG_CPU].value;
        event.to_core = fields[MIGRATE_DEST_CPU].value;
    } else if (kind->number == FTRACE_TASK_NEWTASK && fields[NEWTASK_CLONE_FLAGS].value & CLONE_THREAD) {
        event.detail = FORK_THREAD;
    }
    if (event.tid < TID_IDLE || event.other_tid < TID_IDLE)
        return false;
    array_push(&bundles->queue->waiting, event);
    return true;
}

static void describe_wake(struct event *event, uint64_t target_core, uint64_t flags)
{
    event_describe_wake(event, target_core, flags & FLAG_NON_MASKABLE ? TRACE_FLAGS_HARD_INTERRUPT : flags);
}

static void count_event(struct bundles *bundles, const struct protobuf_field *payload)
{
    struct protobuf_field parts[GENERIC_NAME + 1];
    if (payload->number != FTRACE_GENERIC || bundles->times_only)
        bundles->counts[payload->number < TALLIED_FIELDS ? payload->number : 0]++;
    else if (protobuf_gather(payload->bytes, parts, COUNT_OF(parts)))
        facts_count_events(bundles->facts,
                           strings_text(&bundles->facts->strings, intern(bundles, parts[GENERIC_NAME].bytes)),
                           1);
}

static void read_event(struct bundles *bundles, struct cursor in, uint16_t core)
{
    struct protobuf_field field, payload = {0};
    const struct ftrace_kind *kind = NULL;
    uint64_t time_ns = 0, flags = 0;
    int32_t tid = 0;
    while (protobuf_next(&in, &field)) {
        if (field.number == FTRACE_TIMESTAMP)
            time_ns = field.value;
        else if (field.number == FTRACE_PID)
            tid = field.value & INT32_MAX;
        else if (field.number == FTRACE_COMMON_FLAGS)
            flags = field.value;
        else
            payload = field;
    }
    for (size_t i = 0; i < COUNT_OF(kinds) && !kind; i++)
        kind = kinds[i].number == payload.number ? &kinds[i] : NULL;
    bundles->damaged += in.overran;
    if (in.overran || !note_time(bundles, core, time_ns))
        return;
    count_event(bundles, &payload);
    if (!kind)
        return;
    struct event event = {time_ns, .core = core, .tid = tid, .other_tid = tid};
    if (kind->kind == EVENT_WAKE)
        describe_wake(&event, NO_CORE, flags);
    if (bundles->times_only)
        array_push(&bundles->queue->waiting, event);
    else
        bundles->damaged += !read_payload(bundles, kind, payload.bytes, event);
}

static struct cursor column(const struct protobuf_field *columns, unsigned number)
{
    return cursor_over(columns[number].bytes.at,
                       columns[number].number ? cursor_left(&columns[number].bytes) : 0, false);
}

// One event's thread and name, from the columns of its kind. False where either has run out or is impossible.
static bool take_thread(struct bundles *bundles, struct cursor *tids, struct cursor *names, int32_t *tid,
                        string_id *name)
{
    uint64_t number = cursor_varint(tids), index = cursor_varint(names);
    if (tids->overran || names->overran || number > INT32_MAX || index >= bundles->name_table.count) {
        bundles->damaged++;
        return false;
    }
    *tid = number;
    *name = bundles->name_table.items[index];
    return true;
}

// A compact event leaves out who was running, which the switch before it on that core tells.
static void read_compact(struct bundles *bundles, struct cursor in, uint16_t core)
{
    struct protobuf_field field, columns[COMPACT_WAKING_COMMON_FLAGS + 1];
    bundles->damaged += !protobuf_gather(in, columns, COUNT_OF(columns));
    bundles->name_table.count = 0;
    while (protobuf_next(&in, &field))
        if (field.number == COMPACT_INTERN_TABLE)
            array_push(&bundles->name_table, intern(bundles, field.bytes));

    struct cursor times = column(columns, COMPACT_SWITCH_TIMESTAMP),
                  tids = column(columns, COMPACT_SWITCH_NEXT_PID),
                  names = column(columns, COMPACT_SWITCH_NEXT_COMM),
                  states = column(columns, COMPACT_SWITCH_PREV_STATE),
                  priorities = column(columns, COMPACT_SWITCH_NEXT_PRIO);
    for (uint64_t time_ns = 0; cursor_left(&times);) {
        time_ns += cursor_varint(&times);
        struct event event = {time_ns, EVENT_SWITCH, state_reason(&bundles->bits, cursor_varint(&states)),
                              core, TID_RUNNING};
        if (cursor_left(&priorities))
            event.other_priority = priority_of((int32_t)cursor_varint(&priorities));
        if (take_thread(bundles, &tids, &names, &event.other_tid, &event.other_name) &&
            note_time(bundles, core, time_ns)) {
            bundles->counts[FTRACE_SCHED_SWITCH]++;
            array_push(&bundles->queue->waiting, event);
        }
    }
    times = column(columns, COMPACT_WAKING_TIMESTAMP);
    tids = column(columns, COMPACT_WAKING_PID);
    names = column(columns, COMPACT_WAKING_COMM);
    struct cursor flags = column(columns, COMPACT_WAKING_COMMON_FLAGS),
                  targets = column(columns, COMPACT_WAKING_TARGET_CPU);
    for (uint64_t time_ns = 0; cursor_left(&times);) {
        time_ns += cursor_varint(&times);
        struct event event = {time_ns, EVENT_WAKE, WAKE_WAKING, core, .other_tid = TID_RUNNING};
        describe_wake(&event, cursor_left(&targets) ? cursor_varint(&targets) : NO_CORE,
                      cursor_varint(&flags));
        if (take_thread(bundles, &tids, &names, &event.tid, &event.name) &&
            note_time(bundles, core, time_ns)) {
            bundles->counts[FTRACE_SCHED_WAKING]++;
            array_push(&bundles->queue->waiting, event);
        }
    }
}

// The loss came before all of its bundle's events, which follow it in the queue.
static void place_loss(struct bundles *bundles, size_t loss_at)
{
    struct event *loss = &bundles->queue->waiting.items[loss_at],
                 *last = array_last(&bundles->queue->waiting);
    const struct trace_facts *facts = bundles->facts;
    loss->time_ns = loss->core < facts->core_spans.count ? facts->core_spans.items[loss->core].last_ns : 0;
    for (const struct event *event = loss + 1; event <= last; event++)
        loss->time_ns = MIN(loss->time_ns, event->time_ns);
}

void bundles_read(struct bundles *bundles, struct cursor bundle)
{
    struct protobuf_field field, fields[BUNDLE_PREVIOUS_END + 1];
    if (!protobuf_gather(bundle, fields, COUNT_OF(fields)) || fields[BUNDLE_CPU].value >= MAX_CORES) {
        bundles->damaged++;
        return;
    }
    uint16_t core = fields[BUNDLE_CPU].value;
    size_t first = bundles->queue->waiting.count;
    if (core >= bundles->last_ns.count)
        array_extend(&bundles->last_ns, core + 1 - bundles->last_ns.count);
    // A bundle says when its core's last one ended, which shows up those that a full buffer dropped.
    // previous_packet_dropped would not do: it is set in whole traces too.
    uint64_t *last_ns = &bundles->last_ns.items[core], previous_end_ns = fields[BUNDLE_PREVIOUS_END].value;
    bool follows_loss = fields[BUNDLE_LOST_EVENTS].value || (*last_ns && previous_end_ns > *last_ns);
    *last_ns = MAX(*last_ns, previous_end_ns);
    if (follows_loss)
        array_push(&bundles->queue->waiting, {.kind = EVENT_LOST, .core = core});
    while (protobuf_next(&bundle, &field)) {
        if (field.number == BUNDLE_EVENT)
            read_event(bundles, field.bytes, core);
        else if (field.number == BUNDLE_COMPACT_SCHED)
            read_compact(bundles, field.bytes, core);
    }
    if (follows_loss)
        place_loss(bundles, first);
}

void bundles_finish_switch(struct bundles *bundles, struct event *event)
{
    if (event->kind != EVENT_SWITCH && event->kind != EVENT_LOST)
        return;
    while (bundles->running.count <= event->core)
        array_push(&bundles->running, TID_UNKNOWN);
    int32_t *running = &bundles->running.items[event->core];
    if (event->kind == EVENT_LOST) {
        *running = TID_UNKNOWN;
        return;
    }
    if (event->tid == TID_RUNNING)
        event->tid = *running;
    *running = event->other_tid;
}

void bundles_count_events(const struct bundles *bundles)
{
    for (uint32_t number = 0; number < TALLIED_FIELDS; number++) {
        const struct schema_event *schema = schema_event_numbered(number);
        if (bundles->counts[number])
            facts_count_events(bundles->facts, schema ? schema->name : "others", bundles->counts[number]);
    }
}

void bundles_free(struct bundles *bundles)
{
    name_cache_free(&bundles->names);
    array_free(&bundles->name_table);
    array_free(&bundles->last_ns);
    array_free(&bundles->running);
}
