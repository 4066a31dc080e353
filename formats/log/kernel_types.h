// A log's types, from the kernel's own descriptions in a trace.dat or perf.data.
#pragma once

#include "events/log/log.h"
#include "formats/ftrace/tracing_data.h"

// By the id that opens each record.
typedef ARRAY(struct event_type *) kernel_types;

// The type of this id, which the log gains if it is new. NULL where the trace does not describe it.
struct event_type *kernel_types_need(kernel_types *types, const struct tracing_data *tracing, unsigned id,
                                     struct event_log *log);

// NULL where the record is too short to be one, or its id has no type.
static inline struct event_type *kernel_types_find(const kernel_types *types, const uint8_t *record,
                                                   size_t size, bool swapped)
{
    size_t id = size >= COMMON_BYTES ? load_uint(record, sizeof(uint16_t), swapped) : SIZE_MAX;
    return id < types->count ? types->items[id] : NULL;
}
