// The living threads of a process and its descendants.
#include "collector/process_tree.h"

#include "base/file.h"
#include "base/map.h"

#include <dirent.h>
#include <sched.h>
#include <sys/wait.h>
#include <unistd.h>

// As proc(5) numbers the fields of a stat file.
enum {
    STAT_STATE = 3,
    STAT_USER_TICKS = 14,
    STAT_SYSTEM_TICKS = 15,
    STAT_PRIORITY = 18,
    STAT_START_TICKS = 22,
    STAT_CORE = 39,
};

// The name may hold spaces and brackets, so the fields count from the last bracket.
static bool read_stat(pid_t pid, pid_t tid, struct live_thread *thread, bool *ended)
{
    AUTO_FREE char *text = file_text("/proc/%d/task/%d/stat", pid, tid);
    char *name = text ? strchr(text, '(') : NULL, *rest = name ? strrchr(name, ')') : NULL;
    if (!rest || !rest[1])
        return false;
    *thread = (struct live_thread){.pid = pid, .tid = tid};
    memcpy(thread->name, name + 1, MIN((size_t)(rest - name - 1), sizeof thread->name - 1));
    rest += 2;
    thread->runnable = *rest == 'R';
    *ended = *rest == 'Z' || *rest == 'X';
    for (int field = STAT_STATE; rest && field <= STAT_CORE; field++) {
        const char *value = strsep(&rest, " ");
        if (field == STAT_USER_TICKS || field == STAT_SYSTEM_TICKS)
            thread->cpu_ticks += strtoull(value, NULL, 10);
        else if (field == STAT_PRIORITY)
            thread->priority = (int)strtol(value, NULL, 10);
        else if (field == STAT_START_TICKS)
            thread->start_ticks = strtoull(value, NULL, 10);
        else if (field == STAT_CORE)
            thread->core = (int)strtol(value, NULL, 10);
    }
    return true;
}

bool live_thread_read(pid_t pid, pid_t tid, struct live_thread *thread)
{
    bool ended;
    return read_stat(pid, tid, thread, &ended) && !ended;
}

static bool add_process(struct process_tree *tree, pid_t pid)
{
    struct live_thread leader;
    if (!read_stat(pid, pid, &leader, &(bool){0}))
        return false;
    array_push(&tree->processes, {pid, leader.start_ticks});
    return true;
}

bool process_tree_add(struct process_tree *tree, pid_t pid)
{
    static const char label[] = "\nTgid:";
    AUTO_FREE char *status = file_text("/proc/%d/status", pid);
    const char *line = status ? strstr(status, label) : NULL;
    return line && add_process(tree, (pid_t)strtol(line + strlen(label), NULL, 10));
}

// A watcher that took itself in would wait for its own end.
static void add_children(struct process_tree *tree, const struct live_thread *parent, struct map *known)
{
    AUTO_FREE char *children = file_text("/proc/%d/task/%d/children", parent->pid, parent->tid);
    pid_t child;
    for (char *at = children; at && (child = (pid_t)strtol(at, &at, 10)) > 0;)
        if (child != getpid() && map_get(known, child) == MAP_ABSENT && add_process(tree, child))
            map_put(known, child, 0);
}

// False where the process has ended, and its pid may be another's.
static bool add_threads(struct process_tree *tree, struct live_process process, struct map *known)
{
    AUTO_FREE char *path = string_format("/proc/%d/task", process.pid);
    DIR *folder = opendir(path);
    if (!folder)
        return false;
    size_t count_before = tree->threads.count;
    for (struct dirent *entry; (entry = readdir(folder));) {
        pid_t tid = (pid_t)strtol(entry->d_name, NULL, 10);
        struct live_thread thread;
        bool ended;
        if (tid <= 0 || !read_stat(process.pid, tid, &thread, &ended))
            continue;
        if (tid == process.pid && thread.start_ticks != process.start_ticks)
            break; // the leader is listed first
        if (ended)
            continue;
        array_push(&tree->threads, thread);
        add_children(tree, &thread, known);
    }
    closedir(folder);
    return tree->threads.count > count_before;
}

void process_tree_refresh(struct process_tree *tree)
{
    AUTO(map_free) struct map known = {0};
    array_each (process, &tree->processes)
        map_put(&known, process->pid, 0);
    if (tree->has_own_children) // the kernel gives orphans to a process's first thread
        add_children(tree, &(struct live_thread){.pid = getpid(), .tid = getpid()}, &known);
    tree->threads.count = 0;
    size_t kept = 0;
    for (size_t i = 0; i < tree->processes.count; i++)
        if (add_threads(tree, tree->processes.items[i], &known))
            tree->processes.items[kept++] = tree->processes.items[i];
    tree->processes.count = kept;
}

void process_tree_free(struct process_tree *tree)
{
    array_free(&tree->processes);
    array_free(&tree->threads);
}

bool has_children(void)
{
    return waitid(P_ALL, 0, &(siginfo_t){0}, WEXITED | WNOHANG | WNOWAIT) == 0;
}

// On a 64-bit machine the kernel's mask is laid out as a core_set is.
bool affinity_get(pid_t tid, struct core_set *cores)
{
    return sched_getaffinity(tid, sizeof cores->words, (cpu_set_t *)cores->words) == 0;
}

bool affinity_set(pid_t tid, const struct core_set *cores)
{
    return sched_setaffinity(tid, sizeof cores->words, (const cpu_set_t *)cores->words) == 0;
}
