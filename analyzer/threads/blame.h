// Each thread's blocked time by reason, its throttled time, and who cost it the most time.
#pragma once

#include "analyzer/threads/block_causes.h"
#include "analyzer/threads/kept_sums.h"
#include "analyzer/threads/thread_times.h"

struct blamed {
    uint32_t thread; // NO_THREAD where nobody is to blame
    int64_t ns;
};

struct thread_blame {
    int64_t blocked_ns[REASON_COUNT]; // they add up to its sleeping, uninterruptible and stopped time
    int64_t throttled_ns;             // a part of its waiting for a core
    struct blamed blocked_by;         // the waker of its blocks
    struct blamed waited_behind;      // the holder of the cores that it was queued on
    bool behind_is_partial;           // some of its waits were too crowded to be searched to their end
};

// By index in model->threads, for the selected ones. The caller frees it. The same pass measures `times`.
// With `kept`, which may be NULL, their queues do not know the cores' idle time.
NEVER_NULL struct thread_blame *blame_threads_keeping(const struct model *model,
                                                      const struct selection *selection,
                                                      struct kept_sums *kept, struct selection_times *times);

static inline struct thread_blame *blame_threads(const struct model *model, const struct selection *selection,
                                                 struct selection_times *times)
{
    return blame_threads_keeping(model, selection, NULL, times);
}

// Over the listed threads. It names nobody.
struct thread_blame blame_sum(const struct model *model, const struct selection_times *times,
                              const struct thread_blame *blames);
