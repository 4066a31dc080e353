// A few threads' time on each core, column by column: what the cores' own overview does not keep exact.
#pragma once

#include "analyzer/threads/overview/chart_columns.h"

struct picked_time {
    ARRAY(uint32_t) threads;
    size_t columns, slots;
    uint16_t *slot_of_core; // each shown core has its own, and the other selected cores share slot 0
    int64_t *ns;            // by thread, column and slot
};

// Of the selected threads. False where the columns are not on blocks, or the sums would take too much memory.
bool picked_time_query(const struct selection *selection, const struct chart_columns *columns,
                       const struct core_set *shown, struct picked_time *picked);
void picked_time_free(struct picked_time *picked); // accepts all zeros

static inline int64_t *picked_ns(const struct picked_time *picked, size_t pick, size_t column, size_t slot)
{
    return &picked->ns[(pick * picked->columns + column) * picked->slots + slot];
}
