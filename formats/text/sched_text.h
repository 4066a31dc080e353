// The text of the scheduler's tracepoints, as the kernel, trace-cmd and perf print it, to neutral events.
#pragma once

#include "formats/name_cache.h"
#include "formats/text/head.h"

struct sched_kind;

// By the event's name, with or without its system. NULL for an event that ccviz has no use for.
const struct sched_kind *sched_kind_named(struct span name);
bool sched_kind_is_switch(const struct sched_kind *kind);

// One thread's means to parse. Start from {.names = {strings}}.
struct sched_parser {
    struct name_cache names;
    bool kernel_is_recent; // it has seen a state that only Linux 4.14 and later reports
};

// A leave_reason for the state 0x40, which is dead on an old kernel and parked on a recent one.
#define LEFT_DEAD_OR_PARKED UINT8_MAX

static inline void settle_leave_reason(struct event *event, bool kernel_is_recent)
{
    if (event->kind == EVENT_SWITCH && event->detail == LEFT_DEAD_OR_PARKED)
        event->detail = kernel_is_recent ? LEFT_SLEEPING : LEFT_DEAD;
}

// False where the text is not what that kind of event prints.
bool parse_sched_event(struct sched_parser *parser, const struct sched_kind *kind, const struct head *head,
                       struct event *event);

// For a line whose head cannot be read.
bool looks_like_sched_event(struct span line);
