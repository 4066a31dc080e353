// Describes every field of a kernel's event, from what libtraceevent makes of its format.
#include "formats/log/kernel_types.h"

#include "base/text.h"
#include "formats/ftrace/event_format.h"

#include <event-parse.h>
#include <glib.h>

enum {
    MOST_FIELDS = 256
};

static bool is_integer_size(size_t size)
{
    return size == 1 || size == 2 || size == 4 || size == 8;
}

// libtraceevent knows the size of an array's items only where a number or a plain type gives it.
static size_t item_size_of(const struct tep_format_field *from, size_t long_size)
{
    if (is_integer_size(from->elementsize) && from->size && from->arraylen)
        return from->elementsize;
    if (strstr(from->type, "64") || strstr(from->type, "long long"))
        return 8;
    if (from->flags & (TEP_FIELD_IS_LONG | TEP_FIELD_IS_POINTER) || strstr(from->type, "long"))
        return long_size;
    return is_integer_size(from->elementsize) ? from->elementsize : strstr(from->type, "32") ? 4 : 1;
}

static bool names_an_address(const char *name)
{
    static const char *const names[] = {"ip",   "parent_ip", "func",  "call_site", "caller",
                                        "addr", "address",   "uaddr", "vaddr",     NULL};
    return g_strv_contains(names, name);
}

static void add_field(struct event_type *type, const struct tep_format_field *from, size_t long_size)
{
    struct field place = event_format_place(from);
    if (!from->name || !from->type || place.form == FIELD_ABSENT || event_type_field(type, from->name) ||
        (place.form != FIELD_FIXED && place.size != sizeof(uint32_t)))
        return;
    struct event_field field = {string_copy(from->name), .offset = place.offset, .size = place.size,
                                .is_signed = from->flags & TEP_FIELD_IS_SIGNED};
    bool is_pointer = from->flags & TEP_FIELD_IS_POINTER;
    field.place = place.form == FIELD_FIXED      ? PLACE_FIXED
                  : place.form == FIELD_DATA_LOC ? PLACE_DATA_LOC
                                                 : PLACE_REL_LOC;
    if (field.place == PLACE_FIXED && !(from->flags & TEP_FIELD_IS_ARRAY) && is_integer_size(field.size)) {
        bool is_address = is_pointer || (field.size == long_size && names_an_address(field.name));
        field.type = is_address ? FIELD_ADDRESS : FIELD_INTEGER;
        field.is_signed &= !is_address;
        field.item_size = field.size;
    } else if (strstr(from->type, "char") && !strstr(from->type, "unsigned") && !is_pointer) {
        field.type = FIELD_TEXT;
        field.item_size = 1;
    } else {
        field.type = FIELD_ARRAY;
        field.item_size = item_size_of(from, long_size);
        // A stack is declared with a few callers, and runs on to the record's end.
        if (strcmp(type->name, "kernel_stack") == 0 && field.place == PLACE_FIXED)
            field.size = 0;
    }
    array_push(&type->fields, field);
}

static void describe(struct event_type *type, const struct format_text *format, size_t long_size)
{
    type->system = string_copy(format->system);
    type->format = string_copy(format->text);
    struct tep_handle *parser = event_parser_new();
    tep_set_long_size(parser, long_size);
    const struct tep_event *event = event_format_parse(parser, format->text);
    for (const struct tep_format_field *field = event ? event->format.fields : NULL;
         field && type->fields.count < MOST_FIELDS; field = field->next)
        add_field(type, field, long_size);
    tep_free(parser);
}

struct event_type *kernel_types_need(kernel_types *types, const struct tracing_data *tracing, unsigned id,
                                     struct event_log *log)
{
    const char *name = tracepoints_name(tracing->tracepoints, id);
    if (!name)
        return NULL;
    if (id >= types->count)
        array_extend(types, id + 1 - types->count);
    if (types->items[id])
        return types->items[id];
    struct event_type *type = types->items[id] = event_log_add_type(log, name);
    type->swapped = tracing->swapped;
    AUTO_FREE char *head = string_format("name: %s\nID: %u\n", name, id);
    array_each (format, &tracing->formats)
        if (!type->format && starts_with(format->text, head))
            describe(type, format, tracing->commit_size);
    return type;
}
