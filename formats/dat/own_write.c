// Writes ccviz's own sections. Each string, function and stack is defined just before its first use.
#include "formats/dat/own_format.h"
#include "formats/dat/own_sections.h"
#include "formats/protobuf.h"

// The file's ids for one kind of thing, by the facts' ids. 0 is not yet defined.
struct file_ids {
    ARRAY(uint32_t) of;
    uint32_t count;
};

struct pending_event {
    struct event event;
    size_t order;
};

struct own_writer {
    const struct trace_facts *facts;
    struct file_ids strings, modules, functions, frames, stacks;
    ARRAY(uint32_t) undefined_stacks;
    ARRAY(struct pending_event) events;
    bool is_out_of_order;
    struct buffer definitions, stated_facts;
};

struct own_writer *own_writer_new(const struct trace_facts *facts)
{
    struct own_writer *writer = allocate(1, sizeof *writer);
    writer->facts = facts;
    return writer;
}

struct own_writer *own_writer_after(const struct trace_facts *facts, const struct own_definitions *earlier)
{
    struct own_writer *writer = own_writer_new(facts);
    writer->strings.count = earlier->string_count;
    writer->modules.count = earlier->module_count;
    writer->functions.count = earlier->function_count;
    writer->frames.count = earlier->frame_count;
    writer->stacks.count = earlier->stack_count;
    return writer;
}

void own_writer_free(struct own_writer *writer)
{
    if (!writer)
        return;
    array_free(&writer->strings.of);
    array_free(&writer->modules.of);
    array_free(&writer->functions.of);
    array_free(&writer->frames.of);
    array_free(&writer->stacks.of);
    array_free(&writer->undefined_stacks);
    array_free(&writer->events);
    buffer_free(&writer->definitions);
    buffer_free(&writer->stated_facts);
    free(writer);
}

static uint32_t *file_id(struct file_ids *ids, uint32_t id)
{
    if (id >= ids->of.count)
        array_extend(&ids->of, id + 1 - ids->of.count);
    return &ids->of.items[id];
}

static void add_numbers(struct buffer *out, uint32_t field, const uint64_t *numbers, size_t count)
{
    size_t opened = protobuf_open(out, field);
    for (size_t i = 0; i < count; i++)
        buffer_varint(out, numbers[i]);
    protobuf_close(out, opened);
}

#define NUMBERS(out, field, ...)                               \
    do {                                                       \
        const uint64_t numbers_[] = {__VA_ARGS__};             \
        add_numbers(out, field, numbers_, COUNT_OF(numbers_)); \
    } while (0)

static uint32_t define_string(struct own_writer *writer, string_id id)
{
    uint32_t *known = file_id(&writer->strings, id);
    if (!*known && id != NO_STRING) {
        protobuf_text(&writer->definitions, OWN_STRING, strings_text(&writer->facts->strings, id));
        *known = ++writer->strings.count;
    }
    return *known;
}

static uint32_t define_module(struct own_writer *writer, uint32_t id)
{
    uint32_t *known = file_id(&writer->modules, id);
    if (!*known) {
        const struct module *module = &writer->facts->stacks.modules.items[id];
        NUMBERS(&writer->definitions, OWN_MODULE, define_string(writer, module->name),
                define_string(writer, module->path), module->kind, define_string(writer, module->build_id),
                define_string(writer, module->debug_source));
        *known = ++writer->modules.count;
    }
    return *known;
}

static uint32_t define_function(struct own_writer *writer, uint32_t id)
{
    uint32_t *known = file_id(&writer->functions, id);
    if (!*known) {
        const struct function *function = &writer->facts->stacks.functions.items[id];
        NUMBERS(&writer->definitions, OWN_FUNCTION, define_string(writer, function->name),
                define_module(writer, function->module), define_string(writer, function->file),
                function->line, function->address);
        *known = ++writer->functions.count;
    }
    return *known;
}

static uint32_t define_frame(struct own_writer *writer, uint32_t id)
{
    uint32_t *known = file_id(&writer->frames, id);
    if (!*known) {
        const struct frame *frame = &writer->facts->stacks.frames.items[id];
        NUMBERS(&writer->definitions, OWN_FRAME, define_function(writer, frame->function), frame->address,
                define_string(writer, frame->file), frame->line, frame->inlined);
        *known = ++writer->frames.count;
    }
    return *known;
}

static uint32_t define_stack(struct own_writer *writer, uint32_t id)
{
    const struct stack *stacks = writer->facts->stacks.stacks.items;
    for (; id != NO_STACK && !*file_id(&writer->stacks, id); id = stacks[id].caller)
        array_push(&writer->undefined_stacks, id);
    uint32_t defined = id == NO_STACK ? 0 : *file_id(&writer->stacks, id);
    while (writer->undefined_stacks.count) {
        uint32_t callee = writer->undefined_stacks.items[--writer->undefined_stacks.count], caller = defined;
        defined = *file_id(&writer->stacks, callee) = ++writer->stacks.count;
        NUMBERS(&writer->definitions, OWN_STACK, define_frame(writer, stacks[callee].frame),
                defined - caller);
    }
    return defined;
}

void own_writer_replace_stack(struct own_writer *writer, uint32_t file_stack, uint32_t stack)
{
    NUMBERS(&writer->definitions, OWN_REPLACED_STACK, file_stack, define_stack(writer, stack));
}

