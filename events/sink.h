// Where a reader puts its events: in time order, from one thread. The sink hands them on in batches.
#pragma once

#include "base/error.h"
#include "events/event.h"
#include "events/facts.h"

enum {
    SINK_BATCH = 4096
};

// What a sink can work out about a batch of events ahead of its turn. A reader need not offer that.
struct draft;

struct drafter {
    void (*make)(struct draft **draft, const struct event *events,
                 size_t count); // on any thread; reuses *draft
    struct ccviz_error *(*take)(void *context, const struct event *events, size_t count, struct draft *draft);
    void (*free)(struct draft *draft);
};

struct event_sink {
    struct trace_facts *facts;
    struct ccviz_error *(*take)(void *context, const struct event *events, size_t count);
    void *context;
    const struct drafter *drafter; // may be NULL
    struct ccviz_error *error; // the first from `take`. Later events are dropped, so a reader may stop early
    size_t count;
    struct event batch[SINK_BATCH];
};

void sink_flush(struct event_sink *sink);
void sink_emit_all(struct event_sink *sink, const struct event *events, size_t count,
                   struct draft *draft); // the draft may be NULL

static inline void sink_emit(struct event_sink *sink, const struct event *event)
{
    sink->batch[sink->count++] = *event;
    if (sink->count == SINK_BATCH)
        sink_flush(sink);
}
