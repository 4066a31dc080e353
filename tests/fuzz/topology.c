// Fuzzes the topology files that --topology takes. hwloc's XML is left out: a child process parses it,
// because hwloc aborts on damage.
#include "formats/topology.h"
#include "tests/fuzz/harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    AUTO(strings_free) struct strings strings = {0};
    AUTO(topology_free) struct topology topology = {0};
    if (!memmem(data, size, "<topology", strlen("<topology")))
        ccviz_error_free(topology_parse(data, size, &topology, &strings));
    return 0;
}
