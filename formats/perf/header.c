// A perf.data's header, attributes and features.
#include "formats/perf/header.h"

#include "formats/perf/machine.h"

#include <inttypes.h>

enum {
    PIPE_HEADER_BYTES = 16,
    SECTION_BYTES = 16,
    FEATURE_WORDS = 4,
    BUILD_ID_FIELD_BYTES = 24,
    MISC_BUILD_ID_SIZE = 1 << 15,
    UPDATE_NAME = 2,
};

enum feature {
    FEATURE_TRACING_DATA = 1,
    FEATURE_BUILD_ID = 2,
    FEATURE_HOSTNAME = 3,
    FEATURE_OSRELEASE = 4,
    FEATURE_VERSION = 5,
    FEATURE_ARCH = 6,
    FEATURE_NRCPUS = 7,
    FEATURE_CPUDESC = 8,
    FEATURE_CMDLINE = 11,
    FEATURE_EVENT_DESC = 12,
    FEATURE_CPU_TOPOLOGY = 13,
    FEATURE_NUMA_TOPOLOGY = 14,
    FEATURE_CACHE = 20,
    FEATURE_DIR_FORMAT = 24,
    FEATURE_HYBRID_TOPOLOGY = 30,
};

static struct ccviz_error *add_event(struct perf_header *header, struct perf_attr attr, struct cursor ids)
{
    TRY(recorded_events_add(&header->events, attr.type == PERF_TYPE_TRACEPOINT));
    while (cursor_left(&ids) >= sizeof(uint64_t))
        map_put(&header->attrs.by_id, cursor_u64(&ids), header->attrs.list.count);
    array_push(&header->attrs.list, attr);
    header->per_task |= attr.starts_on_exec;
    return NULL;
}

static void name_event(struct perf_header *header, size_t index, char *name)
{
    if (index < header->events.count && !header->events.items[index].name && *name &&
        strcmp(name, "unknown tracepoint") != 0)
        header->events.items[index].name = name;
    else
        free(name);
}

static void read_event_names(struct perf_header *header, struct cursor in)
{
    uint32_t count = cursor_u32(&in), attr_size = cursor_u32(&in);
    for (uint32_t i = 0; i < count && !in.overran; i++) {
        cursor_skip(&in, attr_size);
        uint64_t ids = cursor_u32(&in);
        name_event(header, i, perf_string(&in));
        cursor_skip(&in, ids * sizeof(uint64_t));
    }
}

static struct ccviz_error *read_tracing_data(struct perf_header *header, struct cursor in)
{
    tracing_data_free(&header->tracing);
    header->tracing = (struct tracing_data){0};
    TRY(tracing_data_read_start(&header->tracing, &in));
    TRY(tracing_data_read_headers(&header->tracing, &in));
    TRY(tracing_data_read_ftrace_formats(&header->tracing, &in));
    return tracing_data_read_event_formats(&header->tracing, &in);
}

static void read_build_id(struct perf_header *header, const struct perf_record *record)
{
    struct cursor in = record->body;
    cursor_skip(&in, sizeof(int32_t)); // the machine's pid
    const uint8_t *id = cursor_bytes(&in, BUILD_ID_FIELD_BYTES);
    if (!id)
        return;
    size_t size =
        record->misc & MISC_BUILD_ID_SIZE ? MIN(id[BUILD_ID_BYTES], BUILD_ID_BYTES) : BUILD_ID_BYTES;
    array_push(&header->binaries, {perf_rest_as_string(in), build_id_from(id, size)});
}

static void read_command_line(struct trace_facts *facts, struct cursor in)
{
    AUTO_BUFFER struct buffer line = {0};
    for (uint32_t words = cursor_u32(&in); words && !in.overran && line.size < MAX_NAME_BYTES; words--) {
        AUTO_FREE char *word = perf_string(&in);
        buffer_printf(&line, "%s%s", line.size ? " " : "", word);
    }
    facts_detail(facts, "Recorded with", "%s", buffer_string(&line));
}

