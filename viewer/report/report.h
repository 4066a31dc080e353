// A report: the viewer in one HTML file that needs nothing else. It holds the page, the traces' events, and
// the engine, which is the viewer's own C compiled to WebAssembly. A trace too large for that is held in full
// within some windows of time, and as finished answers for a few wider ranges.
#pragma once

#include "events/sink.h"
#include "viewer/server/viewer.h"

enum {
    USUAL_REPORT_BYTES = 5000000,
    LEAST_REPORT_BYTES = 1 << 20,
    MOST_REPORT_BYTES = 200 << 20, // the engine has 4 GB for its model
};

// How to read one of the viewer's traces again, since a model does not keep every event.
struct trace_source {
    struct ccviz_error *(*produce)(void *context, struct event_sink *sink);
    void *context;
};

// `most_bytes` is at least LEAST_REPORT_BYTES. *is_whole says whether every range has full detail.
MUST_CHECK struct ccviz_error *report_write(struct viewer *viewer, const struct trace_source *sources,
                                            size_t most_bytes, struct buffer *html, bool *is_whole);
