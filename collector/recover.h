// Finishes the trace of a recorder that was killed, from the spool that it left.
#pragma once

#include "collector/record.h"

struct recovery {
    struct record_outcome outcome;
    struct trace_facts facts; // the caller frees them
    char *path;               // of the trace, which the caller frees
    size_t spools_left;       // of other recordings to the same path
};

// `path` is the trace's, as the recorder was given it. The spool is removed once the trace is written. Where
// a newer file is at that path, the trace gets a free name beside it.
MUST_CHECK struct ccviz_error *recover_trace(const char *path, struct progress *progress,
                                             struct recovery *recovery);
