// The columns before an event's own text, as ftrace, trace-cmd and perf script print them. A thread's name
// may hold anything, so each parser finds the time and works back from there.
#pragma once

#include "events/event.h"
#include "formats/text/span.h"

struct head {
    struct span instance;    // of ftrace; empty for the top one
    struct span task;        // the thread's name, perhaps cut short or "<...>"
    int32_t tid, pid;        // TID_UNKNOWN where not shown
    uint16_t core;           // NO_CORE where not shown
    uint8_t interrupt_flags; // as in a tracepoint's common_flags
    bool timed;
    int64_t time_ns;
    int64_t period;    // 0 where not shown
    struct span event; // empty where not shown
    struct span rest;
};

bool parse_ftrace_head(struct span line, struct head *head);
bool parse_perf_head(struct span line, struct head *head);
bool parse_untimed_perf_head(struct span line, struct head *head); // much less sure a sign, so tried last
