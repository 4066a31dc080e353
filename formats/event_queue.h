// Puts events into time order, for formats that hold them in overlapping runs. Equal times keep their order.
#pragma once

#include "events/sink.h"
#include "formats/time_order.h"

// Start from {.take = …, .context = …}. Times must not be negative, and are below INT64_MAX.
struct event_queue {
    void (*take)(void *context, struct event *event);
    void *context;
    ARRAY(struct event) waiting;
    size_t kept;      // how many the last release left waiting
    int64_t taken_ns; // an event that comes with an earlier time is late, and is given this one
    uint64_t late;
    ARRAY(struct run) runs; // of the latest release
    struct time_order order;
};

void event_queue_add(struct event_queue *queue, const struct event *events, size_t count);

// Says that no event earlier than `before_ns` is still to come, so that those waiting may be taken.
void event_queue_release(struct event_queue *queue, int64_t before_ns);

// Has all the rest taken, and warns of late events.
void event_queue_finish(struct event_queue *queue, struct trace_facts *facts);

void event_queue_free(struct event_queue *queue);
