// Follows a perf.data's processes, and names its stacks.
#include "formats/perf/processes.h"

#include "base/text.h"
#include "formats/perf/event_name.h"

enum {
    MISC_MMAP_BUILD_ID = 1 << 14, // newer than some kernels' headers
    FILE_IDENTITY_BYTES = 24,
    INODE_AT = 8, // after the device
};

void perf_processes_want_stacks(struct perf_processes *processes)
{
    const struct perf_header *header = processes->header;
    struct symbols_options options = {header->machine ? strings_text(&header->facts->strings, header->machine)
                                                      : NULL};
    processes->symbols = symbols_new(header->facts, &options);
    array_each (binary, &header->binaries)
        symbols_expect_build_id(processes->symbols, binary->path, &binary->id);
}

static unsigned processor_mode(const struct perf_record *record)
{
    return record->misc & PERF_RECORD_MISC_CPUMODE_MASK;
}

static void take_mapping(struct perf_processes *processes, const struct perf_record *record)
{
    struct cursor in = record->body;
    int32_t pid = cursor_u32(&in);
    cursor_skip(&in, sizeof(uint32_t)); // the thread
    struct mapping mapping = {.start = cursor_u64(&in)};
    mapping.size = cursor_u64(&in);
    mapping.file_offset = cursor_u64(&in);
    if (record->type == PERF_RECORD_MMAP2) {
        const uint8_t *identity = cursor_bytes(&in, FILE_IDENTITY_BYTES);
        if (identity && record->misc & MISC_MMAP_BUILD_ID)
            mapping.build_id = build_id_from(identity + sizeof(uint32_t), MIN(identity[0], BUILD_ID_BYTES));
        else if (identity)
            mapping.inode = load_uint(identity + INODE_AT, sizeof mapping.inode, in.swapped);
        cursor_skip(&in, 2 * sizeof(uint32_t)); // protection and flags
    }
    AUTO_FREE char *path = perf_rest_as_string(in);
    mapping.path = path;
    if (!in.overran && !(record->misc & PERF_RECORD_MISC_MMAP_DATA) &&
        processor_mode(record) < PERF_RECORD_MISC_GUEST_KERNEL)
        symbols_map(processes->symbols, pid, &mapping);
}

// perf describes the threads that were there before it in records of its own making, with no time.
static bool is_made_up(const struct perf_processes *processes, const struct perf_record *record)
{
    return !record->time_ns && !processes->header->facts->sampling.untimed;
}

static void take_name(struct perf_processes *processes, const struct perf_record *record)
{
    struct cursor in = record->body;
    int32_t pid = cursor_u32(&in), tid = cursor_u32(&in);
    AUTO_FREE char *name = perf_rest_as_string(in);
    if (tid <= TID_IDLE)
        return;
    bool is_exec = record->misc & PERF_RECORD_MISC_COMM_EXEC;
    struct event event = {record->time_ns, is_exec ? RECORD_TASK_EXEC : EVENT_RENAME,
                          .core = is_exec ? record->core : NO_CORE, .tid = tid,
                          .name = strings_intern(&processes->header->facts->strings, name)};
    perf_switches_take(processes->switches, &event);
    perf_switches_note_process(processes->switches, &event, pid);
    if (is_exec && processes->symbols)
        symbols_exec(processes->symbols, pid);
    if (processes->symbols && pid == tid)
        symbols_run_as(processes->symbols, pid, name);
}

