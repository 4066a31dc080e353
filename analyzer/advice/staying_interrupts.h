// The interrupts that would stay on a core if the program left it.
#pragma once

#include "analyzer/model/selection.h"

#define HEAVY_INTERRUPT_SHARE 0.1

// For each of MAX_CORES, the share of its time that interrupts took; 0 where they would follow the program.
// The caller frees it.
NEVER_NULL double *staying_interrupt_shares(const struct model *model, const struct selection *selection);
