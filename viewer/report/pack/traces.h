// The viewer's traces as bytes, and a viewer made from those.
#pragma once

#include "viewer/report/pack/pack.h"
#include "viewer/server/viewer.h"

// What is packed of one trace.
struct trace_copy {
    struct trace_facts facts;
    event_list events;
    enum log_share *log_shares; // for each type in the log of the viewer's own model
};

void trace_copy_free(struct trace_copy *copy); // accepts all zeros

// `windows` is NULL where the copies are whole.
void pack_traces(struct buffer *bytes, const struct viewer *viewer, struct trace_copy *copies,
                 const window_list *windows);

struct unpacked {
    struct model *models[2];
    struct selection selections[2];
    struct viewer viewer;
};

// It must not move afterwards. Free it whether or not this fails.
MUST_CHECK struct ccviz_error *unpack_traces(struct unpacked *unpacked, const void *bytes, size_t size);
void unpacked_free(struct unpacked *unpacked);

#define AUTO_UNPACKED AUTO(unpacked_free)
