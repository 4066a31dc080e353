// Writes weighted stacks as pprof's gzipped profile.proto.
#pragma once

#include "base/buffer.h"
#include "events/facts.h"

enum {
    PPROF_VALUES = 2
};

struct pprof_value_type {
    const char *type, *unit; // "cpu", "nanoseconds"
};

struct pprof_sample {
    uint32_t stack; // may be NO_STACK
    int64_t values[PPROF_VALUES];
    const char *thread, *process; // its labels: NULL, or 0 and below, where unknown
    int32_t tid, pid;
};

struct pprof_profile {
    const struct trace_facts *facts;
    struct pprof_value_type types[PPROF_VALUES]; // pprof shows the last unless told otherwise
    int64_t period;                              // in the last type's unit; 0 where unknown
    int64_t duration_ns;
    ARRAY(struct pprof_sample) samples;
    char *const *comments;
    size_t comment_count;
};

void pprof_write(struct buffer *out, const struct pprof_profile *profile);
