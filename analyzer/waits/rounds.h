// How a program's threads wait for each other's work. In a round, one thread releases the rest of its team at
// once, as at a barrier. Any other wake-up hands work over, as between the stages of a pipeline.
#pragma once

#include "analyzer/waits/sites.h"

struct round {
    uint32_t releaser;
    uint32_t waiters;
    struct interval solo; // from when the last of them stopped, to the release
    int64_t solo_run_ns;  // the releaser's running in it
    int64_t idle_ns;      // summed over the waiters
    // The team had met, and the releaser then worked alone. Otherwise it was only the last to finish.
    bool is_serial;
};

struct handover_sum {
    uint32_t waiter, waker;
    uint64_t count;
    int64_t ns;
};

// A block that a thread of the same process ended, and whose stack, if any, tells no lock from idleness.
struct untold_wait {
    int64_t end_ns, start_ns;
    uint32_t waiter, waker;
};

struct teamwork {
    ARRAY(struct untold_wait) untold; // by end
    ARRAY(struct round) rounds;
    ARRAY(struct handover_sum) handovers; // by waker
};

// Among the selected threads. Waits for locks, timers, sockets and the disk are no teamwork.
void teamwork_find(struct teamwork *teamwork, const struct wait_lookup *lookup,
                   const struct selection *selection);
void teamwork_free(struct teamwork *teamwork);

#define AUTO_TEAMWORK AUTO(teamwork_free)
