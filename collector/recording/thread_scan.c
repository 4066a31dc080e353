// What no event tells, read from /proc.
#include "collector/recording/thread_scan.h"

#include "base/units.h"
#include "collector/cgroup.h"

#include <dirent.h>
#include <sched.h>
#include <unistd.h>

static bool has_target(const struct thread_scan *scan)
{
    return scan->target.pid || scan->target.cgroup;
}

static pid_t next_id(DIR *folder)
{
    for (struct dirent *entry; folder && (entry = readdir(folder));) {
        pid_t id = (pid_t)strtol(entry->d_name, NULL, 10);
        if (id > 0)
            return id;
    }
    if (folder)
        closedir(folder);
    return 0;
}

static void list_machine(struct process_tree *tree)
{
    tree->threads.count = 0;
    DIR *processes = opendir("/proc");
    for (pid_t pid; (pid = next_id(processes));) {
        AUTO_FREE char *path = string_format("/proc/%d/task", pid);
        DIR *threads = opendir(path);
        struct live_thread thread;
        for (pid_t tid; (tid = next_id(threads));)
            if (live_thread_read(pid, tid, &thread))
                array_push(&tree->threads, thread);
    }
}

// The recorder may be in the target's tree, but is no part of it.
static void list_target(struct thread_scan *scan)
{
    struct process_tree *tree = &scan->tree;
    if (scan->target.cgroup) {
        tree->processes.count = 0;
        cgroup_add_processes(scan->target.cgroup, tree);
    }
    process_tree_refresh(tree);
    size_t kept = 0;
    pid_t self = getpid();
    array_each (thread, &tree->threads)
        if (thread->pid != self)
            tree->threads.items[kept++] = *thread;
    tree->threads.count = kept;
}

struct ccviz_error *thread_scan_open(struct thread_scan *scan, const struct record_target *target,
                                     struct scheduler *scheduler, struct event_sink *sink)
{
    *scan = (struct thread_scan){*target, scheduler, sink};
    if (!target->pid)
        return NULL;
    if (!process_tree_add(&scan->tree, target->pid))
        return error_new("there is no process %d; it may have ended", target->pid);
    scan->target.pid = scan->tree.processes.items[0].pid;
    scan->tree.has_own_children = target->adopts_orphans;
    list_target(scan);
    return scan->tree.threads.count ? NULL : error_new("process %d has already ended", target->pid);
}

void thread_scan_close(struct thread_scan *scan)
{
    process_tree_free(&scan->tree);
    process_tree_free(&scan->machine);
    map_free(&scan->affinities);
}

// False where the trace has no id for the thread.
static bool tell(const struct thread_scan *scan, const struct live_thread *thread, enum event_kind kind,
                 int64_t time_ns, const char *text)
{
    struct event event = {time_ns,
                          kind,
                          .core = kind == EVENT_RUNNING ? thread->core : NO_CORE,
                          .tid = scheduler_id_of(scan->scheduler, thread->tid),
                          .name = strings_intern(&scan->sink->facts->strings, text),
                          .other_tid = scheduler_id_of(scan->scheduler, thread->pid)};
    if (event.tid)
        sink_emit(scan->sink, &event);
    return event.tid;
}

static const char *policy_name(unsigned policy) // NULL for one that is newer, or for a failure to read it
{
    static const char *const names[] = {
        [SCHED_OTHER] = "normal", [SCHED_FIFO] = "fifo", [SCHED_RR] = "round-robin",
        [SCHED_BATCH] = "batch",  [SCHED_IDLE] = "idle", [SCHED_DEADLINE] = "deadline"};
    return policy < COUNT_OF(names) ? names[policy] : NULL;
}

