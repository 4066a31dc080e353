// Which tracepoints a recording takes. Each group has an ftrace instance of its own, so that a flood of one
// costs none of another's events.
#pragma once

#include "base/array.h"
#include "base/error.h"

#define EVENT_WORDS "irq, disk, syscalls, faults, power, net"

// One -e, with its -f.
struct event_request {
    const char *pattern; // one of EVENT_WORDS, or a glob of SYSTEM:EVENT, of systems or of events
    const char *filter;  // may be NULL
    bool is_implied;     // by --why: a kernel may lack it
};

struct tracepoint_name {
    char *system, *event;
};

struct event_group {
    struct event_request request;
    ARRAY(struct tracepoint_name) events;
};

typedef ARRAY(struct event_group) event_group_array;

// The first group is the scheduler's, and has no pattern. An event goes to the first group that asks for it,
// and a group that is left with none is dropped. `available` is the text of tracefs's available_events.
MUST_CHECK struct ccviz_error *event_groups_choose(const struct event_request *requests, size_t count,
                                                   const char *available, event_group_array *groups);
void event_groups_free(event_group_array *groups);
