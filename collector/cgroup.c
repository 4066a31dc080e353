// Control groups, of either version.
#include "collector/cgroup.h"

#include "base/file.h"

#include <fts.h>
#include <unistd.h>

#define HIERARCHY "/sys/fs/cgroup"

bool cgroup_exists(const char *directory)
{
    AUTO_FREE char *path = string_format("%s/cgroup.procs", directory);
    return access(path, F_OK) == 0;
}

struct ccviz_error *cgroup_find(const char *name, char **directory)
{
    AUTO_FREE char *within = string_format(HIERARCHY "/%s", name);
    *directory = cgroup_exists(name)     ? realpath(name, NULL)
                 : cgroup_exists(within) ? realpath(within, NULL)
                                         : NULL;
    if (!*directory)
        return error_new("there is no cgroup %s; give its directory under " HIERARCHY
                         ", or its path as /proc/PID/cgroup shows it",
                         name);
    return NULL;
}

static FTS *walk_start(const char *directory)
{
    FTS *walk = fts_open((char *[]){(char *)directory, NULL}, FTS_PHYSICAL | FTS_NOCHDIR | FTS_NOSTAT, NULL);
    if (!walk)
        out_of_memory();
    return walk;
}

// Ends the walk when it gives NULL.
static const FTSENT *next_directory(FTS *walk)
{
    for (const FTSENT *entry; (entry = fts_read(walk));)
        if (entry->fts_info == FTS_D)
            return entry;
    fts_close(walk);
    return NULL;
}

// A container or a user's own systemd may have a unit of the same name; the machine's own is nearest the top.
struct ccviz_error *cgroup_of_unit(const char *unit, char **directory)
{
    AUTO_FREE char *service = string_format("%s.service", unit);
    int depth = INT32_MAX;
    FTS *walk = walk_start(cgroup_exists(HIERARCHY "/unified") ? HIERARCHY "/unified" : HIERARCHY);
    for (const FTSENT *entry; (entry = next_directory(walk));) {
        if (entry->fts_level >= depth ||
            (strcmp(entry->fts_name, unit) != 0 && strcmp(entry->fts_name, service) != 0))
            continue;
        depth = entry->fts_level;
        free(*directory);
        *directory = string_copy(entry->fts_path);
    }
    if (!*directory)
        return error_new("no unit named %s is running; `systemctl list-units` shows those that are", unit);
    return NULL;
}

// Each line is ID:CONTROLLERS:PATH. Version 2's has no controllers, and counts unless version 1 has "cpu".
char *cgroup_of_process(pid_t pid)
{
    AUTO_FREE char *lines = file_text("/proc/%d/cgroup", pid);
    const char *unified = NULL;
    for (char *rest = lines, *line; (line = strsep(&rest, "\n"));) {
        strsep(&line, ":");
        char *controllers = strsep(&line, ":");
        if (line && !*controllers)
            unified = line;
        while (line && controllers)
            if (strcmp(strsep(&controllers, ","), "cpu") == 0)
                return string_format(HIERARCHY "/cpu%s", line);
    }
    return unified ? string_format(HIERARCHY "%s", unified) : NULL;
}

void cgroup_add_processes(const char *directory, struct process_tree *tree)
{
    FTS *walk = walk_start(directory);
    for (const FTSENT *entry; (entry = next_directory(walk));) {
        AUTO_FREE char *pids = file_text("%s/cgroup.procs", entry->fts_path);
        for (char *rest = pids, *line; (line = strsep(&rest, "\n"));)
            process_tree_add(tree, (pid_t)strtol(line, NULL, 10));
    }
}