static void add_scalar(struct own_writer *writer, const struct own_scalar *scalar)
{
    const void *at = (const char *)writer->facts + scalar->offset;
    uint64_t value = 0;
    bool known = false;
    switch (scalar->type) {
    case OWN_FLAG:
        value = *(const bool *)at;
        break;
    case OWN_TEXT:
        value = define_string(writer, *(const string_id *)at);
        break;
    case OWN_U32:
        value = *(const uint32_t *)at;
        break;
    case OWN_U64:
        value = *(const uint64_t *)at;
        break;
    case OWN_COUNTER:
        known = ((const struct counter *)at)->known;
        value = known ? ((const struct counter *)at)->value : 0;
        break;
    }
    if (value || known)
        protobuf_number(&writer->stated_facts, scalar->field, value);
}

void own_writer_add_facts(struct own_writer *writer)
{
    const struct trace_facts *facts = writer->facts;
    struct buffer *out = &writer->stated_facts;
    buffer_clear(out);
    array_each (place, &facts->topology.cores)
        if (place->known)
            NUMBERS(out, OWN_CORE_PLACE, place - facts->topology.cores.items, zigzag(place->physical_core),
                    zigzag(place->cache), zigzag(place->socket), zigzag(place->node), zigzag(place->capacity),
                    define_string(writer, place->type));
    AUTO_FREE char *online = core_set_format(&facts->online);
    protobuf_text(out, OWN_ONLINE, online);
    array_each (detail, &facts->details)
        NUMBERS(out, OWN_DETAIL, define_string(writer, detail->label), define_string(writer, detail->value));
    array_each (warning, &facts->warnings)
        protobuf_text(out, OWN_WARNING, *warning);
    array_each (count, &facts->call_counts)
        NUMBERS(out, OWN_CALL_COUNT, define_string(writer, count->function),
                define_string(writer, count->module), count->calls);
    array_each (source, &facts->stacks.sources)
        NUMBERS(out, OWN_SOURCE, define_string(writer, source->file), source->hash);
    if (facts->span.known)
        NUMBERS(out, OWN_SPAN, facts->span.first_ns, facts->span.last_ns);
    array_each (span, &facts->core_spans)
        if (span->known)
            NUMBERS(out, OWN_CORE_SPAN, span->first_ns, span->last_ns, span - facts->core_spans.items);
    for (size_t i = 0; i < own_scalar_count; i++)
        add_scalar(writer, &own_scalars[i]);
}

void own_writer_add(struct own_writer *writer, const struct event *event)
{
    writer->is_out_of_order |=
        writer->events.count && event->time_ns < array_last(&writer->events)->event.time_ns;
    array_push(&writer->events, {*event, writer->events.count});
}

size_t own_writer_pending_events(const struct own_writer *writer)
{
    return writer->events.count;
}

static uint64_t part_of(struct own_writer *writer, const struct event *event, enum own_part part)
{
    bool has = own_kinds[event->kind].parts >> part & 1;
    switch (part) {
    case PART_CORE:
        return event->core == NO_CORE ? 0 : event->core + 1;
    case PART_TID:
        return zigzag(event->tid);
    case PART_NAME:
        return define_string(writer, event->name);
    case PART_DETAIL:
        return event->detail;
    case PART_STACK:
        return has ? define_stack(writer, event->stack) : 0;
    case PART_AMOUNT:
        return has ? event->amount : 0;
    case PART_OTHER_TID:
        return has ? zigzag(event->other_tid) : 0;
    case PART_OTHER_NAME:
        return has ? define_string(writer, event->other_name) : 0;
    case PART_FROM_CORE:
        return has ? event->from_core : 0;
    default:
        return has ? event->to_core : 0;
    }
}

static void encode_event(struct own_writer *writer, const struct event *event, int64_t before_ns,
                         struct buffer *out)
{
    uint64_t parts[PART_COUNT], mask = 0;
    for (int part = 0; part < PART_COUNT; part++) {
        parts[part] = part_of(writer, event, part);
        mask |= (uint64_t)(parts[part] != 0) << part;
    }
    buffer_varint(out, (uint64_t)event->time_ns - (uint64_t)before_ns);
    buffer_varint(out, own_kinds[event->kind].code);
    buffer_varint(out, mask);
    for (int part = 0; part < PART_COUNT; part++)
        if (parts[part])
            buffer_varint(out, parts[part]);
}

static int by_time(const void *left, const void *right)
{
    const struct pending_event *a = left, *b = right;
    return COMPARE(a->event.time_ns, b->event.time_ns) ?: COMPARE(a->order, b->order);
}

void own_writer_take_section(struct own_writer *writer, struct buffer *section)
{
    AUTO_BUFFER struct buffer events = {0};
    int64_t before_ns = 0;
    if (writer->is_out_of_order)
        array_sort(&writer->events, by_time);
    writer->is_out_of_order = false;
    array_each (pending, &writer->events) {
        encode_event(writer, &pending->event, before_ns, &events);
        before_ns = pending->event.time_ns;
    }
    buffer_text(section, OWN_MAGIC);
    buffer_varint(section, OWN_VERSION);
    buffer_add(section, buffer_string(&writer->definitions), writer->definitions.size);
    if (writer->stated_facts.size)
        protobuf_bytes(section, OWN_FACTS, writer->stated_facts.bytes, writer->stated_facts.size);
    if (events.size)
        protobuf_bytes(section, OWN_EVENTS, events.bytes, events.size);
    buffer_clear(&writer->definitions);
    buffer_clear(&writer->stated_facts);
    writer->events.count = 0;
}
