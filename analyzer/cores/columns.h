// A time range cut into the columns of a chart.
#pragma once

#include "base/memory.h"

// Where a column starts, when a range is cut into `columns`.
static inline int64_t column_start_ns(int64_t start_ns, int64_t end_ns, size_t columns, size_t column)
{
    return start_ns + (int64_t)((__int128)(end_ns - start_ns) * column / columns);
}
