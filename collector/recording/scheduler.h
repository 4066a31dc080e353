// The scheduler's side of a recording: from ftrace where that is allowed, else from perf's switch records.
#pragma once

#include "collector/ftrace/kernel_ids.h"
#include "collector/ftrace/tracer.h"
#include "collector/recording/switch_records.h"

// All zeros is closed.
struct scheduler {
    const struct record_options *options;
    struct trace_facts *facts;
    struct ccviz_error *why_not_ftrace; // NULL where ftrace is used
    struct tracer tracer;
    bool ids_differ;
    struct kernel_ids *ids; // where they differ, and there is a target
    struct switch_records *records;
};

// It starts out disabled. After an error it must still be closed.
MUST_CHECK struct ccviz_error *
scheduler_open(struct scheduler *scheduler, const struct record_options *options, struct trace_facts *facts);

// Pages go to the spool, and records to the sink. `alarm` is as for page_reader_start.
MUST_CHECK struct ccviz_error *scheduler_follow(struct scheduler *scheduler,
                                                const struct sampler_target *target, struct spool *spool,
                                                int alarm, struct event_sink *sink);
void scheduler_close(struct scheduler *scheduler);

void scheduler_enable(struct scheduler *scheduler, bool enabled);
void scheduler_end(struct scheduler *scheduler, int64_t end_ns); // disables it for good
int scheduler_descriptor(const struct scheduler *scheduler);     // readable when a drain is due; may be -1
void scheduler_drain(struct scheduler *scheduler);
void scheduler_flush(struct scheduler *scheduler); // hands on every event so far

pid_t scheduler_id_of(const struct scheduler *scheduler, pid_t tid); // as its events have it; 0 where unknown
struct event_totals scheduler_totals(const struct scheduler *scheduler);
