// Exact call counts: a uprobe on each chosen function, and a perf counter on that probe which the target's
// threads and children inherit.
#pragma once

#include "collector/samples/sampler.h"

struct call_counter {
    char *function, *module;
    int event, anchor;
};

// All zeros counts nothing.
struct call_counters {
    char *group; // of the probes in tracefs
    ARRAY(struct call_counter) counters;
};

MUST_CHECK struct ccviz_error *call_counters_start(struct call_counters *counters,
                                                   const struct sampler_options *options,
                                                   const struct sampler_target *target);
void call_counters_enable(const struct call_counters *counters, bool enabled);
void call_counters_report(const struct call_counters *counters, struct trace_facts *facts);
void call_counters_free(struct call_counters *counters); // and removes the probes
