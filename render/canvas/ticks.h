// Round times for an axis.
#pragma once

#include <stddef.h>
#include <stdint.h>

struct tick {
    int64_t time_ns;
    char label[40];
};

// Round times in a fitting unit, at least 80 units apart. Returns how many of at most `capacity`.
size_t timeline_ticks(int64_t start_ns, int64_t end_ns, double width, struct tick *ticks, size_t capacity);
