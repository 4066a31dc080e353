// What no event tells, read from /proc: which threads are the target's, their processes and affinities, and
// who holds a core without ever switching.
#pragma once

#include "collector/process_tree.h"
#include "collector/recording/scheduler.h"

// All zeros is closed.
struct census {
    struct record_target target;
    struct scheduler *scheduler;
    struct event_sink *sink;
    struct process_tree tree; // the target's; without one, every thread
    struct map affinities;    // a hash of each thread's, as it was last told
};

// Fails where the target is not there.
MUST_CHECK struct ccviz_error *census_open(struct census *census, const struct record_target *target,
                                           struct scheduler *scheduler, struct event_sink *sink);
void census_close(struct census *census);

// Tells everything, as holding from a time since which the scheduler has been recorded.
void census_tell_all(struct census *census, int64_t since_ns);
void census_tell_changes(struct census *census);

bool census_target_is_gone(struct census *census);
