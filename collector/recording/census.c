// What no event tells, read from /proc.
#include "collector/recording/census.h"

#include "base/units.h"
#include "collector/cgroup.h"

#include <dirent.h>
#include <unistd.h>

static bool has_target(const struct census *census)
{
    return census->target.pid || census->target.cgroup;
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

// The recorder may be in the target's tree, or its root, but is no part of it.
static void list_target(struct census *census)
{
    struct process_tree *tree = &census->tree;
    if (census->target.cgroup) {
        tree->processes.count = 0;
        cgroup_add_processes(census->target.cgroup, tree);
    }
    process_tree_refresh(tree);
    size_t kept = 0;
    pid_t self = getpid();
    array_each (thread, &tree->threads)
        if (thread->pid != self)
            tree->threads.items[kept++] = *thread;
    tree->threads.count = kept;
}

struct ccviz_error *census_open(struct census *census, const struct record_target *target,
                                struct scheduler *scheduler, struct event_sink *sink)
{
    *census = (struct census){*target, scheduler, sink};
    if (!target->pid)
        return NULL;
    if (!process_tree_add(&census->tree, target->pid))
        return error_new("there is no process %d; it may have ended", target->pid);
    census->target.pid = census->tree.processes.items[0].pid;
    if (target->adopts_orphans)
        process_tree_add(&census->tree, getpid());
    list_target(census);
    return census->tree.threads.count ? NULL : error_new("process %d has already ended", target->pid);
}

void census_close(struct census *census)
{
    process_tree_free(&census->tree);
    map_free(&census->affinities);
}

// False where the trace has no id for the thread.
static bool tell(const struct census *census, const struct live_thread *thread, enum event_kind kind,
                 int64_t time_ns, const char *text)
{
    struct event event = {time_ns,
                          kind,
                          .core = kind == EVENT_RUNNING ? thread->core : NO_CORE,
                          .tid = scheduler_id_of(census->scheduler, thread->tid),
                          .name = strings_intern(&census->sink->facts->strings, text),
                          .other_tid = scheduler_id_of(census->scheduler, thread->pid)};
    if (event.tid)
        sink_emit(census->sink, &event);
    return event.tid;
}

// With `since_ns` 0, a new thread is told of as it is found.
static void tell_threads(struct census *census, int64_t since_ns)
{
    if (has_target(census))
        list_target(census);
    else
        list_machine(&census->tree);
    scheduler_drain(census->scheduler);
    AUTO(map_free) struct map before = census->affinities;
    census->affinities = (struct map){0};
    array_each (thread, &census->tree.threads) {
        struct core_set cores = {0};
        bool is_alive = affinity_get(thread->tid, &cores);
        int64_t now_ns = monotonic_ns();
        uint32_t told = map_get(&before, live_thread_key(thread));
        uint32_t hash = hash_bytes(&cores, sizeof cores) % MAP_ABSENT;
        if (told == MAP_ABSENT && !tell(census, thread, EVENT_PROCESS, since_ns ?: now_ns, thread->name))
            continue;
        if (told == MAP_ABSENT && has_target(census))
            tell(census, thread, EVENT_TARGET, since_ns ?: now_ns, NULL);
        if (told != hash && is_alive) {
            AUTO_FREE char *list = core_set_format(&cores);
            tell(census, thread, EVENT_AFFINITY, now_ns, list);
        }
        map_put(&census->affinities, live_thread_key(thread), hash);
    }
}

// Where a core never switches, those that wait for it are outranked by the one that holds it.
static int by_claim_to_core(const void *left, const void *right)
{
    const struct live_thread *a = left, *b = right;
    return COMPARE(a->core, b->core) ?: COMPARE(a->priority, b->priority) ?: COMPARE(b->cpu_ticks, a->cpu_ticks);
}

static void tell_running(const struct census *census, struct process_tree *tree, int64_t since_ns)
{
    int told_core = -1;
    pid_t self = getpid();
    array_sort(&tree->threads, by_claim_to_core);
    array_each (thread, &tree->threads) {
        if (!thread->runnable || thread->core == told_core || thread->core >= MAX_CORES ||
            thread->pid == self)
            continue;
        tell(census, thread, EVENT_RUNNING, since_ns, NULL);
        told_core = thread->core;
    }
}

void census_tell_all(struct census *census, int64_t since_ns)
{
    map_free(&census->affinities);
    tell_threads(census, since_ns);
    if (!has_target(census) || census->sink->facts->targets_only || census->scheduler->ids_differ) {
        tell_running(census, &census->tree, since_ns);
        return;
    }
    AUTO_PROCESS_TREE struct process_tree machine = {0};
    list_machine(&machine);
    array_each (thread, &machine.threads)
        tell(census, thread, EVENT_PROCESS, since_ns, thread->name);
    tell_running(census, &machine, since_ns);
}

void census_tell_changes(struct census *census)
{
    tell_threads(census, 0);
}

bool census_target_is_gone(struct census *census)
{
    if (census->target.adopts_orphans)
        return !has_children();
    if (census->target.cgroup)
        return access(census->target.cgroup, F_OK) < 0;
    return census->target.pid && !census->tree.threads.count;
}
