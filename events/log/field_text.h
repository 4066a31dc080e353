// A field's value as text.
#pragma once

#include "base/buffer.h"
#include "events/log/event_type.h"

enum {
    LONGEST_INTEGER = 20 // bytes, in any base that is used, with its sign or its 0x
};

// 42, 0xffff8800, a text as it is, or [1,2,3]. Nothing where the record lacks the field.
void field_add_text(struct buffer *out, const struct kernel_event *event, const struct event_field *field);

// A listing is mostly numbers, and printf would take most of its time. Each gives the end of what it wrote.
char *put_decimal(char *at, uint64_t number);
char *put_signed(char *at, int64_t number);
char *put_field_integer(char *at, const struct event_field *field, int64_t integer, bool addresses_in_hex);