static void take_fork_or_exit(struct perf_processes *processes, const struct perf_record *record)
{
    struct cursor in = record->body;
    int32_t pid = cursor_u32(&in), parent_pid = cursor_u32(&in), tid = cursor_u32(&in),
            parent_tid = cursor_u32(&in);
    if (tid <= TID_IDLE || is_made_up(processes, record))
        return;
    struct event event = {record->time_ns, RECORD_TASK_EXIT, .core = record->core, .tid = tid};
    if (record->type == PERF_RECORD_EXIT) {
        perf_switches_take(processes->switches, &event);
        return;
    }
    event.kind = EVENT_FORK;
    event.detail = pid == parent_pid ? FORK_THREAD : FORK_PROCESS;
    event.other_tid = MAX(parent_tid, TID_UNKNOWN);
    perf_switches_take(processes->switches, &event);
    perf_switches_note_process(processes->switches, &event, pid);
    if (processes->symbols)
        symbols_fork(processes->symbols, parent_pid, pid);
}

void perf_processes_take(struct perf_processes *processes, const struct perf_record *record)
{
    if (record->type == PERF_RECORD_COMM)
        take_name(processes, record);
    else if (record->type == PERF_RECORD_FORK || record->type == PERF_RECORD_EXIT)
        take_fork_or_exit(processes, record);
    else if (processes->symbols && (record->type == PERF_RECORD_MMAP || record->type == PERF_RECORD_MMAP2))
        take_mapping(processes, record);
}

// Aligned, and in this machine's order.
static const uint64_t *copy_words(word_list *words, struct cursor in)
{
    words->count = 0;
    array_reserve(words, cursor_left(&in) / sizeof(uint64_t));
    while (cursor_left(&in))
        words->items[words->count++] = cursor_u64(&in);
    return words->count ? words->items : NULL;
}

// Since perf 6.16, a BPF program writes --off-cpu's samples, so their fields lie in the raw part.
static void unpack_off_cpu(struct perf_record *record, struct perf_sample *sample)
{
    struct cursor in = sample->raw;
    record->pid = cursor_u32(&in);
    record->tid = cursor_u32(&in);
    record->tid = MAX(record->tid, TID_UNKNOWN);
    record->period = cursor_u64(&in);
    uint64_t count = cursor_u64(&in);
    sample->callchain = cursor_take(&in, MIN(count, cursor_left(&in) / sizeof count) * sizeof count);
}

void perf_processes_take_stack(struct perf_processes *processes, struct perf_record *record,
                               enum event_kind kind)
{
    const struct perf_attr *attr = &processes->header->attrs.list.items[record->attr];
    struct perf_sample sample;
    if (!perf_sample_read(attr, record->body, &sample))
        return;
    if (cursor_left(&sample.raw) &&
        starts_with(processes->header->events.items[record->attr].name, OFF_CPU_EVENT))
        unpack_off_cpu(record, &sample);
    word_list *callchain = &processes->callchain;
    copy_words(callchain, sample.callchain);
    processes->unfinished_stacks += !deferred_chains_complete(processes->deferred, record->tid, callchain);
    struct raw_stack raw = {
        .pid = record->pid,
        .ip = record->ip,
        .in_kernel = processor_mode(record) == PERF_RECORD_MISC_KERNEL,
        .callchain = callchain->count ? callchain->items : NULL,
        .callchain_count = callchain->count,
    };
    if (cursor_left(&sample.user_registers) && attr->sample_type & PERF_SAMPLE_STACK_USER) {
        raw.registers = copy_words(&processes->registers, sample.user_registers);
        raw.register_mask = attr->user_register_mask;
        raw.registers_are_32_bit = sample.registers_are_32_bit;
        raw.memory = sample.user_stack.at;
        raw.memory_bytes = cursor_left(&sample.user_stack);
    }
    struct event event = {record->time_ns,
                          kind,
                          .core = record->core,
                          .tid = record->tid,
                          .stack = symbols_stack(processes->symbols, &raw),
                          .amount = kind == EVENT_SAMPLE ? CLAMP_TO(record->period, 1, LARGEST_PERIOD) : 0};
    perf_switches_note_process(processes->switches, &event, record->pid);
    sink_emit(processes->switches->sink, &event);
}

void perf_processes_free(struct perf_processes *processes)
{
    symbols_free(processes->symbols);
    array_free(&processes->callchain);
    array_free(&processes->registers);
}
