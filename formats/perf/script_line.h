// What one line of perf script's output is.
#pragma once

#include "formats/text/head.h"

enum script_line {
    SCRIPT_EVENT, // a sample or a tracepoint
    SCRIPT_RECORD, // "PERF_RECORD_…", from --show-switch-events and its kin; head->rest has what follows that
    SCRIPT_FRAME,
    SCRIPT_OTHER,
};

// Fills in the head for an event or a record.
enum script_line classify_script_line(struct span line, struct head *head);

// A switch, fork, exec, exit or loss, in the terms of formats/perf/switches.h. False for any other record.
bool parse_script_record(const struct head *head, struct strings *strings, struct event *event,
                         bool *is_of_core);

bool names_tracepoint(struct span event); // "sched:sched_switch", but not "cycles:uppp"
