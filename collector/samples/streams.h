// The perf events of a recording, and their records in time order. Each kind of record has its own ring on
// each core, so that a flood of one kind costs none of another.
#pragma once

#include "collector/perf_ring.h"
#include "collector/process_tree.h"
#include "collector/samples/sampler.h"

enum stream_kind {
    STREAM_MAPPINGS, // and forks, execs, exits and marks' notices
    STREAM_SAMPLES,
    STREAM_WAITS,
    STREAM_WAKES,
    STREAM_KINDS,
};

struct stream {
    bool wanted;
    struct perf_event_attr attributes;
    size_t ring_bytes;
    size_t waking_bytes; // 0 is a quarter of the ring
    const char *filter;  // of a tracepoint; it only saves work
    bool prefers_cores;  // to a target's threads, where whole cores may be watched
    bool sees_strangers; // whole cores are watched for the sake of some processes
    ARRAY(int) events;
};

struct core_ring {
    struct perf_ring ring;
    enum stream_kind kind;
    uint16_t core;
};

struct waiting_ring {
    int64_t time_ns; // of its oldest record
    struct core_ring *ring;
};

struct streams {
    struct stream of[STREAM_KINDS];
    ARRAY(struct core_ring) rings;
    int poller;
    bool may_repeat; // a thread may have inherited events, and have its own too
    size_t threads_left_out;
    ARRAY(struct waiting_ring) queue; // a heap
};

// `of` has been filled in. False, with errno set, where the kernel refuses. Rings shrink to what may be
// locked. Only the mappings are enabled. `tree` is the target's, and is kept up to date.
MUST_CHECK bool streams_open(struct streams *streams, const struct sampler_target *target,
                             struct process_tree *tree);
void streams_close(struct streams *streams); // all but the poller

void streams_enable(const struct streams *streams, enum stream_kind kind, bool enabled);

// The records that the kernel dropped, where it can say (Linux 6.0); else 0.
uint64_t streams_lost(const struct streams *streams, enum stream_kind kind);

// Hands over each record made before that time, oldest first.
void streams_read(struct streams *streams, int64_t before_ns,
                  void (*take)(void *context, const struct core_ring *from,
                               const struct perf_event_header *record),
                  void *context);
