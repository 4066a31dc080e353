// Reads ccviz's own sections. Their events stay encoded until they are asked for, and are merged by time.
#include "base/time_heap.h"
#include "formats/dat/ids.h"
#include "formats/dat/own_format.h"
#include "formats/dat/own_sections.h"
#include "formats/protobuf.h"

#define LATEST_TIME_NS (INT64_MAX / 2)

typedef ARRAY(uint32_t) id_array; // the facts' ids, by the file's ids less 1

// The events of one section.
struct event_list {
    struct section_source source;
    size_t offset, size;   // in its section's content
    struct buffer storage; // from when its first event is due, or with no source all along
    bool is_open;
    struct cursor rest;
    struct event next;
};

struct own_reader {
    struct trace_facts *facts;
    id_array strings, modules, functions, frames, stacks, depths;
    ARRAY(struct event_list) lists;
    time_heap due; // the lists' next events
    bool damaged, has_started;
};

struct own_reader *own_reader_new(struct trace_facts *facts)
{
    struct own_reader *reader = allocate(1, sizeof *reader);
    reader->facts = facts;
    return reader;
}

void own_reader_free(struct own_reader *reader)
{
    if (!reader)
        return;
    array_free(&reader->strings);
    array_free(&reader->modules);
    array_free(&reader->functions);
    array_free(&reader->frames);
    array_free(&reader->stacks);
    array_free(&reader->depths);
    array_each (list, &reader->lists)
        buffer_free(&list->storage);
    array_free(&reader->lists);
    array_free(&reader->due);
    free(reader);
}

// Like the cursor's own calls, these give 0 and mark it where the number cannot be right.
static uint64_t at_most(struct cursor *in, uint64_t value, uint64_t most)
{
    in->overran |= value > most;
    return value > most ? 0 : value;
}

static uint32_t look_up(struct cursor *in, const id_array *ids, uint64_t id, uint32_t none)
{
    id = at_most(in, id, ids->count);
    return id ? ids->items[id - 1] : none;
}

static uint32_t take_required(struct cursor *in, const id_array *ids)
{
    uint64_t id = cursor_varint(in);
    in->overran |= !id;
    return look_up(in, ids, id, 0);
}

static string_id take_string(const struct own_reader *reader, struct cursor *in)
{
    return look_up(in, &reader->strings, cursor_varint(in), NO_STRING);
}

static int32_t take_signed(struct cursor *in)
{
    return unzigzag(at_most(in, cursor_varint(in), UINT32_MAX));
}

static int32_t tid_of(struct cursor *in, uint64_t stored)
{
    int32_t tid = unzigzag(at_most(in, stored, UINT32_MAX));
    in->overran |= tid < TID_RUNNING;
    return tid;
}

static void take_stack(struct own_reader *reader, struct cursor *in)
{
    uint32_t frame = take_required(in, &reader->frames);
    uint64_t caller_id = reader->stacks.count + 1 - cursor_varint(in);
    uint32_t caller = look_up(in, &reader->stacks, caller_id, NO_STACK);
    uint32_t depth = look_up(in, &reader->depths, caller_id, 0) + 1;
    in->overran |= depth > MAX_STACK_DEPTH + 1; // one more for the mark of a truncated stack
    if (in->overran)
        return;
    array_push(&reader->stacks, stacks_push(&reader->facts->stacks, caller, frame));
    array_push(&reader->depths, depth);
}

static void take_replaced_stack(struct own_reader *reader, struct cursor *in)
{
    uint64_t old = at_most(in, cursor_varint(in), reader->stacks.count);
    uint64_t better = at_most(in, cursor_varint(in), reader->stacks.count);
    in->overran |= !old || !better;
    if (in->overran)
        return;
    reader->stacks.items[old - 1] = reader->stacks.items[better - 1];
    reader->depths.items[old - 1] = reader->depths.items[better - 1];
}

