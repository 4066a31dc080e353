// The layout of perf's records.
#include "formats/perf/record.h"

#include "base/bounds.h"

enum {
    WORD = sizeof(uint64_t),
    // Bits of an attribute's flags.
    FLAG_FREQ = 10,
    FLAG_ENABLE_ON_EXEC = 12,
    FLAG_SAMPLE_ID_ALL = 18,
    // Newer than some kernels' headers.
    FORMAT_LOST = 1 << 4,
    BRANCH_HW_INDEX = 1 << 17,
    BRANCH_COUNTERS = 1 << 19,
};

#define LATEST_TIME_NS (INT64_MAX / 2)
#define TRAILER_FIELDS                                                                               \
    (PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_ID | PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU | \
     PERF_SAMPLE_IDENTIFIER)

// A big-endian compiler fills a bit field from its top.
static bool has_flag(uint64_t flags, unsigned bit, bool swapped)
{
    return flags >> (swapped != HOST_IS_BIG_ENDIAN ? 63 - bit : bit) & 1;
}

struct perf_attr perf_attr_read(struct cursor *in)
{
    struct cursor start = *in;
    struct perf_attr attr = {.type = cursor_u32(&start)};
    struct cursor fields = cursor_take(in, cursor_u32(&start) ?: PERF_ATTR_SIZE_VER0);
    cursor_skip(&fields, WORD);
    attr.config = cursor_u64(&fields);
    uint64_t period_or_frequency = cursor_u64(&fields);
    attr.sample_type = cursor_u64(&fields);
    attr.read_format = cursor_u64(&fields);
    uint64_t flags = cursor_u64(&fields);
    cursor_skip(&fields, 3 * WORD);                // wakeup_events, bp_type, config1, config2
    attr.branch_sample_type = cursor_u64(&fields); // an older, shorter one reads as zeros from here
    attr.user_register_mask = cursor_u64(&fields);
    attr.period = has_flag(flags, FLAG_FREQ, in->swapped) ? 0 : period_or_frequency;
    attr.starts_on_exec = has_flag(flags, FLAG_ENABLE_ON_EXEC, in->swapped);
    attr.sample_id_all = has_flag(flags, FLAG_SAMPLE_ID_ALL, in->swapped);
    return attr;
}

struct cursor perf_record_take_payload(struct cursor *in, const struct perf_record *record)
{
    struct cursor body = record->body;
    return cursor_take(in, record->type == TOOL_RECORD_TRACING_DATA ? cursor_u32(&body)
                           : record->type == TOOL_RECORD_AUXTRACE   ? cursor_u64(&body)
                                                                    : 0);
}

static size_t size_of_fields(uint64_t fields)
{
    return WORD * __builtin_popcountll(fields);
}

// All of a file's events keep their id in the same place, so the first one's layout finds it.
static uint32_t find_attr(const struct perf_attrs *attrs, const struct perf_record *record)
{
    const struct perf_attr *first = attrs->list.items;
    uint64_t type = first->sample_type;
    bool is_sample = record->type == PERF_RECORD_SAMPLE, is_fixed = type & PERF_SAMPLE_IDENTIFIER;
    if (attrs->list.count == 1 || !(is_fixed || type & PERF_SAMPLE_ID) ||
        !(is_sample || first->sample_id_all))
        return 0;
    struct cursor in = record->body;
    if (!is_sample)
        cursor_skip(&in,
                    cursor_left(&in) - WORD -
                        (is_fixed ? 0 : size_of_fields(type & (PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU))));
    else if (!is_fixed)
        cursor_skip(&in, size_of_fields(type & (PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME |
                                                PERF_SAMPLE_ADDR)));
    uint64_t id = cursor_u64(&in);
    uint32_t attr = map_get(&attrs->by_id, id);
    return attr == MAP_ABSENT && (!id || !is_sample) ? 0 : attr; // the tool's own records have no id
}

