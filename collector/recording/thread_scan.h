// What no event tells, read from /proc: which threads are the target's, their processes and affinities, and
// who holds a core without ever switching.
#pragma once

#include "collector/process_tree.h"
#include "collector/recording/scheduler.h"

// All zeros is closed.
struct thread_scan {
    struct record_target target;
    struct scheduler *scheduler;
    struct event_sink *sink;
    struct process_tree tree;    // the target's; without one, every thread
    struct process_tree machine; // as it was before a stand-in forked
    struct map affinities;       // a hash of each thread's, as it was last told
};

// Fails where the target is not there.
MUST_CHECK struct ccviz_error *thread_scan_open(struct thread_scan *scan, const struct record_target *target,
                                                struct scheduler *scheduler, struct event_sink *sink);
void thread_scan_close(struct thread_scan *scan);

// Tells everything, as holding from a time since which the scheduler has been recorded.
void thread_scan_tell_all(struct thread_scan *scan, int64_t since_ns);

// Of a stand-in nothing is told. This tells of the process that it forked, and who holds the cores now.
void thread_scan_follow_fork(struct thread_scan *scan, pid_t pid, int64_t since_ns);

void thread_scan_tell_changes(struct thread_scan *scan);

bool thread_scan_target_is_gone(struct thread_scan *scan);
