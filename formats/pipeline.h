// Decodes the pieces of a file on all cores, a few ahead of their use, and uses them in order.
#pragma once

#include "events/sink.h"

enum {
    PIPELINE_SLOTS = 16 // a slot is where one piece waits; the caller keeps this many, and they are reused
};

struct pipeline {
    size_t pieces;
    void *context;
    void (*decode)(void *context, size_t piece, size_t slot);             // on any thread
    struct ccviz_error *(*use)(void *context, size_t piece, size_t slot); // on the caller's
    const struct event_sink *sink; // the run ends early once this has failed
    bool one_thread;
};

MUST_CHECK struct ccviz_error *pipeline_run(const struct pipeline *pipeline);
