// A Perfetto trace's log: its ftrace events, plain and compact.
#include "base/bounds.h"
#include "events/event.h"
#include "events/log/field_text.h"
#include "formats/compression.h"
#include "formats/log/maker.h"
#include "formats/log/open.h"
#include "formats/perfetto/fields.h"
#include "formats/perfetto/schema.h"
#include "formats/protobuf.h"
#include "formats/reader.h"

#include <inttypes.h>
#include <stdio.h>

// Who a core last switched to, which a compact event leaves out.
struct running {
    bool known;
    int32_t tid, priority;
    char comm[16];
};

struct reading {
    struct record_maker maker;
    ARRAY(struct running) cores;
    ARRAY(struct span) names; // of the compact bundle at hand
    struct unpacker zlib, zstd;
    struct buffer unpacked;
};

static void reading_free(struct reading *reading)
{
    record_maker_free(&reading->maker);
    array_free(&reading->cores);
    array_free(&reading->names);
    unpacker_free(&reading->zlib);
    unpacker_free(&reading->zstd);
    buffer_free(&reading->unpacked);
}

static struct span text_in(struct cursor bytes)
{
    return bytes.at ? (struct span){(const char *)bytes.at, (const char *)bytes.end} : SPAN("");
}

static void add_number(struct record_maker *maker, struct span name, uint64_t number, char letter)
{
    char digits[LONGEST_INTEGER];
    struct span text = {digits, letter == 'i' ? put_signed(digits, number) : put_decimal(digits, number)};
    record_number(maker, name, text, number, letter == 'x' ? FIELD_ADDRESS : FIELD_INTEGER, letter == 'i');
}

static void read_generic(struct record_maker *maker, struct cursor in)
{
    struct protobuf_field field, parts[GENERIC_UNSIGNED + 1];
    protobuf_gather(in, parts, GENERIC_NAME + 1);
    record_begin(maker, SPAN(""), text_in(parts[GENERIC_NAME].bytes));
    while (protobuf_next(&in, &field)) {
        if (field.number != GENERIC_FIELD || !protobuf_gather(field.bytes, parts, COUNT_OF(parts)))
            continue;
        struct span name = text_in(parts[GENERIC_FIELD_NAME].bytes);
        if (parts[GENERIC_TEXT].number)
            record_text(maker, name, text_in(parts[GENERIC_TEXT].bytes));
        else if (parts[GENERIC_SIGNED].number)
            add_number(maker, name, parts[GENERIC_SIGNED].value, 'i');
        else if (parts[GENERIC_UNSIGNED].number)
            add_number(maker, name, parts[GENERIC_UNSIGNED].value, 'u');
    }
}

// What the table lacks goes by its numbers, as "perfetto_50" with "field_1".
static void read_message(struct record_maker *maker, const struct protobuf_field *payload)
{
    const struct schema_event *schema = schema_event_numbered(payload->number);
    AUTO_FREE char *name = schema ? NULL : string_format("perfetto_%u", payload->number);
    record_begin(maker, span_of(schema ? schema->system : ""), span_of(schema ? schema->name : name));
    AUTO_BUFFER struct buffer repeated = {0};
    struct span repeated_name = {0};
    struct protobuf_field field;
    for (struct cursor in = payload->bytes; protobuf_next(&in, &field);) {
        const char *known =
            schema && field.number - 1 < MOST_SCHEMA_FIELDS ? schema->fields[field.number - 1] : NULL;
        AUTO_FREE char *made = known ? NULL : string_format("i field_%u", field.number);
        const char *described = known ?: made;
        struct span key = span_of(described + 2), text = text_in(field.bytes);
        if (field.type == WIRE_BYTES) {
            drop_text(&text, SPAN("\n"));
            record_text(maker, key, text);
        } else if (*described == 'r') {
            buffer_printf(&repeated, "%s0x%" PRIx64, repeated.size ? "," : "[", field.value);
            repeated_name = key;
        } else {
            add_number(maker, key, field.value, *described);
        }
    }
    if (repeated.size) {
        buffer_text(&repeated, "]");
        record_text(maker, repeated_name, span_of(repeated.bytes));
    }
}

