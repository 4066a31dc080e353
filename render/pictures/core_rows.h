// The order of a chart's rows: by socket, then physical core, each from its lowest logical core upward.
#pragma once

#include "analyzer/model/model.h"

struct core_row {
    unsigned core;
    size_t lane;    // its place among the cores in rising order
    int32_t socket; // -1 where unknown
    bool starts_socket, starts_physical_core;
};

typedef ARRAY(struct core_row) core_rows;

core_rows core_rows_of(const struct model *model, const struct core_set *cores);
