// A placement for this machine.
#include "collector/placement.h"

#include "collector/process_tree.h"
#include "formats/topology.h"

struct ccviz_error *placement_parse(struct placement *placement, const char *rules)
{
    struct core_set allowed;
    if (!affinity_get(0, &allowed))
        return error_errno("cannot learn which cores ccviz may use");
    AUTO(topology_free) struct topology topology = {0};
    AUTO(strings_free) struct strings strings = {0};
    TRY(topology_of_machine(&topology, &strings));
    return placement_parse_for(placement, rules, &topology, &allowed);
}
