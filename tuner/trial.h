// One run of the program under one placement.
#pragma once

#include "collector/placement.h"
#include "tuner/metric.h"
#include "tuner/supervisor.h"

struct trial_plan {
    char *const *program;  // ends in NULL
    const char *load;      // a shell command whose end ends the trial, or NULL
    int64_t load_delay_ns; // from the program's start to the load's
    int64_t timeout_ns;    // 0 is none
    struct metric metric;
    struct account account; // whom the program and the load run as
};

struct trial {
    const struct trial_plan *plan;
    const struct placement *placement;
    const char *trace_path; // where to record it, or NULL

    int64_t wall_ns;             // the load's, where there is one
    double metric;               // NAN where none was asked for
    struct ccviz_error *warning; // from placing its threads; the caller frees it
};

// Whatever happens, none of its processes is left when this returns.
MUST_CHECK struct ccviz_error *trial_run(struct trial *trial, struct supervisor *supervisor);