// With `since_ns` 0, a new thread is told of as it is found.
static void tell_threads(struct thread_scan *scan, int64_t since_ns)
{
    if (scan->target.is_stand_in)
        return;
    if (has_target(scan))
        list_target(scan);
    else
        list_machine(&scan->tree);
    scheduler_drain(scan->scheduler);
    AUTO(map_free) struct map before = scan->affinities;
    scan->affinities = (struct map){0};
    array_each (thread, &scan->tree.threads) {
        struct core_set cores = {0};
        unsigned policy = sched_getscheduler(thread->tid) & ~SCHED_RESET_ON_FORK;
        bool is_alive = affinity_get(thread->tid, &cores);
        int64_t now_ns = monotonic_ns();
        uint32_t told = map_get(&before, live_thread_key(thread));
        uint32_t hash = hash_mix(hash_bytes(&cores, sizeof cores), policy) % MAP_ABSENT;
        if (told == MAP_ABSENT && !tell(scan, thread, EVENT_PROCESS, since_ns ?: now_ns, thread->name))
            continue;
        if (told == MAP_ABSENT && has_target(scan))
            tell(scan, thread, EVENT_TARGET, since_ns ?: now_ns, NULL);
        if (told != hash && is_alive) {
            AUTO_FREE char *list = core_set_format(&cores);
            tell(scan, thread, EVENT_AFFINITY, now_ns, list);
            if (policy_name(policy))
                tell(scan, thread, EVENT_POLICY, now_ns, policy_name(policy));
        }
        map_put(&scan->affinities, live_thread_key(thread), hash);
    }
}

// Where a core never switches, those that wait for it are outranked by the one that holds it.
static int by_claim_to_core(const void *left, const void *right)
{
    const struct live_thread *a = left, *b = right;
    return COMPARE(a->core, b->core) ?: COMPARE(a->priority, b->priority) ?: COMPARE(b->cpu_ticks, a->cpu_ticks);
}

static void tell_running(const struct thread_scan *scan, struct process_tree *tree, int64_t since_ns)
{
    if (scan->target.is_stand_in)
        return;
    int told_core = -1;
    pid_t self = getpid();
    array_sort(&tree->threads, by_claim_to_core);
    array_each (thread, &tree->threads) {
        if (!thread->runnable || thread->core == told_core || thread->core >= MAX_CORES ||
            thread->pid == self)
            continue;
        tell(scan, thread, EVENT_RUNNING, since_ns, NULL);
        told_core = thread->core;
    }
}

void thread_scan_tell_all(struct thread_scan *scan, int64_t since_ns)
{
    map_free(&scan->affinities);
    tell_threads(scan, since_ns);
    if (!has_target(scan) || scan->sink->facts->targets_only || scan->scheduler->ids_differ) {
        tell_running(scan, &scan->tree, since_ns);
        return;
    }
    list_machine(&scan->machine);
    array_each (thread, &scan->machine.threads)
        if (!scan->target.is_stand_in || thread->pid != scan->target.pid)
            tell(scan, thread, EVENT_PROCESS, since_ns, thread->name);
    tell_running(scan, &scan->machine, since_ns);
}

// Reading every thread again would hold the program up, so only those that were runnable are.
void thread_scan_follow_fork(struct thread_scan *scan, pid_t pid, int64_t since_ns)
{
    scan->target.pid = pid;
    scan->target.is_stand_in = false;
    process_tree_free(&scan->tree);
    scan->tree = (struct process_tree){.has_own_children = scan->target.adopts_orphans};
    process_tree_add(&scan->tree, pid);
    tell_threads(scan, monotonic_ns());
    array_each (thread, &scan->machine.threads)
        if (thread->runnable && !live_thread_read(thread->pid, thread->tid, thread))
            thread->runnable = false;
    tell_running(scan, &scan->machine, since_ns);
}

void thread_scan_tell_changes(struct thread_scan *scan)
{
    tell_threads(scan, 0);
}

bool thread_scan_target_is_gone(struct thread_scan *scan)
{
    if (scan->target.adopts_orphans)
        return !has_children();
    if (scan->target.cgroup)
        return access(scan->target.cgroup, F_OK) < 0;
    return scan->target.pid && !scan->tree.threads.count;
}
