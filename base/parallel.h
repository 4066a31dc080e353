// Work spread over the machine's cores. Results must not depend on how many there are.
#pragma once

#include "base/memory.h"

// The cores that this process may use, or CCVIZ_JOBS.
unsigned parallel_jobs(void);

// Calls work(context, i) for each i below `count`, in any order, and returns when all are done.
void parallel_for(size_t count, void (*work)(void *context, size_t index), void *context);

// A piece of work done ahead of its use. The owner embeds it, submits it, and later awaits it.
struct task {
    void (*run)(struct task *task);
    struct task *next;
    bool done;
};

struct pool;

// Every kind of parallel work runs on one of these. The caller counts as one of the `jobs`.
struct pool *pool_start(size_t jobs);
void pool_submit(struct pool *pool, struct task *task); // tasks start in the order submitted
void pool_await(struct pool *pool, struct task *task);  // runs waiting tasks meanwhile
void pool_stop(struct pool **pool); // finishes running tasks, drops the rest; accepts NULL
