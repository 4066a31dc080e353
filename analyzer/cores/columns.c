// Cuts a range into columns, and finds the slices at their edges.
#include "analyzer/cores/columns.h"

struct column_edges column_edges_new(const struct model *model, struct interval range, size_t columns)
{
    struct column_edges edges = {0, allocate(columns + 1, sizeof(int64_t))};
    for (size_t edge = 0; edge <= columns; edge++) {
        edges.times_ns[edge] =
            MIN(column_start_ns(range.start_ns, range.end_ns, columns, edge), model->end_ns);
        edges.columns += edge < columns && edges.times_ns[edge] < model->end_ns;
    }
    return edges;
}

struct column_edges column_edges_copy(const struct column_edges *edges)
{
    struct column_edges copy = {edges->columns, allocate(edges->columns + 1, sizeof(int64_t))};
    memcpy(copy.times_ns, edges->times_ns, (edges->columns + 1) * sizeof(int64_t));
    return copy;
}

void column_edges_free(struct column_edges *edges)
{
    free(STEAL(edges->times_ns));
}

uint32_t *slices_at_edges(const struct core *core, const struct column_edges *edges)
{
    size_t first = MIN(core_find_slice(core, edges->times_ns[0] + 1), core->slices.count - 1);
    size_t last = MIN(core_find_slice(core, edges->times_ns[edges->columns] + 1), core->slices.count - 1);
    uint32_t *restrict found = allocate(edges->columns + 1, sizeof *found);
    for (size_t edge = 0; edge <= edges->columns; edge++)
        found[edge] = first;
    // The binary searches go in step, so that their cache misses overlap.
    for (size_t left = last - first + 1; left > 1; left -= left / 2)
        for (size_t edge = 0; edge <= edges->columns; edge++)
            found[edge] +=
                left / 2 * (core->slices.items[found[edge] + left / 2].start_ns <= edges->times_ns[edge]);
    return found;
}