static void read_event(struct reading *reading, struct cursor in, unsigned core)
{
    struct protobuf_field field, payload = {0};
    uint64_t common[FTRACE_COMMON_FLAGS + 1] = {0};
    while (protobuf_next(&in, &field)) {
        if (field.number == FTRACE_TIMESTAMP || field.number == FTRACE_PID ||
            field.number == FTRACE_COMMON_FLAGS)
            common[field.number] = field.value;
        else
            payload = field;
    }
    if (in.overran || payload.type != WIRE_BYTES || common[FTRACE_TIMESTAMP] > INT64_MAX / 2)
        return;
    if (payload.number == FTRACE_GENERIC)
        read_generic(&reading->maker, payload.bytes);
    else
        read_message(&reading->maker, &payload);
    record_end(&reading->maker, common[FTRACE_TIMESTAMP], core, common[FTRACE_PID] & INT32_MAX,
               common[FTRACE_COMMON_FLAGS]);
}

static struct span take_name(const struct reading *reading, struct cursor *indexes)
{
    uint64_t index = cursor_varint(indexes);
    return index < reading->names.count ? reading->names.items[index] : SPAN("");
}

static void take_column(struct record_maker *maker, struct span name, struct cursor *column)
{
    if (cursor_left(column))
        add_number(maker, name, cursor_varint(column), 'i');
}

static void read_compact_switch(struct reading *reading, struct cursor *columns, int64_t time_ns,
                                unsigned core)
{
    struct record_maker *maker = &reading->maker;
    struct running *running = &reading->cores.items[core], before = *running;
    struct span name = take_name(reading, &columns[COMPACT_SWITCH_NEXT_COMM]);
    *running = (struct running){true, cursor_varint(&columns[COMPACT_SWITCH_NEXT_PID]),
                                cursor_varint(&columns[COMPACT_SWITCH_NEXT_PRIO])};
    memcpy(running->comm, name.at, MIN(span_size(name), sizeof running->comm - 1));
    record_begin(maker, SPAN("sched"), SPAN("sched_switch"));
    if (before.known) {
        record_text(maker, SPAN("prev_comm"), span_of(before.comm));
        add_number(maker, SPAN("prev_pid"), before.tid, 'i');
        add_number(maker, SPAN("prev_prio"), before.priority, 'i');
    }
    take_column(maker, SPAN("prev_state"), &columns[COMPACT_SWITCH_PREV_STATE]);
    record_text(maker, SPAN("next_comm"), name);
    add_number(maker, SPAN("next_pid"), running->tid, 'i');
    if (!columns[COMPACT_SWITCH_NEXT_PRIO].overran)
        add_number(maker, SPAN("next_prio"), running->priority, 'i');
    record_end(maker, time_ns, core, before.known ? before.tid : TID_UNKNOWN, 0);
}

static void read_compact_waking(struct reading *reading, struct cursor *columns, int64_t time_ns,
                                unsigned core)
{
    struct record_maker *maker = &reading->maker;
    const struct running *running = &reading->cores.items[core];
    record_begin(maker, SPAN("sched"), SPAN("sched_waking"));
    record_text(maker, SPAN("comm"), take_name(reading, &columns[COMPACT_WAKING_COMM]));
    take_column(maker, SPAN("pid"), &columns[COMPACT_WAKING_PID]);
    take_column(maker, SPAN("prio"), &columns[COMPACT_WAKING_PRIO]);
    take_column(maker, SPAN("target_cpu"), &columns[COMPACT_WAKING_TARGET_CPU]);
    record_end(maker, time_ns, core, running->known ? running->tid : TID_UNKNOWN,
               cursor_varint(&columns[COMPACT_WAKING_COMMON_FLAGS]));
}

// UINT64_MAX after the last.
static uint64_t next_time(struct cursor *deltas, uint64_t time_ns)
{
    if (!cursor_left(deltas))
        return UINT64_MAX;
    time_ns += cursor_varint(deltas);
    return time_ns > INT64_MAX / 2 ? UINT64_MAX : time_ns;
}