// From the pid to the core, which a sample and the end of any other record have in the same order.
static inline bool read_origin(struct cursor *in, uint64_t type, struct perf_record *record)
{
    record->pid = type & PERF_SAMPLE_TID ? (int32_t)cursor_u32(in) : TID_UNKNOWN;
    record->tid = type & PERF_SAMPLE_TID ? (int32_t)cursor_u32(in) : TID_UNKNOWN;
    uint64_t time_ns = type & PERF_SAMPLE_TIME ? cursor_u64(in) : 0;
    cursor_skip(in, WORD * (!!(type & PERF_SAMPLE_ADDR) + !!(type & PERF_SAMPLE_ID) +
                            !!(type & PERF_SAMPLE_STREAM_ID)));
    uint32_t core = UINT32_MAX;
    if (type & PERF_SAMPLE_CPU) {
        core = cursor_u32(in);
        cursor_skip(in, sizeof(uint32_t));
    }
    record->time_ns = time_ns == UINT64_MAX ? 0 : time_ns;
    record->core = core == UINT32_MAX ? NO_CORE : core;
    return (uint64_t)record->time_ns <= LATEST_TIME_NS && record->tid >= TID_UNKNOWN &&
           (core < MAX_CORES || core == UINT32_MAX);
}

bool perf_record_identify(const struct perf_attrs *attrs, struct perf_record *record)
{
    record->attr = attrs->list.count ? find_attr(attrs, record) : MAP_ABSENT;
    if (record->attr == MAP_ABSENT)
        return false;
    const struct perf_attr *attr = &attrs->list.items[record->attr];
    uint64_t type = attr->sample_type;
    struct cursor in = record->body;
    if (record->type != PERF_RECORD_SAMPLE) {
        type &= attr->sample_id_all ? TRAILER_FIELDS : 0;
        cursor_skip(&in, cursor_left(&in) - size_of_fields(type));
        record->body.end = in.at;
        return read_origin(&in, type, record) && !in.overran;
    }
    cursor_skip(&in, type & PERF_SAMPLE_IDENTIFIER ? WORD : 0);
    record->ip = type & PERF_SAMPLE_IP ? cursor_u64(&in) : 0;
    bool is_possible = read_origin(&in, type, record);
    record->period = type & PERF_SAMPLE_PERIOD ? cursor_u64(&in) : attr->period;
    record->body.at = in.at;
    return is_possible && !in.overran;
}

static struct cursor take_words(struct cursor *in, uint64_t count, size_t words_each)
{
    return cursor_take(in, MIN(count, UINT16_MAX) * words_each * WORD); // no record has room for more
}

static void skip_counter_values(struct cursor *in, uint64_t format)
{
    uint64_t counters = format & PERF_FORMAT_GROUP ? cursor_u64(in) : 1;
    cursor_skip(in,
                size_of_fields(format & (PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING)));
    take_words(in, counters, 1 + __builtin_popcountll(format & (PERF_FORMAT_ID | FORMAT_LOST)));
}

static void skip_branches(struct cursor *in, uint64_t branch_type)
{
    uint64_t branches = cursor_u64(in);
    cursor_skip(in, branch_type & BRANCH_HW_INDEX ? WORD : 0);
    take_words(in, branches, branch_type & BRANCH_COUNTERS ? 4 : 3);
}

bool perf_sample_read(const struct perf_attr *attr, struct cursor body, struct perf_sample *sample)
{
    uint64_t type = attr->sample_type;
    if (type & PERF_SAMPLE_READ)
        skip_counter_values(&body, attr->read_format);
    sample->callchain = take_words(&body, type & PERF_SAMPLE_CALLCHAIN ? cursor_u64(&body) : 0, 1);
    sample->raw = cursor_take(&body, type & PERF_SAMPLE_RAW ? cursor_u32(&body) : 0);
    if (type & PERF_SAMPLE_BRANCH_STACK)
        skip_branches(&body, attr->branch_sample_type);
    uint64_t abi = type & PERF_SAMPLE_REGS_USER ? cursor_u64(&body) : PERF_SAMPLE_REGS_ABI_NONE;
    sample->registers_are_32_bit = abi == PERF_SAMPLE_REGS_ABI_32;
    sample->user_registers = cursor_take(&body, abi ? size_of_fields(attr->user_register_mask) : 0);
    sample->user_stack = cursor_take(&body, type & PERF_SAMPLE_STACK_USER ? cursor_u64(&body) : 0);
    if (cursor_left(&sample->user_stack)) // how much of the copy is real
        sample->user_stack = cursor_take(&sample->user_stack, cursor_u64(&body));
    return !body.overran;
}

char *perf_rest_as_string(struct cursor in)
{
    const char *text = (const char *)in.at;
    return string_copy_part(text, strnlen(text, MIN(cursor_left(&in), MAX_NAME_BYTES)));
}

char *perf_string(struct cursor *in)
{
    return perf_rest_as_string(cursor_take(in, cursor_u32(in)));
}
