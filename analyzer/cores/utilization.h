// How busy the cores were: the one place where utilization is computed.
#pragma once

#include "analyzer/cores/columns.h"
#include "analyzer/model/selection.h"

#include <math.h>

struct core_time {
    int64_t observed_ns, running_ns;
    int64_t selected_ns; // the selected threads' part of the running time
};

static inline void core_time_add(struct core_time *sum, struct core_time more)
{
    sum->observed_ns += more.observed_ns;
    sum->running_ns += more.running_ns;
    sum->selected_ns += more.selected_ns;
}

// From 0 to 1; NAN where nothing was observed.
static inline double share_of_observed(int64_t ns, struct core_time time)
{
    return time.observed_ns ? (double)ns / (double)time.observed_ns : NAN;
}

// Sets each column's time on one core. `at_edges` are its slices there.
void core_time_by_column(const struct model *model, const struct selection *selection, unsigned core,
                         const struct column_edges *edges, const uint32_t *at_edges, struct core_time *times);

// Over the whole selection.
double selection_utilization(const struct model *model, const struct selection *selection);

// Running totals along each core, so that a column costs the same however many slices it has.
struct time_totals *time_totals_new(const struct model *model);
void time_totals_free(struct time_totals *totals);
