// One run of a program, boiled down to what a comparison needs, so that its trace can be let go.
#pragma once

#include "analyzer/tally.h"

struct compared_trace {
    const struct model *model;
    const struct selection *selection;
};

typedef ARRAY(struct run) run_list;
