// The times that a thread was blocked, each with the stack at which it blocked.
#pragma once

#include "analyzer/model/selection.h"

struct block {
    uint32_t thread;
    uint32_t stack; // NO_STACK where none was recorded
    int64_t ns;     // within the selection's range
};

typedef ARRAY(struct block) block_array;

// Those of the selected threads that overlap its range, and began by leaving one of its cores.
block_array blocks_in(const struct model *model, const struct selection *selection);
