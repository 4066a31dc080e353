// A field's value as text.
#pragma once

#include "base/buffer.h"
#include "events/log/event_type.h"

// 42, 0xffff8800, a text as it is, or [1,2,3]. Nothing where the record lacks the field.
void field_add_text(struct buffer *out, const struct kernel_event *event, const struct event_field *field);
