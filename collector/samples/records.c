// Decoding perf records, as attributes.c asks for them.
#include "collector/samples/records.h"

#include "base/cursor.h"
#include "collector/samples/attributes.h"
#include "collector/samples/futexes.h"

static struct event event_at(const struct record_reader *reader, const struct core_ring *from,
                             const struct record_origin *origin)
{
    bool tid_is_usable = !reader->tids_differ && origin->tid >= 0; // a thread that was reaped has none
    return (struct event){
        .time_ns = origin->time_ns, .core = from->core, .tid = tid_is_usable ? origin->tid : TID_RUNNING};
}

static void take_user_state(struct cursor *in, const struct perf_event_attr *attributes,
                            struct raw_stack *raw)
{
    uint64_t abi = cursor_u64(in);
    if (abi != PERF_SAMPLE_REGS_ABI_NONE) {
        raw->register_mask = attributes->sample_regs_user;
        raw->registers =
            (const void *)cursor_bytes(in, __builtin_popcountll(raw->register_mask) * sizeof(uint64_t));
        raw->registers_are_32_bit = abi == PERF_SAMPLE_REGS_ABI_32;
    }
    if (!(attributes->sample_type & PERF_SAMPLE_STACK_USER))
        return;
    uint64_t room_bytes = cursor_u64(in);
    raw->memory = cursor_bytes(in, room_bytes);
    raw->memory_bytes = room_bytes ? cursor_u64(in) : 0;
}

// Each gives false where the stack is of no use.
static bool describe_wait(struct record_reader *reader, struct cursor tracepoint, struct event *event)
{
    if (reader->tids_differ && cursor_left(&tracepoint)) {
        cursor_skip(&tracepoint, sizeof(uint32_t)); // its type and flags
        event->tid = cursor_u32(&tracepoint);
    }
    event->kind = EVENT_WAIT_STACK;
    return event->tid != TID_IDLE;
}

static bool describe_wake(struct record_reader *reader, struct cursor tracepoint, struct raw_stack *raw,
                          struct event *event)
{
    struct event wake;
    if (tracepoint_decode(reader->wake_decoder, tracepoint.at, cursor_left(&tracepoint), &wake) !=
        DECODED_EVENT)
        return false;
    event->kind = EVENT_WAKE_STACK;
    event->tid = wake.other_tid;
    event->amount = wake.tid;
    raw->in_kernel = false; // the stack starts at the system call
    return event->tid > TID_IDLE && (raw->memory_bytes || raw->callchain_count > 1);
}

static void name_futex(struct record_reader *reader, const struct raw_stack *raw, struct event *wait)
{
    wait->amount = futex_address(raw, reader->sink->facts, wait->stack);
    if (wait->amount)
        wait->name = symbols_variable(reader->processes.symbols, raw->pid, wait->amount);
}

static void take_sample(struct record_reader *reader, const struct core_ring *from,
                        const struct perf_event_header *record, struct cursor *in)
{
    const struct perf_event_attr *attributes = &reader->streams->of[from->kind].attributes;
    struct record_origin origin = record_origin(record);
    struct event event = event_at(reader, from, &origin);
    struct raw_stack raw = {
        .pid = origin.pid,
        .in_kernel = (record->misc & PERF_RECORD_MISC_CPUMODE_MASK) == PERF_RECORD_MISC_KERNEL,
        .may_repeat = from->kind != STREAM_SAMPLES,
    };
    cursor_skip(in, sizeof origin);
    raw.callchain_count = cursor_u64(in);
    raw.callchain = (const void *)cursor_bytes(in, raw.callchain_count * sizeof(uint64_t));
    struct cursor tracepoint =
        cursor_take(in, attributes->sample_type & PERF_SAMPLE_RAW ? cursor_u32(in) : 0);
    if (attributes->sample_type & PERF_SAMPLE_REGS_USER)
        take_user_state(in, attributes, &raw);
    event.kind = EVENT_SAMPLE;
    event.amount = attributes->sample_period;
    if (in->overran || (from->kind == STREAM_WAITS && !describe_wait(reader, tracepoint, &event)) ||
        (from->kind == STREAM_WAKES && !describe_wake(reader, tracepoint, &raw, &event)))
        return;
    const uint64_t *registers = raw.registers;
    if (!attributes->sample_stack_user)
        raw.registers = NULL; // they came for the futex alone
    event.stack = symbols_stack(reader->processes.symbols, &raw);
    raw.registers = registers;
    if (from->kind == STREAM_WAITS)
        name_futex(reader, &raw, &event);
    sink_emit(reader->sink, &event);
}

