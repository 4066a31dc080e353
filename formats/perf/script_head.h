// The columns that perf script prints up to an event's name. Their order is comm, pid/tid, cpu, misc, tod,
// time, period, event, and any may be absent.
#pragma once

#include "formats/text/head.h"

// Each leaves head->rest where the last of those columns ends. Without `has_tid`, a number that ends a
// thread's name is part of it.
bool parse_perf_head(struct span line, bool has_tid, struct head *head);

// With no time to anchor on, almost any line fits. The caller must judge by what it finds.
void parse_untimed_perf_head(struct span line, struct head *head);
