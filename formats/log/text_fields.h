// The fields in an event's text, as the kernel, trace-cmd and perf print it.
#pragma once

#include "formats/log/maker.h"

struct text_layouts;

NEVER_NULL struct text_layouts *text_layouts_new(void);
void text_layouts_free(struct text_layouts **known);

// Begins a record and gives it its fields. Text that is no field goes into one called "text".
void record_from_text(struct record_maker *maker, struct text_layouts *known, struct span system,
                      struct span name, struct span text);
