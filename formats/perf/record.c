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

// A big-endian compiler fills a bit field from its top.
static bool has_flag(uint64_t flags, unsigned bit, bool swapped)
{
    return flags >> (swapped != HOST_IS_BIG_ENDIAN ? 63 - bit : bit) & 1;
}

static uint8_t place_field(struct fixed_fields *fields, bool is_present)
{
    return is_present ? fields->size += WORD : 0;
}

// From the pid to the core, which both kinds of record have in the same order.
static void place_origin(struct fixed_fields *fields, uint64_t type)
{
    fields->thread = place_field(fields, type & PERF_SAMPLE_TID);
    fields->time = place_field(fields, type & PERF_SAMPLE_TIME);
    place_field(fields, type & PERF_SAMPLE_ADDR);
    uint8_t id = place_field(fields, type & PERF_SAMPLE_ID);
    fields->id = fields->id ?: id;
    place_field(fields, type & PERF_SAMPLE_STREAM_ID);
    fields->core = place_field(fields, type & PERF_SAMPLE_CPU);
}

static void place_fields(struct perf_attr *attr)
{
    uint64_t type = attr->sample_type;
    attr->opening.id = place_field(&attr->opening, type & PERF_SAMPLE_IDENTIFIER);
    attr->opening.ip = place_field(&attr->opening, type & PERF_SAMPLE_IP);
    place_origin(&attr->opening, type);
    attr->opening.period = place_field(&attr->opening, type & PERF_SAMPLE_PERIOD);
    if (!attr->sample_id_all)
        return;
    place_origin(&attr->closing, type & ~PERF_SAMPLE_ADDR);
    attr->closing.id = place_field(&attr->closing, type & PERF_SAMPLE_IDENTIFIER) ?: attr->closing.id;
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
    place_fields(&attr);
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
