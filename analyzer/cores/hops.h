// The selected threads' moves from core to core, as many as a chart can show.
#pragma once

#include "analyzer/model/selection.h"

enum {
    MOST_THREADS_WITH_HOPS = 12
};

struct hop {
    uint32_t thread;
    uint16_t from_core, to_core;
    int64_t left_ns, arrived_ns; // the arrival may lie beyond the range
};

struct hops {
    ARRAY(struct hop) all;
    bool thinned; // some were left out
};

// None unless the user named a few threads. Only hops between selected cores count, and for each thread about
// `columns` at most, spread over the range. `is_hurried`: none in a range that takes long to read.
void hops_query(const struct model *model, const struct selection *selection, size_t columns, bool is_hurried,
                struct hops *hops);
void hops_free(struct hops *hops);
