// The one call that turns a trace of any format into neutral events.
#pragma once

#include "base/progress.h"
#include "events/sink.h"

struct read_options {
    const char *event;         // which sampled event, in a file that mixes them; NULL lets the reader choose
    const char *topology_path; // stands in for the trace's own topology
    struct progress *progress;
};

// "-" is standard input. Every error names the file.
MUST_CHECK struct ccviz_error *formats_read(const char *path, const struct read_options *options,
                                            struct event_sink *sink);
