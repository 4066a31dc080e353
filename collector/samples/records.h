// From the kernel's records to neutral events.
#pragma once

#include "collector/samples/marks.h"
#include "collector/samples/processes.h"
#include "collector/samples/streams.h"
#include "formats/ftrace/tracepoints.h"

struct record_reader {
    const struct streams *streams;
    struct followed_processes processes;
    struct event_sink *sink;
    bool tids_differ;
    struct marks marks;
    struct tracepoint_decoder *wake_decoder; // where wakers' stacks are taken
    struct map event_by_thread;              // and ring: the one that counts, where a thread may have two
    uint64_t lost[STREAM_KINDS];
    bool throttled;
};

// For streams_read; the context is a record_reader.
void records_take(void *context, const struct core_ring *from, const struct perf_event_header *record);
