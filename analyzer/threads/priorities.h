// Each thread's priority, and the policy that follows from it.
#pragma once

#include "analyzer/model/model.h"
#include "base/table.h"

// Adds "policy", "priority", "nice" and "rt_priority" to a table whose rows' ids are threads.
void add_priority_columns(const struct model *model, struct table *table);
