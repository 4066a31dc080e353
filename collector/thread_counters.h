// The kernel's own counts for each thread of a running process tree. Reading them needs no privilege.
#pragma once

#include "base/result.h"
#include "collector/process_tree.h"

// What a count is taken since.
enum since {
    SINCE_PREVIOUS, // the reading before the last
    SINCE_FIRST,
    SINCE_BIRTH, // of the thread
};

// All zeros has read nothing.
struct thread_counters {
    struct process_tree tree;
    ARRAY(struct counted_thread) threads; // one that ended stays, as it was last seen
    struct map by_key;
    struct strings core_lists;
    int64_t first_ns, previous_ns, last_ns; // the times of the readings
};

// Takes the first reading.
MUST_CHECK struct ccviz_error *thread_counters_open(struct thread_counters *counters, pid_t pid);
bool thread_counters_read(struct thread_counters *counters); // false once every thread has ended
void thread_counters_close(struct thread_counters *counters);

// Its table "threads" is sorted as a legend is, by migrations.
NEVER_NULL struct result *thread_counters_result(const struct thread_counters *counters, enum since since);
