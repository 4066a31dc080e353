// A field's value as text.
#include "events/log/field_text.h"

char *put_decimal(char *at, uint64_t number)
{
    char *end = at + 1;
    for (uint64_t limit = 10; number >= limit && end < at + LONGEST_INTEGER; limit *= 10)
        end++;
    for (char *digit = end; digit > at; number /= 10)
        *--digit = (char)('0' + number % 10);
    return end;
}

char *put_signed(char *at, int64_t number)
{
    *at = '-';
    return put_decimal(at + (number < 0), number < 0 ? -(uint64_t)number : (uint64_t)number);
}

static char *put_hex(char *at, uint64_t number)
{
    *at++ = '0';
    *at++ = 'x';
    for (int shift = (63 - __builtin_clzll(number | 1)) / 4 * 4; shift >= 0; shift -= 4)
        *at++ = "0123456789abcdef"[number >> shift & 0xf];
    return at;
}

char *put_field_integer(char *at, const struct event_field *field, int64_t integer, bool addresses_in_hex)
{
    if (field->is_signed)
        return put_signed(at, integer);
    bool is_address = field->type == FIELD_ADDRESS || (field->type == FIELD_ARRAY && field->item_size == 8);
    return addresses_in_hex && is_address ? put_hex(at, integer) : put_decimal(at, integer);
}

static void add_integer(struct buffer *out, const struct event_field *field, int64_t integer)
{
    char *at = buffer_room(out, LONGEST_INTEGER);
    buffer_advance(out, put_field_integer(at, field, integer, true) - at);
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
