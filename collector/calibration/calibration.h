// Measures what crossings and wake-ups cost on this machine, within the cores that the caller may use.
#pragma once

#include "base/progress.h"
#include "base/result.h"
#include "events/prices.h"

// Tables "costs", "wakes", and "matrix": the wake-ups' latency from each core to each other, laid out as
// `cores --matrix` is. *prices gets the figures that are not noisy. It takes under 30 s.
MUST_CHECK struct ccviz_error *calibrate(const struct topology *topology, struct progress *progress,
                                         struct prices *prices, struct result *result);