static void read_text_feature(struct perf_header *header, uint64_t feature, struct cursor in)
{
    static const char *const labels[] = {
        [FEATURE_HOSTNAME] = "Host", [FEATURE_VERSION] = "perf", [FEATURE_CPUDESC] = "Processor"};
    struct trace_facts *facts = header->facts;
    AUTO_FREE char *text = perf_string(&in);
    if (feature == FEATURE_OSRELEASE)
        facts->kernel = strings_intern(&facts->strings, text);
    else if (feature == FEATURE_ARCH)
        header->machine = strings_intern(&facts->strings, text);
    else if (*text)
        facts_detail(facts, labels[feature], "%s", text);
}

static struct ccviz_error *read_feature(struct perf_header *header, uint64_t feature, struct cursor in)
{
    struct trace_facts *facts = header->facts;
    struct perf_record record;
    switch (feature) {
    case FEATURE_TRACING_DATA:
        return read_tracing_data(header, in);
    case FEATURE_BUILD_ID:
        while (perf_record_next(&in, &record))
            read_build_id(header, &record);
        break;
    case FEATURE_HOSTNAME:
    case FEATURE_OSRELEASE:
    case FEATURE_VERSION:
    case FEATURE_ARCH:
    case FEATURE_CPUDESC:
        read_text_feature(header, feature, in);
        break;
    case FEATURE_NRCPUS:
        perf_read_core_count(facts, in);
        break;
    case FEATURE_CMDLINE:
        read_command_line(facts, in);
        break;
    case FEATURE_EVENT_DESC:
        read_event_names(header, in);
        break;
    case FEATURE_CPU_TOPOLOGY:
        perf_read_cores(facts, in);
        break;
    case FEATURE_NUMA_TOPOLOGY:
        perf_read_nodes(facts, in);
        break;
    case FEATURE_CACHE:
        perf_read_caches(facts, in);
        break;
    case FEATURE_HYBRID_TOPOLOGY:
        perf_read_core_types(facts, in);
        break;
    case FEATURE_DIR_FORMAT:
        return error_new("it is one part of a `perf record --threads` directory; convert the whole with "
                         "`perf script --ns -i DIRECTORY`");
    default:
        break;
    }
    return NULL;
}

// An offset and a size, read from a cursor that reaches the file's end. The section is marked where it is
// cut.
static struct cursor take_section(struct cursor *in)
{
    struct cursor rest = cursor_at(in, cursor_u64(in)), section = cursor_take(&rest, cursor_u64(in));
    section.overran = rest.overran || in->overran;
    return section;
}

static struct ccviz_error *read_attrs(struct perf_header *header, const struct cursor *file,
                                      struct cursor table, uint64_t entry_size)
{
    TRY(cursor_check(&table, "the list of events"));
    if (entry_size < PERF_ATTR_SIZE_VER0 + SECTION_BYTES)
        return error_new("its list of events is damaged; copy or record it again");
    for (size_t id_bytes = 0; cursor_left(&table) >= entry_size; cursor_skip(&table, SECTION_BYTES)) {
        struct cursor entry = cursor_take(&table, entry_size - SECTION_BYTES);
        struct cursor place = cursor_at(file, cursor_position(&table)), ids = take_section(&place);
        id_bytes += cursor_left(&ids);
        ids.overran |= id_bytes > (size_t)(file->end - file->origin);
        TRY(cursor_check(&ids, "an event's ids"));
        TRY(add_event(header, perf_attr_read(&entry), ids));
    }
    return NULL;
}

static struct ccviz_error *read_features(struct perf_header *header, struct cursor bits, struct cursor table)
{
    for (unsigned word = 0; word < FEATURE_WORDS; word++) {
        for (uint64_t set = cursor_u64(&bits); set; set &= set - 1) {
            struct cursor section = take_section(&table);
            if (section.overran) {
                facts_damage(header->facts,
                             "the file was cut short, and has lost some of what perf writes last: "
                             "event formats, build ids and the topology");
                return NULL;
            }
            TRY(read_feature(header, word * 64 + __builtin_ctzll(set), section));
        }
    }
    return NULL;
}