static void read_compact(struct reading *reading, struct cursor in, unsigned core)
{
    struct cursor columns[COMPACT_WAKING_COMMON_FLAGS + 1];
    for (size_t i = 0; i < COUNT_OF(columns); i++)
        columns[i] = cursor_over(NULL, 0, false);
    reading->names.count = 0;
    for (struct protobuf_field field; protobuf_next(&in, &field);) {
        if (field.number == COMPACT_INTERN_TABLE)
            array_push(&reading->names, text_in(field.bytes));
        else if (field.number < COUNT_OF(columns) && field.type == WIRE_BYTES)
            columns[field.number] = field.bytes;
    }
    uint64_t switch_ns = next_time(&columns[COMPACT_SWITCH_TIMESTAMP], 0),
             waking_ns = next_time(&columns[COMPACT_WAKING_TIMESTAMP], 0);
    while (MIN(switch_ns, waking_ns) != UINT64_MAX) {
        if (switch_ns < waking_ns) {
            read_compact_switch(reading, columns, switch_ns, core);
            switch_ns = next_time(&columns[COMPACT_SWITCH_TIMESTAMP], switch_ns);
        } else {
            read_compact_waking(reading, columns, waking_ns, core);
            waking_ns = next_time(&columns[COMPACT_WAKING_TIMESTAMP], waking_ns);
        }
    }
}

static void read_bundle(struct reading *reading, struct cursor bundle)
{
    struct protobuf_field field, fields[BUNDLE_LOST_EVENTS + 1];
    if (!protobuf_gather(bundle, fields, COUNT_OF(fields)) || fields[BUNDLE_CPU].value >= MAX_CORES)
        return;
    unsigned core = fields[BUNDLE_CPU].value;
    if (core >= reading->cores.count)
        array_extend(&reading->cores, core + 1 - reading->cores.count);
    if (fields[BUNDLE_LOST_EVENTS].value) {
        log_store_loss(reading->maker.store, core);
        reading->cores.items[core].known = false;
    }
    while (protobuf_next(&bundle, &field)) {
        if (field.number == BUNDLE_EVENT)
            read_event(reading, field.bytes, core);
        else if (field.number == BUNDLE_COMPACT_SCHED)
            read_compact(reading, field.bytes, core);
    }
}

static void read_system_info(struct event_log *log, struct cursor in)
{
    struct protobuf_field system[SYSTEM_UTSNAME + 1], names[UTSNAME_MACHINE + 1];
    if (protobuf_gather(in, system, COUNT_OF(system)) && system[SYSTEM_UTSNAME].number &&
        protobuf_gather(system[SYSTEM_UTSNAME].bytes, names, COUNT_OF(names)))
        snprintf(log->architecture, sizeof log->architecture, "%.*s",
                 SPAN_ARGUMENTS(text_in(names[UTSNAME_MACHINE].bytes)));
}

// The first reading has reported any damage, and has held the sizes to their limits.
static void read_packet(struct reading *reading, struct cursor in, bool may_be_packed)
{
    for (struct protobuf_field field; protobuf_next(&in, &field);) {
        if (field.number == PACKET_FTRACE_EVENTS) {
            read_bundle(reading, field.bytes);
        } else if (field.number == PACKET_SYSTEM_INFO) {
            read_system_info(reading->maker.log, field.bytes);
        } else if (may_be_packed &&
                   (field.number == PACKET_ZLIB_PACKETS || field.number == PACKET_ZSTD_PACKETS)) {
            may_be_packed = false;
            buffer_clear(&reading->unpacked);
            ccviz_error_free(
                unpack_block(field.number == PACKET_ZLIB_PACKETS ? &reading->zlib : &reading->zstd,
                             field.bytes.at, cursor_left(&field.bytes), SIZE_UNTOLD, &reading->unpacked));
            struct cursor packets = cursor_over(reading->unpacked.bytes, reading->unpacked.size, false);
            for (struct protobuf_field packet; protobuf_next(&packets, &packet);)
                if (packet.number == TRACE_PACKET)
                    read_packet(reading, packet.bytes, false);
        }
    }
}

struct ccviz_error *perfetto_open_log(const struct input *input, const struct trace_facts *facts,
                                      struct event_log *log)
{
    (void)facts;
    AUTO(reading_free)
    struct reading reading = {{log, log_store_new(log)}, .zlib = {CODEC_ZLIB}, .zstd = {CODEC_ZSTD}};
    struct cursor in = cursor_over(input->bytes, input->size, false);
    size_t released = 0;
    for (struct protobuf_field packet; protobuf_next(&in, &packet);) {
        if (packet.number == TRACE_PACKET)
            read_packet(&reading, packet.bytes, true);
        reading_reached(input, NULL, &released, in.at);
    }
    return log_store_finish(reading.maker.store);
}
