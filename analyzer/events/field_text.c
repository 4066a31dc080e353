// A field's value as text.
#include "analyzer/events/field_text.h"

#include <inttypes.h>

static void add_integer(struct buffer *out, const struct event_field *field, int64_t integer)
{
    if (field->type == FIELD_ADDRESS)
        buffer_printf(out, "0x%" PRIx64, (uint64_t)integer);
    else if (field->is_signed)
        buffer_printf(out, "%" PRId64, integer);
    else
        buffer_printf(out, "%" PRIu64, (uint64_t)integer);
}

void field_add_text(struct buffer *out, const struct kernel_event *event, const struct event_field *field)
{
    struct field_value value = field_read(event, field);
    if (!value.known)
        return;
    if (field->type == FIELD_TEXT) {
        buffer_add(out, value.bytes, value.size);
    } else if (field->type == FIELD_ARRAY) {
        buffer_text(out, "[");
        for (size_t at = 0; at < value.size; at += field->item_size) {
            buffer_text(out, at ? "," : "");
            add_integer(out, field, field_item(event, field, value.bytes + at));
        }
        buffer_text(out, "]");
    } else {
        add_integer(out, field, value.integer);
    }
}
