// A profile's costs in each process, as tables of a function table's columns, "pid", "process" and their own.
#pragma once

#include "analyzer/profile/profile.h"

NEVER_NULL struct table *breakdown_by_function(const struct profile *profile);
NEVER_NULL struct table *breakdown_by_module(const struct profile *profile);

// For each function, its row with "role" Root, then its Caller and Callee rows; all have its name as "root".
NEVER_NULL struct table *breakdown_by_relative(const struct profile *profile);

// Where samples ended, heaviest first: with "line", "line_name" and, for an instruction, "address".
NEVER_NULL struct table *breakdown_by_line(const struct profile *profile);
NEVER_NULL struct table *breakdown_by_instruction(const struct profile *profile);

// The whole call tree, with nothing folded, and each row's "level".
NEVER_NULL struct table *breakdown_by_path(const struct profile *profile);
