// The parts of a recorder, and the steps that record.c and event_loop.c share.
#pragma once

#include "base/units.h"
#include "collector/recording/counters.h"
#include "collector/recording/hotplug.h"
#include "collector/recording/journal.h"
#include "collector/recording/thread_scan.h"

#include <stdatomic.h>

#define COMMIT_INTERVAL_NS NS_PER_S // the most that a killed recorder loses

struct recorder {
    const struct record_options *options;
    struct record_listener *listener;
    struct trace_facts facts;
    struct spool *spool;
    struct journal journal;
    struct scheduler scheduler;
    struct sampler *sampler;
    struct thread_scan scan;
    struct hotplug hotplug;
    struct counters counters;

    int alarm;       // an eventfd that wakes recorder_run
    int target_ends; // readable once the target's first process has ended; may be -1
    atomic_uint requests[REQUEST_LOOK + 1];

    int64_t start_ns, followed_ns;
    bool paused, stopped, keeps_spool;
    enum record_end end;
    unsigned snapshots;
    struct machine_reading at_last_status;
};

void recorder_say(struct recorder *recorder, const char *format, ...) PRINTF_LIKE(2, 3);

// Begins a stretch in which events are collected, or a pause, at this time.
void recorder_begin_stretch(struct recorder *recorder, int64_t time_ns);

// A flight recorder forgets what the scan of threads told, so it is told again within each stretch that it
// writes.
void recorder_rescan(struct recorder *recorder);
int64_t recorder_rescan_interval_ns(const struct recorder *recorder);

// Puts all that happened up to this time in the spool.
void recorder_commit(struct recorder *recorder, int64_t until_ns);

void recorder_stop(struct recorder *recorder); // a second call does nothing
MUST_CHECK struct ccviz_error *recorder_write(struct recorder *recorder, const char *path,
                                              const uint32_t *stack_ids, struct record_outcome *outcome);
