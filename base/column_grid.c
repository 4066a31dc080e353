// A range of time cut into equal columns.
#include "base/column_grid.h"

struct column_grid column_grid_new(int64_t start_ns, int64_t end_ns, size_t columns)
{
    struct column_grid grid = {columns, allocate(columns + 1, sizeof(int64_t))};
    for (size_t column = 0; columns && column <= columns; column++)
        grid.edges_ns[column] = start_ns + (int64_t)((__int128)(end_ns - start_ns) * column / columns);
    return grid;
}

void column_grid_free(struct column_grid *grid)
{
    free(STEAL(grid->edges_ns));
}

size_t grid_column_at(const struct column_grid *grid, int64_t time_ns)
{
    const int64_t *edges_ns = grid->edges_ns;
    if (time_ns <= edges_ns[0])
        return 0;
    if (time_ns >= edges_ns[grid->columns])
        return grid->columns;
    // A guess, which rounding leaves a column or so out.
    double share = (double)(time_ns - edges_ns[0]) / (double)(edges_ns[grid->columns] - edges_ns[0]);
    size_t column = MIN((size_t)(share * (double)grid->columns), grid->columns - 1);
    while (column && edges_ns[column - 1] + grid_column_ns(grid, column - 1) > time_ns)
        column--;
    while (column < grid->columns && edges_ns[column] + grid_column_ns(grid, column) <= time_ns)
        column++;
    return column;
}
