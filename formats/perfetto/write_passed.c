// Writes any event for Perfetto: as its own message where the schema has one, else as a generic one.
#include "base/text.h"
#include "events/log/field_text.h"
#include "formats/ftrace/marker.h"
#include "formats/log/passing.h"
#include "formats/perfetto/fields.h"
#include "formats/perfetto/schema.h"
#include "formats/perfetto/write.h"
#include "formats/protobuf.h"

#define MADE_AFRESH                                                                                  \
    "sched_switch,sched_waking,sched_wakeup,sched_wakeup_new,sched_migrate_task,sched_process_fork," \
    "sched_process_exec,sched_process_exit,task_newtask,task_rename"

enum {
    BUNDLE_BYTES = 32 << 10
};

struct type_plan {
    bool made;
    const struct schema_event *schema; // NULL for a generic one
    const struct event_field *fields[MOST_SCHEMA_FIELDS];
};

struct writer {
    FILE *stream;
    struct passed_events *passed;
    struct type_plan *plans;
    struct strings mark_names;
    unsigned core;
    struct buffer events, text;
};

static void put_bundle(struct writer *writer)
{
    if (!writer->events.size)
        return;
    AUTO_BUFFER struct buffer out = {0};
    size_t packet = protobuf_open(&out, TRACE_PACKET), bundle = protobuf_open(&out, PACKET_FTRACE_EVENTS);
    protobuf_number(&out, BUNDLE_CPU, writer->core);
    buffer_add(&out, writer->events.bytes, writer->events.size);
    protobuf_close(&out, bundle);
    protobuf_number(&out, PACKET_SEQUENCE_ID, 1);
    protobuf_close(&out, packet);
    fwrite(out.bytes, 1, out.size, writer->stream);
    buffer_clear(&writer->events);
}

static bool fits(const char *described, const struct event_field *field)
{
    if (field->type == FIELD_TEXT) // the kernel prints an interrupt handler's result as a word
        return *described == 's' || strcmp(described, "i ret") == 0;
    return field->type == FIELD_ARRAY ? *described == 'r' : *described != 's' && *described != 'r';
}

static const struct type_plan *plan_of(struct writer *writer, const struct event_type *type)
{
    struct type_plan *plan = &writer->plans[type->index];
    if (plan->made)
        return plan;
    *plan = (struct type_plan){
        true, schema_event_named(strcmp(type->name, "tracing_mark_write") ? type->name : "print")};
    array_each (field, &type->fields) {
        bool placed = !plan->schema;
        for (size_t i = 0; !placed && i < MOST_SCHEMA_FIELDS && plan->schema->fields[i]; i++) {
            placed =
                strcmp(plan->schema->fields[i] + 2, field->name) == 0 && fits(plan->schema->fields[i], field);
            if (placed)
                plan->fields[i] = field;
        }
        struct buffer *dropped = &writer->passed->dropped_fields;
        if (!placed)
            buffer_printf(dropped, "%s%s.%s", dropped->size ? ", " : "", type->name, field->name);
    }
    return plan;
}

static void add_text(struct writer *writer, uint32_t number, const char *text)
{
    size_t opened = protobuf_open(&writer->events, number);
    text_add_valid(&writer->events, text);
    protobuf_close(&writer->events, opened);
}

static const char *text_of_field(struct writer *writer, const struct kernel_event *event,
                                 const struct event_field *field)
{
    buffer_clear(&writer->text);
    field_add_text(&writer->text, event, field);
    return buffer_string(&writer->text);
}

static void add_message(struct writer *writer, const struct kernel_event *event, const struct type_plan *plan)
{
    for (size_t i = 0; i < MOST_SCHEMA_FIELDS; i++) {
        const struct event_field *field = plan->fields[i];
        struct field_value value = field_read(event, field);
        if (!field || !value.known)
            continue;
        if (*plan->schema->fields[i] == 's')
            add_text(writer, i + 1, text_of_field(writer, event, field));
        else if (field->type == FIELD_TEXT)
            protobuf_number(&writer->events, i + 1,
                            strcmp(text_of_field(writer, event, field), "handled") == 0);
        else if (field->type != FIELD_ARRAY)
            protobuf_number(&writer->events, i + 1, value.integer);
        for (size_t at = 0; field->type == FIELD_ARRAY && at < value.size; at += field->item_size)
            protobuf_number(&writer->events, i + 1, field_item(event, field, value.bytes + at));
    }
}

static void add_generic(struct writer *writer, const struct kernel_event *event)
{
    add_text(writer, GENERIC_NAME, event->type->name);
    array_each (field, &event->type->fields) {
        struct field_value value = field_read(event, field);
        if (!value.known)
            continue;
        size_t opened = protobuf_open(&writer->events, GENERIC_FIELD);
        add_text(writer, GENERIC_FIELD_NAME, field->name);
        if (field->type == FIELD_TEXT || field->type == FIELD_ARRAY)
            add_text(writer, GENERIC_TEXT, text_of_field(writer, event, field));
        else
            protobuf_number(&writer->events, field->is_signed ? GENERIC_SIGNED : GENERIC_UNSIGNED,
                            value.integer);
        protobuf_close(&writer->events, opened);
    }
}

// Those are written with the scheduler's events.
static bool is_mark(struct writer *writer, const struct kernel_event *event, const struct type_plan *plan)
{
    if (!plan->schema || plan->schema->number != FTRACE_PRINT)
        return false;
    struct field_value text = field_read(event, plan->fields[PRINT_BUF - 1]);
    return text.known &&
           marker_parse((const char *)text.bytes, text.size, &writer->mark_names, &(struct event){0});
}

static void pass(void *context, const struct kernel_event *event)
{
    struct writer *writer = context;
    const struct type_plan *plan = plan_of(writer, event->type);
    if (is_mark(writer, event, plan))
        return;
    if (event->core != writer->core || writer->events.size >= BUNDLE_BYTES)
        put_bundle(writer);
    writer->core = event->core;
    struct buffer *out = &writer->events;
    size_t opened = protobuf_open(out, BUNDLE_EVENT);
    protobuf_number(out, FTRACE_TIMESTAMP, event->time_ns);
    protobuf_number(out, FTRACE_PID, MAX(kernel_event_tid(event), TID_IDLE));
    size_t payload = protobuf_open(out, plan->schema ? plan->schema->number : FTRACE_GENERIC);
    if (plan->schema)
        add_message(writer, event, plan);
    else
        add_generic(writer, event);
    protobuf_close(out, payload);
    protobuf_close(out, opened);
}

void perfetto_write_passed(FILE *stream, struct passed_events *passed)
{
    AUTO_FREE struct type_plan *plans = allocate(passed->log->types.count, sizeof *plans);
    struct writer writer = {stream, passed, plans};
    passed_events_walk(passed, MADE_AFRESH, pass, &writer);
    put_bundle(&writer);
    strings_free(&writer.mark_names);
    buffer_free(&writer.events);
    buffer_free(&writer.text);
}
