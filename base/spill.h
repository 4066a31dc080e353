// Bytes that are added and later read back: in memory while they are few, or where no temporary file can take
// them. All zeros is empty.
#pragma once

#include "base/buffer.h"

struct spill {
    bool has_file, is_stuck;
    int descriptor;
    uint64_t filed_bytes;
    struct buffer rest; // after those
};

void spill_add(struct spill *spill, const void *bytes, size_t size);

// Gives all the bytes in order, in pieces that are multiples of `unit`, as each addition must have been.
// False, with errno set, where the file cannot be read.
MUST_CHECK bool spill_replay(const struct spill *spill, size_t unit,
                             void (*take)(void *context, const void *bytes, size_t size), void *context);

void spill_free(struct spill *spill);