static void take_definition(struct own_reader *reader, uint32_t field, struct cursor *in)
{
    struct stacks *stacks = &reader->facts->stacks;
    if (field == OWN_STRING) {
        size_t length = MIN(cursor_left(in), MAX_NAME_BYTES);
        array_push(&reader->strings,
                   strings_intern_part(&reader->facts->strings, (const char *)in->at, length));
    } else if (field == OWN_MODULE) {
        struct module module = {.name = take_string(reader, in)};
        module.path = take_string(reader, in);
        uint64_t kind = cursor_varint(in);
        module.kind = kind <= MODULE_JIT ? kind : MODULE_USER;
        module.build_id = cursor_left(in) ? take_string(reader, in) : NO_STRING;
        module.debug_source = cursor_left(in) ? take_string(reader, in) : NO_STRING;
        array_push(&reader->modules, stacks_module(stacks, module));
    } else if (field == OWN_FUNCTION) {
        struct function function = {.name = take_string(reader, in)};
        function.module = take_required(in, &reader->modules);
        function.file = take_string(reader, in);
        function.line = cursor_varint(in);
        function.address = cursor_varint(in);
        if (!in->overran)
            array_push(&reader->functions, stacks_function(stacks, function));
    } else if (field == OWN_FRAME) {
        struct frame frame = {.function = take_required(in, &reader->functions)};
        frame.address = cursor_varint(in);
        frame.file = take_string(reader, in);
        frame.line = cursor_varint(in);
        frame.inlined = cursor_varint(in) != 0;
        if (!in->overran)
            array_push(&reader->frames, stacks_frame(stacks, frame));
    } else if (field == OWN_STACK) {
        take_stack(reader, in);
    } else if (field == OWN_REPLACED_STACK) {
        take_replaced_stack(reader, in);
    }
}

static void take_scalar(struct own_reader *reader, struct protobuf_field *field)
{
    for (size_t i = 0; i < own_scalar_count; i++) {
        if (own_scalars[i].field != field->number)
            continue;
        void *at = (char *)reader->facts + own_scalars[i].offset;
        switch (own_scalars[i].type) {
        case OWN_FLAG:
            *(bool *)at = field->value;
            break;
        case OWN_TEXT:
            *(string_id *)at = look_up(&field->bytes, &reader->strings, field->value, NO_STRING);
            break;
        case OWN_U32:
            *(uint32_t *)at = field->value;
            break;
        case OWN_U64:
            *(uint64_t *)at = field->value;
            break;
        case OWN_COUNTER:
            *(struct counter *)at = (struct counter){true, at_most(&field->bytes, field->value, INT64_MAX)};
            break;
        }
    }
}

static void take_core_place(struct own_reader *reader, struct cursor *in)
{
    unsigned core = at_most(in, cursor_varint(in), MAX_CORES - 1);
    struct core_place place = {.known = true, .physical_core = take_signed(in)};
    place.cache = take_signed(in);
    place.socket = take_signed(in);
    place.node = take_signed(in);
    place.capacity = take_signed(in);
    place.type = take_string(reader, in);
    if (!in->overran)
        *topology_add(&reader->facts->topology, core) = place;
}

static void take_fact(struct own_reader *reader, struct protobuf_field *field)
{
    struct trace_facts *facts = reader->facts;
    struct cursor *in = &field->bytes;
    if (field->number == OWN_CORE_PLACE) {
        take_core_place(reader, in);
    } else if (field->number == OWN_ONLINE && cursor_left(in)) {
        AUTO_FREE char *list = string_copy_part((const char *)in->at, MIN(cursor_left(in), MAX_NAME_BYTES));
        AUTO_ERROR struct ccviz_error *error = core_set_parse(&facts->online, list);
        in->overran |= error != NULL;
    } else if (field->number == OWN_DETAIL) {
        string_id label = take_string(reader, in);
        array_push(&facts->details, {label, take_string(reader, in)});
    } else if (field->number == OWN_WARNING && cursor_left(in)) {
        facts_warn(facts, "%.*s", (int)MIN(cursor_left(in), MAX_NAME_BYTES), in->at);
    } else if (field->number == OWN_CALL_COUNT) {
        string_id function = take_string(reader, in), module = take_string(reader, in);
        array_push(&facts->call_counts, {function, module, cursor_varint(in)});
    } else if (field->number == OWN_SOURCE) {
        string_id file = take_string(reader, in);
        array_push(&facts->stacks.sources, {file, cursor_varint(in)});
    } else if (field->number == OWN_SPAN || field->number == OWN_CORE_SPAN) {
        int64_t first_ns = at_most(in, cursor_varint(in), LATEST_TIME_NS);
        int64_t last_ns = at_most(in, cursor_varint(in), LATEST_TIME_NS);
        unsigned core = field->number == OWN_SPAN ? NO_CORE : at_most(in, cursor_varint(in), MAX_CORES - 1);
        if (in->overran)
            return;
        facts_note_time(facts, core, first_ns);
        facts_note_time(facts, core, last_ns);
    } else {
        take_scalar(reader, field);
    }
}

