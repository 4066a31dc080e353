// Who filled each core in each column of a chart, and the utilization above it.
#pragma once

#include "analyzer/cores/utilization.h"
#include "analyzer/model/shares.h"
#include "analyzer/threads/overview/thread_overview.h"

enum {
    COLUMN_PARTS = 32 // about as many as the tallest row has pixels
};

// One row of a chart. Each column's shares are in the order of their occupants; beyond the trace it has none.
struct lane {
    unsigned core;
    double utilization; // of this core by the selected threads, 0 to 1; NAN where it was not observed
    share_array shares;
    uint32_t *column_ends; // column c has the shares from column_ends[c - 1], or 0, to column_ends[c]
};

struct column_shares {
    const struct share *items;
    size_t count;
};

static inline struct column_shares lane_column(const struct lane *lane, size_t column)
{
    size_t first = column ? lane->column_ends[column - 1] : 0, count = lane->column_ends[column] - first;
    return (struct column_shares){count ? lane->shares.items + first : NULL, count};
}

struct occupancy {
    int64_t start_ns, end_ns;
    size_t columns;
    ARRAY(struct lane) lanes; // one for each selected core, in rising order
    double *utilization; // of the selected threads, 0 to 1 for each column; NAN where nothing was observed
    double *busy;        // the same of all threads; NAN also where idle time is unknown
};

// Every column's utilization is exact.
void occupancy_query(const struct model *model, const struct selection *selection, size_t columns,
                     struct occupancy *occupancy);

// For a chart: only those lanes that `shown` has. The utilization is still that of all selected cores. Where
// a column of a large trace holds over a hundred of a core's slices, time may show in the column beside its
// own. With an overview, which may be NULL, picked threads cost as little as all threads do.
void occupancy_query_lanes(const struct model *model, const struct selection *selection, size_t columns,
                           const struct core_set *shown, const struct thread_overview *overview,
                           struct occupancy *occupancy);
void occupancy_free(struct occupancy *occupancy);

#define AUTO_OCCUPANCY AUTO(occupancy_free)
