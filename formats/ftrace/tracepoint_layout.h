// How the scheduler's events lie in their records: what tracepoints.c learns, for tracepoint_decode.c to use.
#pragma once

#include "formats/ftrace/event_format.h"
#include "formats/ftrace/task_state.h"
#include "formats/ftrace/tracepoints.h"

// The part that a field plays in the neutral event.
enum role {
    ROLE_TID,
    ROLE_NAME,
    ROLE_OTHER_TID,
    ROLE_OTHER_NAME,
    ROLE_DETAIL, // a switch's state, a wake's context, a fork's flags, a migration's origin
    ROLE_EXTRA,  // a wake's success, a migration's destination, a switch's first priority
    ROLE_TARGET, // a wake's core, a switch's second priority
    ROLE_COUNT,
};

struct layout {
    enum event_kind kind;
    uint8_t detail;
    size_t least_size; // of a record that holds every field
    struct field fields[ROLE_COUNT];
    struct state_bits states;
};

struct known_event {
    struct tep_event *format;
    struct layout *layout; // NULL where ccviz has no use for it
};

struct tracepoints {
    bool swapped;
    struct tep_handle *parser; // owns the formats
    ARRAY(struct known_event) by_id;
};
