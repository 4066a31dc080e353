// Control groups, each named by its directory.
#pragma once

#include "base/error.h"
#include "collector/process_tree.h"

bool cgroup_exists(const char *directory);

// `name` is the directory, or its path within the hierarchy, as /proc/PID/cgroup gives it.
MUST_CHECK struct ccviz_error *cgroup_find(const char *name, char **directory);
MUST_CHECK struct ccviz_error *cgroup_of_unit(const char *unit, char **directory); // of systemd's
char *cgroup_of_process(pid_t pid); // the one that limits its CPU time; NULL where unknown

// The same for a cgroup: itself, but in version 1 the one in the CPU controller's tree that has its
// processes.
char *cgroup_limiting(const char *directory);

void cgroup_add_processes(const char *directory, struct process_tree *tree); // of those below it too
