// What each thread's times and blame are made from. It is measured a window at a time, and windows add up.
#pragma once

#include "analyzer/threads/blame.h"
#include "base/ledger.h"
#include "base/percentiles.h"

struct thread_sums {
    struct thread_times times; // with no percentiles and no culprits yet
    duration_list waits;
    ledger wakers, preempters;               // how often
    ledger blockers, holders;                // for how long
    struct thread_blame blame;               // which names nobody yet
    int64_t lead_ns, overhang_ns;            // how far its waits reach before and beyond a window
    struct duration_histogram earlier_waits; // once there are too many to keep
};

struct measuring {
    const struct model *model;
    const struct selection *selection;
    struct queues *queues;
    const struct stack_kinds *kinds; // NULL where blame is not wanted
    struct thread_sums *sums;        // by thread
    struct interval window;
};

// Adds a window of the selection's range to the sums.
void thread_sums_measure(struct measuring *measuring, struct interval window);

// Measures the whole range into `times`. Gives the sums, by thread, of which only those of blame are left.
// The caller frees them. `kept` may be NULL, and needs `kinds`.
NEVER_NULL struct thread_sums *selection_times_measure(const struct model *model,
                                                       const struct selection *selection,
                                                       const struct stack_kinds *kinds,
                                                       struct kept_sums *kept, struct selection_times *times);
