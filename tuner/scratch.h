// A private folder for a trace that is read once.
#pragma once

#include "base/error.h"

struct scratch {
    char *folder, *trace_path;
};

MUST_CHECK struct ccviz_error *scratch_open(struct scratch *scratch);
void scratch_close(struct scratch *scratch); // removes it; accepts all zeros

#define AUTO_SCRATCH AUTO(scratch_close)
