// The one call that turns a trace of any format into neutral events.
#pragma once

#include "base/progress.h"
#include "events/sink.h"

struct input;

struct read_options {
    const char *event;         // which sampled event, in a file that mixes them; NULL lets the reader choose
    const char *topology_path; // stands in for the trace's own topology
    struct progress *progress;
    // To read a trace twice, though it come from a pipe: an input of all zeros, which the first read opens,
    // later ones use, and the caller closes.
    struct input *kept;
};

// "-" is standard input. Every error names the file.
MUST_CHECK struct ccviz_error *formats_read(const char *path, const struct read_options *options,
                                            struct event_sink *sink);

// For facts that came from an index: does what formats_read does beside reading, so that their log can be
// opened.
MUST_CHECK struct ccviz_error *formats_attach(const char *path, const struct read_options *options,
                                              struct trace_facts *facts);
