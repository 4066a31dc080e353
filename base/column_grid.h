// A range of time cut into equal columns, and the part of a stretch of time that falls in each.
//
//     each_column_part (part, &grid, start_ns, end_ns)
//         busy_ns[part.column] += part.ns;
#pragma once

#include "base/memory.h"

struct column_grid {
    size_t columns;
    int64_t *edges_ns; // one more than there are columns
};

struct column_grid column_grid_new(int64_t start_ns, int64_t end_ns, size_t columns);
void column_grid_free(struct column_grid *grid);

#define AUTO_COLUMN_GRID AUTO(column_grid_free)

// Columns narrower than a nanosecond each show the whole of it.
static inline int64_t grid_column_ns(const struct column_grid *grid, size_t column)
{
    return MAX(grid->edges_ns[column + 1] - grid->edges_ns[column], 1);
}

size_t grid_column_at(const struct column_grid *grid, int64_t time_ns); // the first that ends after it

struct column_part {
    size_t column;
    int64_t ns;
};

static inline bool column_part_measure(const struct column_grid *grid, struct column_part *part,
                                       int64_t start_ns, int64_t end_ns)
{
    if (part->column >= grid->columns)
        return false;
    int64_t from_ns = grid->edges_ns[part->column];
    part->ns = MIN(end_ns, from_ns + grid_column_ns(grid, part->column)) - MAX(start_ns, from_ns);
    return part->ns > 0;
}

#define each_column_part(part, grid, start_ns, end_ns)               \
    for (struct column_part part = {grid_column_at(grid, start_ns)}; \
         column_part_measure(grid, &part, start_ns, end_ns); part.column++)
