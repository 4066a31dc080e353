// Ranks the placements that were tried, and says why the winner won.
#pragma once

#include "analyzer/compare/verdict.h"
#include "tuner/experiment.h"

// Its table is "placements", the best first. Its field "winner" is AS_IS unless another is clearly better.
// The first candidate needs at least one run.
NEVER_NULL struct result *ranking_result(const struct experiment *experiment, const struct judging *judging);

NEVER_NULL struct table *ranking_table_new(const struct experiment *experiment); // that table, with no rows
