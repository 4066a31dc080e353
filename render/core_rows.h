// The cores as rows: by socket, then physical core, each from its lowest logical core upward.
#pragma once

#include "base/core_set.h"
#include "events/topology.h"

struct core_row {
    unsigned core;
    int32_t socket; // -1 where unknown
    bool starts_socket, starts_physical_core;
};

typedef ARRAY(struct core_row) core_rows;

core_rows core_rows_of(const struct topology *topology, const struct core_set *cores);
