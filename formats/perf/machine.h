// The features of a perf.data that describe its machine. What is damaged in them is left unknown.
#pragma once

#include "base/cursor.h"
#include "events/facts.h"

void perf_read_core_count(struct trace_facts *facts, struct cursor in);
void perf_read_cores(struct trace_facts *facts, struct cursor in); // and so which are online
void perf_read_nodes(struct trace_facts *facts, struct cursor in);
void perf_read_caches(struct trace_facts *facts, struct cursor in);
void perf_read_core_types(struct trace_facts *facts, struct cursor in);
