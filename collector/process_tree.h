// The living threads of a process and its descendants, as /proc shows them to anyone.
#pragma once

#include "base/array.h"
#include "base/core_set.h"

#include <sys/types.h>

struct live_thread {
    pid_t pid, tid;
    uint64_t start_ticks; // with the tid, it tells one life from the next
    uint64_t cpu_ticks;
    int core;     // where it last ran
    int priority; // the lower runs first
    bool runnable;
    char name[64];
};

bool live_thread_read(pid_t pid, pid_t tid, struct live_thread *thread); // false where it has ended

struct live_process {
    pid_t pid;
    uint64_t start_ticks;
};

struct process_tree {
    ARRAY(struct live_process) processes; // one that was seen stays, though its parent ends
    ARRAY(struct live_thread) threads;    // process by process, each in the order of creation
    bool has_own_children; // the caller's, with the orphans that it adopts, though not the caller itself
};

// False where there is no such process. Given a thread, it takes that thread's process.
bool process_tree_add(struct process_tree *tree, pid_t pid);
void process_tree_refresh(struct process_tree *tree);
void process_tree_free(struct process_tree *tree);

#define AUTO_PROCESS_TREE AUTO(process_tree_free)

static inline uint64_t live_thread_key(const struct live_thread *thread)
{
    return thread->start_ticks << 32 | (uint32_t)thread->tid;
}

bool has_children(void); // the caller, whether or not they have ended

// A tid of 0 is the caller. Both give false, with errno set, where the kernel refuses.
bool affinity_get(pid_t tid, struct core_set *cores);
bool affinity_set(pid_t tid, const struct core_set *cores);
