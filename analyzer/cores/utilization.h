// How busy the cores were: the one place where utilization is computed.
#pragma once

#include "analyzer/cores/columns.h"
#include "analyzer/model/tally.h"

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

static inline void core_time_add_occupant(struct core_time *sum, const struct selection *selection,
                                          uint32_t occupant, int64_t ns)
{
    bool is_thread = occupant >= FIRST_THREAD;
    sum->observed_ns += is_thread || occupant == OCCUPANT_IDLE || occupant == OCCUPANT_UNWATCHED ? ns : 0;
    sum->running_ns += is_thread ? ns : 0;
    sum->selected_ns += is_thread && selection->threads[occupant] ? ns : 0;
}

// From 0 to 1; NAN where nothing was observed.
static inline double share_of_observed(int64_t ns, struct core_time time)
{
    return time.observed_ns ? (double)ns / (double)time.observed_ns : NAN;
}

// Over the whole selection.
double selection_utilization(const struct model *model, const struct selection *selection);
double tallied_utilization(const struct model *model, const struct selection *selection,
                           const struct tally *tallies); // the same, from the selection's tallies
