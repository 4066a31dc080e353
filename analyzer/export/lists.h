// Plain lists of what a selection holds. They need no samples: the profile may be one that is empty.
#pragma once

#include "analyzer/profile/profile.h"

// Both have "unique_id", "id", "name", "begin_ns" and "end_ns" (its life, within the range) and the costs. A
// thread also has "process_unique_id", "pid" and "process".
NEVER_NULL struct table *list_processes(const struct profile *profile);
NEVER_NULL struct table *list_threads(const struct profile *profile); // process by process

// "id", "name", "begin_ns", "end_ns" and "tid".
NEVER_NULL struct table *list_marks(const struct profile *profile);

// "name" and "value": what was recorded and selected, and each warning.
NEVER_NULL struct table *list_facts(const struct profile *profile);
