// The columns that a perf script text lacks, and what cannot be known without each.
#pragma once

#include "events/facts.h"

enum script_column {
    SCRIPT_COMM = 1 << 0,
    SCRIPT_TID = 1 << 1,
    SCRIPT_CPU = 1 << 2,
    SCRIPT_TIME = 1 << 3,
    SCRIPT_PERIOD = 1 << 4,
    SCRIPT_EVENT_NAME = 1 << 5,
    SCRIPT_TRACE = 1 << 6,
    SCRIPT_IP = 1 << 7,
    SCRIPT_SYM = 1 << 8,
    SCRIPT_DSO = 1 << 9,
};

// Sets of enum script_column.
struct script_columns {
    unsigned of_samples;       // that some sample has
    unsigned lacked_by_events; // whose scheduler events and switch records were left out for it
    unsigned lacked_by_wakes;
};

void script_columns_report(const struct script_columns *columns, bool has_samples, struct trace_facts *facts);
