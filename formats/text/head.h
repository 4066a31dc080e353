// The columns before an event's own text, as ftrace, trace-cmd and perf script print them. A thread's name
// may hold anything, so each parser finds the time and works back from there.
#pragma once

#include "events/event.h"
#include "formats/text/span.h"

enum {
    LONGEST_TASK_NAME = 1024 // the kernel's have 15 bytes, but tools that write its layout put in any
};

#define SUMMARY_TIME (-1) // of a line that sums up the whole recording

struct head {
    struct span instance;    // of ftrace; empty for the top one
    struct span task;        // the thread's name, perhaps cut short or "<...>"
    int32_t tid, pid;        // TID_UNKNOWN where not shown
    uint16_t core;           // NO_CORE where not shown
    uint8_t interrupt_flags; // as in a tracepoint's common_flags
    bool shows_tid;          // perf only, which may show it as -1
    bool timed;
    bool counts_ticks; // in place of nanoseconds
    int64_t time_ns;
    int64_t period;    // 0 where not shown
    struct span event; // empty where not shown
    struct span rest;
};

#define BLANK_HEAD ((struct head){.tid = TID_UNKNOWN, .pid = TID_UNKNOWN, .core = NO_CORE})

bool parse_ftrace_head(struct span line, struct head *head);

// The parts that perf's heads have too.
bool parse_around_time(struct span line, struct head *head,
                       bool (*drop_stamp)(struct span *text, int64_t *time_ns),
                       bool (*parse_columns)(struct span columns, struct head *head));
bool drop_time(struct span *stamp, int64_t *time_ns);
bool drop_bracketed_core(struct span *columns, struct head *head);
bool take_event_name(struct head *head); // from the start of head->rest
