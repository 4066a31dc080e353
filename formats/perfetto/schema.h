// The kernel's events that have a message of their own in Perfetto's schema, as far as ccviz knows them.
// Others travel as generic ones, which carry their fields' names.
#pragma once

#include "base/memory.h"

enum {
    FTRACE_GENERIC = 327,
    GENERIC_NAME = 1,
    GENERIC_FIELD = 2,
    GENERIC_FIELD_NAME = 1,
    GENERIC_TEXT = 3,
    GENERIC_SIGNED = 4,
    GENERIC_UNSIGNED = 5,
    MOST_SCHEMA_FIELDS = 8,
};

struct schema_event {
    uint32_t number;
    const char *system, *name;
    // In the order of their numbers, from 1. Each is a letter and a name: i signed, u unsigned, x an address,
    // s text, r repeated numbers.
    const char *fields[MOST_SCHEMA_FIELDS];
};

// Each gives NULL where there is none.
const struct schema_event *schema_event_numbered(uint32_t number);
const struct schema_event *schema_event_named(const char *name);
