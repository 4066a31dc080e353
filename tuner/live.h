// Tries placements on a server that keeps running, in short periods.
#pragma once

#include "collector/own_masks.h"
#include "tuner/experiment.h"
#include "tuner/scorer.h"

// The masks are open, and the scorer has what the user chose. The experiment's rounds are the most that it
// runs. The result is laid out as ranking_result's is.
MUST_CHECK struct ccviz_error *live_experiment_run(struct experiment *experiment, struct own_masks *masks,
                                                   struct scorer *scorer, int64_t settling_ns,
                                                   struct progress *progress, struct result **result);

NEVER_NULL struct table *live_table_new(void); // with no rows
