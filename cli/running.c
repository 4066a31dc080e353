// Finds the processes that -p or --unit names.
#include "cli/running.h"

#include "collector/cgroup.h"

const struct flag running_flags[] = {
    {"pid", "PID", "a running process, with its descendants", 'p'},
    {"unit", "NAME", "the processes of a systemd unit"},
    {0},
};

bool running_is_named(const struct arguments *arguments)
{
    return flag_given(arguments, "pid") || flag_given(arguments, "unit");
}

struct ccviz_error *running_find(const struct arguments *arguments, struct process_tree *tree)
{
    const char *unit = flag_text(arguments, "unit");
    if (flag_given(arguments, "pid") == (unit != NULL))
        return error_usage("name the process with one of -p PID and --unit NAME");
    if (unit) {
        AUTO_FREE char *directory = NULL;
        TRY(cgroup_of_unit(unit, &directory));
        cgroup_add_processes(directory, tree);
        return tree->processes.count ? NULL : error_new("the unit %s has no process; start it first", unit);
    }
    int64_t pid = 0;
    TRY(flag_integer(arguments, "pid", 1, INT32_MAX, &pid));
    if (!process_tree_add(tree, (pid_t)pid))
        return error_new("/proc shows no process %d: `pgrep NAME` finds a program's pid", (int)pid);
    return NULL;
}
