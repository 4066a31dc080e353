// Tells which of several sources comes next: the earliest, and of equals the one with the lowest number.
#pragma once

#include "base/array.h"

struct timed_source {
    int64_t time_ns;
    size_t source;
};

// Push the sources, and then order them. From then on the first item comes next.
typedef ARRAY(struct timed_source) time_heap;

void time_heap_order(time_heap *heap);
void time_heap_move_first(time_heap *heap, int64_t time_ns);
void time_heap_drop_first(time_heap *heap);