static void fill_event(const struct own_reader *reader, struct cursor *in, const uint64_t *parts,
                       struct event *event)
{
    const struct own_kind *kind = &own_kinds[event->kind];
    event->core = parts[PART_CORE] ? at_most(in, parts[PART_CORE] - 1, MAX_CORES - 1) : NO_CORE;
    in->overran |= kind->needs_core && event->core == NO_CORE;
    event->tid = tid_of(in, parts[PART_TID]);
    event->name = look_up(in, &reader->strings, parts[PART_NAME], NO_STRING);
    event->detail = at_most(in, parts[PART_DETAIL], kind->largest_detail);
    if (kind->parts & 1 << PART_STACK)
        event->stack = look_up(in, &reader->stacks, parts[PART_STACK], NO_STACK);
    if (kind->parts & 1 << PART_AMOUNT)
        event->amount = parts[PART_AMOUNT];
    if (kind->parts & 1 << PART_OTHER_TID)
        event->other_tid = tid_of(in, parts[PART_OTHER_TID]);
    if (kind->parts & 1 << PART_OTHER_NAME)
        event->other_name = look_up(in, &reader->strings, parts[PART_OTHER_NAME], NO_STRING);
    if (kind->parts & 1 << PART_FROM_CORE) {
        event->from_core = at_most(in, parts[PART_FROM_CORE], MAX_CORES - 1);
        event->to_core = at_most(in, parts[PART_TO_CORE], MAX_CORES - 1);
    }
    if (event->kind == EVENT_SWITCH)
        in->overran |= event->tid == TID_RUNNING || event->other_tid == TID_RUNNING;
}

// Moves to the next event of a kind that this build knows. False at the end, and at damage.
static bool list_advance(const struct own_reader *reader, struct event_list *list)
{
    struct cursor *in = &list->rest;
    while (cursor_left(in) && !in->overran) {
        int64_t before_ns = list->next.time_ns;
        list->next = (struct event){before_ns + at_most(in, cursor_varint(in), LATEST_TIME_NS - before_ns)};
        uint64_t code = cursor_varint(in), parts[PART_COUNT] = {0};
        for (uint64_t mask = cursor_varint(in); mask; mask &= mask - 1) {
            uint64_t value = cursor_varint(in);
            if (__builtin_ctzll(mask) < PART_COUNT)
                parts[__builtin_ctzll(mask)] = value;
        }
        while (list->next.kind < COUNT_OF(own_kinds) && own_kinds[list->next.kind].code != code)
            list->next.kind++;
        if (list->next.kind < COUNT_OF(own_kinds)) {
            fill_event(reader, in, parts, &list->next);
            return !in->overran;
        }
    }
    return false;
}

// Checks the events once, and tells the facts of them.
static void check_events(struct own_reader *reader, struct cursor *in)
{
    uint64_t counts[COUNT_OF(own_kinds)] = {0};
    struct event_list list = {.rest = *in};
    while (list_advance(reader, &list)) {
        const struct event *event = &list.next;
        bool is_hotplug = event_traits[event->kind].sets_paused && event->core != NO_CORE;
        counts[event->kind]++;
        if (!own_kinds[event->kind].is_state && !is_hotplug)
            facts_note_time(reader->facts, event->kind == EVENT_SWITCH ? event->core : NO_CORE,
                            event->time_ns);
    }
    for (size_t kind = 0; kind < COUNT_OF(own_kinds); kind++)
        if (counts[kind] && own_kinds[kind].name)
            facts_count_events(reader->facts, own_kinds[kind].name, counts[kind]);
    in->overran |= list.rest.overran;
}

