// The scheduler as perf's context-switch records show it: the target's own threads, with no need for root.
#pragma once

#include "collector/ftrace/instance.h"
#include "collector/samples/sampler.h"

struct switch_records;

// They start out disabled. `ring_bytes`, for each core, is cut to what may be locked. Free them after an
// error too.
MUST_CHECK struct ccviz_error *switch_records_start(const struct sampler_target *target, size_t ring_bytes,
                                                    struct event_sink *sink, struct switch_records **started);
void switch_records_free(struct switch_records **freed); // accepts NULL

int switch_records_descriptor(const struct switch_records *records); // readable when a drain is due
void switch_records_enable(struct switch_records *records, bool enabled);
void switch_records_drain(struct switch_records *records);
void switch_records_end(struct switch_records *records, int64_t end_ns); // the last drain
struct event_totals switch_records_totals(const struct switch_records *records);