struct ccviz_error *perf_header_read(struct perf_header *header, const struct input *input,
                                     struct cursor *records)
{
    header->swapped = (input->bytes[0] != 'P') != HOST_IS_BIG_ENDIAN;
    struct cursor in = cursor_over(input->bytes, input->size, header->swapped);
    cursor_skip(&in, sizeof(uint64_t));
    header->is_pipe = cursor_u64(&in) == PIPE_HEADER_BYTES;
    *records = in;
    if (header->is_pipe)
        return NULL;
    uint64_t entry_size = cursor_u64(&in);
    struct cursor attrs = take_section(&in), data = take_section(&in);
    cursor_skip(&in, SECTION_BYTES); // event types, long unused
    struct cursor feature_bits = cursor_take(&in, FEATURE_WORDS * sizeof(uint64_t));
    TRY(cursor_check(&in, "its header"));
    TRY(read_attrs(header, &in, attrs, entry_size));
    if (!cursor_left(&data)) { // perf writes the size when it finishes
        *records = cursor_at(&in, cursor_position(&data));
        facts_damage(header->facts, "perf did not finish this file, so its end may be missing");
        return NULL;
    }
    *records = data;
    return read_features(header, feature_bits, cursor_at(&in, data.end - data.origin));
}

struct ccviz_error *perf_header_take(struct perf_header *header, const struct perf_record *record,
                                     struct cursor payload)
{
    struct cursor in = record->body;
    if (record->type == TOOL_RECORD_ATTR) {
        struct perf_attr attr = perf_attr_read(&in);
        return add_event(header, attr, in);
    }
    if (record->type == TOOL_RECORD_TRACING_DATA)
        return read_tracing_data(header, payload);
    if (record->type == TOOL_RECORD_FEATURE) {
        uint64_t feature = cursor_u64(&in);
        return read_feature(header, feature, in);
    }
    if (record->type == TOOL_RECORD_BUILD_ID)
        read_build_id(header, record);
    if (record->type == TOOL_RECORD_THREAD_MAP && cursor_u64(&in))
        header->per_task |= (int32_t)cursor_u64(&in) != -1;
    if (record->type == TOOL_RECORD_EVENT_UPDATE && cursor_u64(&in) == UPDATE_NAME) {
        uint32_t index = map_get(&header->attrs.by_id, cursor_u64(&in));
        name_event(header, index, perf_rest_as_string(in));
    }
    return NULL;
}

static char *usual_name(const struct perf_header *header, const struct perf_attr *attr)
{
    static const char *const hardware[] = {"cycles",       "instructions", "cache-references",
                                           "cache-misses", "branches",     "branch-misses"};
    static const char *const software[] = {"cpu-clock", "task-clock", "page-faults", "context-switches",
                                           "cpu-migrations"};
    const char *name = NULL;
    if (attr->type == PERF_TYPE_HARDWARE && (uint32_t)attr->config < COUNT_OF(hardware))
        name = hardware[(uint32_t)attr->config];
    else if (attr->type == PERF_TYPE_SOFTWARE && attr->config < COUNT_OF(software))
        name = software[attr->config];
    else if (attr->type == PERF_TYPE_TRACEPOINT && header->tracing.tracepoints)
        name = tracepoints_name(header->tracing.tracepoints, attr->config);
    if (name && attr->type == PERF_TYPE_HARDWARE &&
        attr->config > UINT32_MAX) // the top half is a kind of core
        return string_format("cpu_%" PRIu64 "/%s/", attr->config >> 32, name);
    return name && *name ? string_copy(name)
                         : string_format("event-%" PRIu32 "-%#" PRIx64, attr->type, attr->config);
}

void perf_header_name_events(struct perf_header *header)
{
    for (size_t i = 0; i < header->events.count; i++)
        if (!header->events.items[i].name)
            header->events.items[i].name = usual_name(header, &header->attrs.list.items[i]);
}

void perf_header_free(struct perf_header *header)
{
    array_free(&header->attrs.list);
    map_free(&header->attrs.by_id);
    recorded_events_free(&header->events);
    tracing_data_free(&header->tracing);
    array_each (binary, &header->binaries)
        free(binary->path);
    array_free(&header->binaries);
}