static void take_events(struct own_reader *reader, struct cursor *in, struct section_source source,
                        size_t offset)
{
    check_events(reader, in);
    struct event_list first = {.rest = cursor_over(in->at, cursor_left(in), false)};
    if (!list_advance(reader, &first))
        return;
    array_push(&reader->due, {first.next.time_ns, reader->lists.count});
    array_push(&reader->lists, {source, offset, cursor_left(in)});
    if (!source.content_at)
        buffer_add(&array_last(&reader->lists)->storage, in->at, cursor_left(in));
}

static void take_facts(struct own_reader *reader, struct cursor *in)
{
    for (struct protobuf_field field; !in->overran && protobuf_next(in, &field);) {
        take_fact(reader, &field);
        in->overran |= field.bytes.overran;
    }
}

struct ccviz_error *own_reader_take_section_from(struct own_reader *reader, unsigned id,
                                                 struct cursor content, struct section_source source)
{
    const uint8_t *start = content.at;
    // Ids count definitions, so after one is missed the later ones would name the wrong things.
    if (id != DAT_OWN || reader->damaged)
        return NULL;
    content.overran |= !cursor_match(&content, OWN_MAGIC, strlen(OWN_MAGIC));
    uint64_t version = cursor_varint(&content);
    if (version > OWN_VERSION && !content.overran) {
        reader->damaged = true;
        return error_new("its samples and its target were written by a newer ccviz, in format %llu where "
                         "this one reads %d; upgrade ccviz to see them",
                         (unsigned long long)version, OWN_VERSION);
    }
    for (struct protobuf_field field; !content.overran && protobuf_next(&content, &field);) {
        if (field.type != WIRE_BYTES)
            continue;
        if (field.number == OWN_EVENTS)
            take_events(reader, &field.bytes, source, field.bytes.at - start);
        else if (field.number == OWN_FACTS)
            take_facts(reader, &field.bytes);
        else
            take_definition(reader, field.number, &field.bytes);
        content.overran |= field.bytes.overran;
    }
    reader->damaged = content.overran;
    return reader->damaged ? error_new("the section with its samples and its target is damaged") : NULL;
}

struct ccviz_error *own_reader_take_section(struct own_reader *reader, unsigned id, struct cursor content)
{
    return own_reader_take_section_from(reader, id, content, (struct section_source){0});
}

struct own_definitions own_reader_definitions(const struct own_reader *reader)
{
    return (struct own_definitions){reader->strings.count, reader->modules.count, reader->functions.count,
                                    reader->frames.count,  reader->stacks.count,  reader->stacks.items};
}

// Its events are decoded only now, since a later section may have replaced their stacks.
static bool list_open(struct own_reader *reader, struct event_list *list)
{
    list->is_open = true;
    list->rest = cursor_over(list->storage.bytes, list->storage.size, false);
    if (list->source.content_at) {
        struct cursor content =
            list->source.content_at(list->source.context, list->source.place, &list->storage);
        cursor_skip(&content, list->offset);
        list->rest = cursor_take(&content, list->size);
    }
    if (list_advance(reader, list))
        return true;
    facts_damage(reader->facts,
                 "it changed while it was being read, so some samples and marks are missing; read a copy");
    return false;
}

size_t own_reader_next(struct own_reader *reader, struct event *out, size_t capacity)
{
    if (!reader->has_started)
        time_heap_order(&reader->due);
    reader->has_started = true;
    size_t count = 0;
    while (count < capacity && reader->due.count) {
        struct event_list *list = &reader->lists.items[reader->due.items->source];
        bool has_event = list->is_open || list_open(reader, list);
        if (has_event)
            out[count++] = list->next;
        if (has_event && list_advance(reader, list)) {
            time_heap_move_first(&reader->due, list->next.time_ns);
        } else {
            buffer_free(&list->storage);
            time_heap_drop_first(&reader->due);
        }
    }
    return count;
}
