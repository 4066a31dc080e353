// The processes whose samples are wanted.
#include "collector/samples/processes.h"

#include "base/file.h"

#include <errno.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>

enum process_state {
    PROCESS_ALIVE,
    PROCESS_LEAVING,
    PROCESS_ENDED,
};

static uint32_t state_of(const struct followed_processes *processes, int32_t pid)
{
    return map_get(&processes->states, (uint32_t)pid);
}

static void set_state(struct followed_processes *processes, int32_t pid, uint32_t state)
{
    map_put(&processes->states, (uint32_t)pid, state);
}

bool processes_has(const struct followed_processes *processes, int32_t pid)
{
    return state_of(processes, pid) != MAP_ABSENT;
}

// "7f12a000-7f12c000 r-xp 00026000 fe:00 1234    /usr/lib/libc.so.6"
static bool parse_executable_mapping(const char *line, struct mapping *mapping)
{
    char rights[5];
    uint64_t end;
    int path_at = 0;
    if (sscanf(line, "%" SCNx64 "-%" SCNx64 " %4c %" SCNx64 " %*s %" SCNu64 " %n", &mapping->start, &end,
               rights, &mapping->file_offset, &mapping->inode, &path_at) < 5)
        return false;
    mapping->size = end - mapping->start;
    mapping->path = line + path_at;
    return rights[2] == 'x';
}

void processes_adopt(struct followed_processes *processes, int32_t pid)
{
    if (pid <= 0 || processes_has(processes, pid))
        return;
    set_state(processes, pid, PROCESS_ALIVE);
    AUTO_FREE char *maps = file_text("/proc/%d/maps", pid);
    for (char *rest = maps, *line; (line = strsep(&rest, "\n"));) {
        struct mapping mapping = {0};
        if (parse_executable_mapping(line, &mapping))
            symbols_map(processes->symbols, pid, &mapping);
    }
}

void processes_fork(struct followed_processes *processes, int32_t parent_pid, int32_t child_pid)
{
    if (parent_pid == child_pid || child_pid <= 0)
        return;
    if (processes_has(processes, parent_pid)) {
        set_state(processes, child_pid, PROCESS_ALIVE);
        symbols_fork(processes->symbols, parent_pid, child_pid);
    } else if (processes_has(processes, child_pid)) { // the pid has gone to a stranger
        set_state(processes, child_pid, MAP_ABSENT);
        symbols_exit(processes->symbols, child_pid);
    }
}

void processes_leader_exits(struct followed_processes *processes, int32_t pid)
{
    if (state_of(processes, pid) != PROCESS_ALIVE)
        return;
    set_state(processes, pid, PROCESS_LEAVING);
    array_push(&processes->leaving, pid);
}

void processes_note_ended(struct followed_processes *processes)
{
    array_each (pid, &processes->leaving)
        if (state_of(processes, *pid) == PROCESS_LEAVING && kill(*pid, 0) != 0 && errno == ESRCH)
            set_state(processes, *pid, PROCESS_ENDED);
}

void processes_forget_ended(struct followed_processes *processes)
{
    size_t kept = 0;
    array_each (pid, &processes->leaving) {
        if (state_of(processes, *pid) == PROCESS_LEAVING) {
            processes->leaving.items[kept++] = *pid;
        } else if (state_of(processes, *pid) == PROCESS_ENDED) {
            set_state(processes, *pid, MAP_ABSENT);
            symbols_exit(processes->symbols, *pid);
        }
    }
    processes->leaving.count = kept;
}

void processes_free(struct followed_processes *processes)
{
    symbols_free(processes->symbols);
    map_free(&processes->states);
    array_free(&processes->leaving);
}
