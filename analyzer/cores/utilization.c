// The utilization of a whole selection.
#include "analyzer/cores/utilization.h"

double tallied_utilization(const struct model *model, const struct selection *selection,
                           const struct tally *tallies)
{
    struct core_time sum = {0};
    for (uint32_t occupant = 0; occupant < model->threads.count; occupant++)
        core_time_add_occupant(&sum, selection, occupant, tallies[occupant].run_ns);
    return share_of_observed(sum.selected_ns, sum);
}

double selection_utilization(const struct model *model, const struct selection *selection)
{
    AUTO_FREE struct tally *tallies = tally_threads(model, selection);
    return tallied_utilization(model, selection, tallies);
}
