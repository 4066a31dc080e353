// What `place` and `tune` share: naming a process that is already running.
#pragma once

#include "cli/command.h"
#include "collector/process_tree.h"

extern const struct flag running_flags[]; // -p, --unit

bool running_is_named(const struct arguments *arguments);
MUST_CHECK struct ccviz_error *running_find(const struct arguments *arguments, struct process_tree *tree);
