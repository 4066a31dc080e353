// Reads the fields of a record, never beyond its end.
#include "events/log/event_type.h"

const struct event_field *event_type_field(const struct event_type *type, const char *name)
{
    array_each (field, &type->fields)
        if (name && strcmp(field->name, name) == 0)
            return field;
    return NULL;
}

int64_t field_item(const struct kernel_event *event, const struct event_field *field, const uint8_t *at)
{
    uint64_t bits = load_uint(at, field->item_size, event->type->swapped);
    unsigned unused = field->is_signed ? 64 - 8 * field->item_size : 0;
    return (int64_t)(bits << unused) >> unused;
}

static struct field_value read_slot(const struct kernel_event *event, const struct event_field *field)
{
    struct field_slot slot;
    if (field->offset >= load_uint(event->bytes + COMMON_BYTES, sizeof(uint32_t), false))
        return (struct field_value){0};
    memcpy(&slot, event->bytes + field->offset, sizeof slot);
    return (struct field_value){slot.text_offset, slot.integer, event->bytes + slot.text_offset,
                                slot.text_size};
}

struct field_value field_read(const struct kernel_event *event, const struct event_field *field)
{
    if (!field || (size_t)field->offset + field->size > event->size)
        return (struct field_value){0};
    if (field->place == PLACE_SLOT)
        return read_slot(event, field);
    size_t offset = field->offset, size = field->size ?: event->size - offset;
    if (field->type == FIELD_INTEGER || field->type == FIELD_ADDRESS)
        return (struct field_value){true, field_item(event, field, event->bytes + offset)};
    if (field->place != PLACE_FIXED) {
        uint32_t place = load_uint(event->bytes + offset, sizeof place, event->type->swapped);
        offset = (place & 0xffff) + (field->place == PLACE_REL_LOC ? offset + sizeof place : 0);
        size = place >> 16;
        if (offset + size > event->size)
            return (struct field_value){0};
    }
    const uint8_t *bytes = event->bytes + offset;
    if (field->type == FIELD_ARRAY)
        return (struct field_value){true, 0, bytes, size - size % field->item_size};
    size = strnlen((const char *)bytes, size);
    // What is written to trace_marker gets a newline from the kernel.
    size -= field->place == PLACE_FIXED && !field->size && size && bytes[size - 1] == '\n';
    return (struct field_value){true, 0, bytes, size};
}

int64_t field_integer(const struct kernel_event *event, const struct event_field *field, int64_t otherwise)
{
    if (!field || field->type == FIELD_TEXT || field->type == FIELD_ARRAY)
        return otherwise;
    struct field_value value = field_read(event, field);
    return value.known ? value.integer : otherwise;
}

void event_type_free(struct event_type *type)
{
    array_each (field, &type->fields)
        free(field->name);
    array_free(&type->fields);
    free(type->name);
    free(type->system);
    free(type->format);
    free(type);
}
