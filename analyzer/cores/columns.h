// A time range cut into the columns of a chart, and the slices at their edges.
#pragma once

#include "analyzer/model/model.h"

// Where a column starts, when a range is cut into `columns`.
static inline int64_t column_start_ns(int64_t start_ns, int64_t end_ns, size_t columns, size_t column)
{
    return start_ns + (int64_t)((__int128)(end_ns - start_ns) * column / columns);
}

struct column_edges {
    size_t columns;    // that start before the trace's end
    int64_t *times_ns; // one more than that
};

struct column_edges column_edges_new(const struct model *model, struct interval range, size_t columns);
struct column_edges column_edges_copy(const struct column_edges *edges);
void column_edges_free(struct column_edges *edges);

// Columns narrower than a nanosecond each show the whole of it.
static inline int64_t column_end_ns(const struct column_edges *edges, size_t column)
{
    return MAX(edges->times_ns[column + 1], edges->times_ns[column] + 1);
}

// For each edge, the core's last slice that starts at or before it. The caller frees them.
NEVER_NULL uint32_t *slices_at_edges(const struct core *core, const struct column_edges *edges);
