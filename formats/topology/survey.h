// What a source of topology says of each logical core, before it becomes a struct topology.
#pragma once

#include "base/bounds.h"
#include "base/error.h"
#include "events/topology.h"

// It holds no pointers, so that a child process can fill it in.
struct surveyed_core {
    struct core_place place; // but for its capacity and type
    int32_t capacity;        // the kernel's, or 0
    int32_t max_mhz;         // or 0
    char type[24];
};

struct survey {
    struct surveyed_core cores[MAX_CORES];
};

// Each takes a survey of all zeros.
MUST_CHECK struct ccviz_error *survey_hwloc(const char *xml, struct survey *survey); // NULL: this machine
MUST_CHECK struct ccviz_error *survey_lscpu(char *text, struct survey *survey);      // cuts up the text