static void take_mapping(struct record_reader *reader, const struct core_ring *from,
                         const struct record_origin *origin, struct cursor *in)
{
    struct mapping mapping = {0};
    cursor_skip(in, 2 * sizeof(uint32_t)); // pid and tid
    mapping.start = cursor_u64(in);
    mapping.size = cursor_u64(in);
    mapping.file_offset = cursor_u64(in);
    cursor_skip(in, 2 * sizeof(uint32_t)); // the device
    mapping.inode = cursor_u64(in);
    cursor_skip(in, sizeof(uint64_t) + 2 * sizeof(uint32_t)); // the inode's generation; protection and flags
    mapping.path = cursor_string(in);
    if (!marks_take_notice(&reader->marks, mapping.path, origin->pid, event_at(reader, from, origin),
                           reader->sink))
        symbols_map(reader->processes.symbols, origin->pid, &mapping);
}

static void take_fork(struct record_reader *reader, struct cursor *in)
{
    int32_t pid = cursor_u32(in), parent_pid = cursor_u32(in), tid = cursor_u32(in);
    processes_fork(&reader->processes, parent_pid, pid);
    for (size_t i = 0; reader->streams->may_repeat && i < reader->streams->rings.count; i++)
        if (map_get(&reader->event_by_thread, map_key(tid, i)) != MAP_ABSENT)
            map_put(&reader->event_by_thread, map_key(tid, i), MAP_ABSENT);
}

static bool is_repeat(struct record_reader *reader, const struct core_ring *from,
                      const struct record_origin *origin)
{
    if (!reader->streams->may_repeat)
        return false;
    uint64_t key = map_key(origin->tid, from - reader->streams->rings.items);
    uint32_t id = origin->event_id % MAP_ABSENT;
    if (map_get(&reader->event_by_thread, key) == MAP_ABSENT)
        map_put(&reader->event_by_thread, key, id);
    return map_get(&reader->event_by_thread, key) != id;
}

void records_take(void *context, const struct core_ring *from, const struct perf_event_header *record)
{
    struct record_reader *reader = context;
    struct record_origin origin = record_origin(record);
    struct cursor in = cursor_over(record + 1, record->size - sizeof *record, false);
    bool sees_strangers = reader->streams->of[from->kind].sees_strangers;
    if (!sees_strangers)
        processes_adopt(&reader->processes, origin.pid);
    // A core that idles without ticks is throttled at any rate, since it is the tick that resets its
    // allowance.
    reader->throttled |= record->type == PERF_RECORD_THROTTLE && origin.tid != TID_IDLE;
    if (record->type == PERF_RECORD_LOST) {
        cursor_skip(&in, sizeof(uint64_t)); // the event's id
        reader->lost[from->kind] += cursor_u64(&in);
    }
    if (record->type == PERF_RECORD_FORK)
        take_fork(reader, &in);
    if ((sees_strangers && !processes_has(&reader->processes, origin.pid)) ||
        is_repeat(reader, from, &origin))
        return;
    if (record->type == PERF_RECORD_SAMPLE)
        take_sample(reader, from, record, &in);
    else if (record->type == PERF_RECORD_MMAP2 && origin.pid > 0) // 0 is everyone outside this pid namespace
        take_mapping(reader, from, &origin, &in);
    else if (record->type == PERF_RECORD_COMM && record->misc & PERF_RECORD_MISC_COMM_EXEC)
        symbols_exec(reader->processes.symbols, origin.pid);
    else if (record->type == PERF_RECORD_EXIT && origin.pid == origin.tid)
        processes_leader_exits(&reader->processes, origin.pid);
}
