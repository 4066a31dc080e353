// What this machine lets the caller record, and clearing up after recorders that were killed.
#pragma once

#include "base/error.h"

// Each gives NULL where that way to record is open, and otherwise the cause and the remedy.
MUST_CHECK struct ccviz_error *access_check_ftrace(void); // as root, it mounts tracefs if need be
MUST_CHECK struct ccviz_error *access_check_switch_records(void);

// NULL where /proc and the clock are the ones that the kernel's events refer to.
MUST_CHECK struct ccviz_error *access_check_namespaces(void);

// In a container, that is. ftrace's ids are then not the caller's.
bool access_in_pid_namespace(void);

struct leftovers {
    unsigned instances, probes;
};

// Says what it removed from tracefs. What a living recorder uses is left alone.
struct leftovers access_remove_leftovers(void);
