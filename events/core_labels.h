// How tables and pictures label a core.
#pragma once

#include "base/table.h"
#include "base/units.h"
#include "events/event.h"
#include "events/facts.h"

// On a hybrid machine "P-core" or "capacity 446"; otherwise empty.
struct short_text core_kind(const struct trace_facts *facts, unsigned core);

// The core that a table's column is for, by its key, such as "to.3" or "core.3". NO_CORE for any other.
unsigned core_of_column(const struct column *column);
