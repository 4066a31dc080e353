// What a source of topology says of each logical core, before it becomes a struct topology.
#pragma once

#include "base/bounds.h"
#include "base/error.h"
#include "events/topology.h"

// It holds no pointers, so that a child process can fill it in.
struct described_core {
    struct core_place place; // but for its capacity and type
    int32_t capacity;        // the kernel's, or 0
    int32_t max_mhz;         // or 0
    char type[24];
};

struct machine_description {
    struct described_core cores[MAX_CORES];
};

// Each takes a description of all zeros.
MUST_CHECK struct ccviz_error *
describe_from_hwloc(const char *xml, struct machine_description *description); // NULL: this machine
MUST_CHECK struct ccviz_error *
describe_from_lscpu(char *text, struct machine_description *description); // cuts up the text
