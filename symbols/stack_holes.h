// The kernel's copy of a stack stops at the first page that was never touched, as in a large array on the
// stack. Reading such a page from outside maps the shared zero page there, and later copies go through.
#pragma once

#include "base/map.h"

// Reads a live process's pages in [start, end), unless `start` is in `filled`, which gains it.
void stack_hole_fill(struct map *filled, int32_t pid, uint64_t start, uint64_t end);
