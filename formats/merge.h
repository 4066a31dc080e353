// Merges sources of events into a sink, by time. Equal times go to the source with the lower number.
//
// The caller's thread only decides where each batch ends. The batches are put in order, and drafted for the
// sink, on the pool's threads.
#pragma once

#include "base/parallel.h"
#include "events/sink.h"

// Some of one source's events.
struct event_block {
    ARRAY(struct event) events;
    int64_t latest_ns; // these two are event_block_measure's
    bool is_in_order;
};

void event_block_measure(struct event_block *block);

// Trades the source's next block, measured, for this empty one. False at the source's end.
typedef bool trade_block(void *context, size_t source, struct event_block *block);

struct merge;

// Takes each source's first events.
NEVER_NULL struct merge *merge_start(struct pool *pool, size_t sources, trade_block *trade, void *context);
bool merge_some(struct merge *merge, struct event_sink *sink); // false once all has been given
void merge_free(struct merge **merge);                         // after its pool has stopped; accepts NULL
