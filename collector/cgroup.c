// Control groups, of either version.
#include "collector/cgroup.h"

#include "base/file.h"

#include <fts.h>
#include <glob.h>
#include <unistd.h>

#define HIERARCHY "/sys/fs/cgroup"

bool cgroup_exists(const char *directory)
{
    AUTO_FREE char *path = string_format("%s/cgroup.procs", directory);
    return access(path, F_OK) == 0;
}

// Version 2 has one tree. Version 1 has one for each controller; these come first as they group by service.
static void list_trees(glob_t *trees)
{
    glob(cgroup_exists(HIERARCHY) ? HIERARCHY : HIERARCHY "/{unified,systemd,cpu,*}/", GLOB_BRACE, NULL,
         trees);
}

struct ccviz_error *cgroup_find(const char *name, char **directory)
{
    AUTO(globfree) glob_t trees = {0};
    list_trees(&trees);
    AUTO_FREE char *within = string_format(HIERARCHY "/%s", name);
    *directory = cgroup_exists(name)     ? realpath(name, NULL)
                 : cgroup_exists(within) ? realpath(within, NULL)
                                         : NULL;
    for (size_t i = 0; i < trees.gl_pathc && !*directory; i++) {
        AUTO_FREE char *path = string_format("%s/%s", trees.gl_pathv[i], name);
        *directory = cgroup_exists(path) ? realpath(path, NULL) : NULL;
    }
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
static char *find_unit(const char *tree, const char *unit)
{
    AUTO_FREE char *service = string_format("%s.service", unit);
    char *directory = NULL;
    int depth = INT32_MAX;
    FTS *walk = walk_start(tree);
    for (const FTSENT *entry; (entry = next_directory(walk));) {
        if (entry->fts_level >= depth ||
            (strcmp(entry->fts_name, unit) != 0 && strcmp(entry->fts_name, service) != 0))
            continue;
        depth = entry->fts_level;
        free(directory);
        directory = realpath(entry->fts_path, NULL);
    }
    return directory;
}

struct ccviz_error *cgroup_of_unit(const char *unit, char **directory)
{
    AUTO(globfree) glob_t trees = {0};
    list_trees(&trees);
    for (size_t i = 0; i < trees.gl_pathc && !*directory; i++)
        *directory = find_unit(trees.gl_pathv[i], unit);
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
        AUTO_FREE char *listed = string_format(",%s,", controllers ?: "");
        AUTO_FREE char *tree = string_format(HIERARCHY "/%s", controllers ?: "");
        if (line && strstr(listed, ",cpu,"))
            return string_format("%s%s", cgroup_exists(tree) ? tree : HIERARCHY "/cpu", line);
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

char *cgroup_limiting(const char *directory)
{
    AUTO_FREE char *period = file_text("%s/cpu.cfs_period_us", directory);
    if (cgroup_exists(HIERARCHY) || period)
        return string_copy(directory);
    AUTO_PROCESS_TREE struct process_tree members = {0};
    cgroup_add_processes(directory, &members);
    return members.processes.count ? cgroup_of_process(members.processes.items[0].pid) : NULL;
}
