// What holds for the model of any trace, however damaged. Tests and fuzzers check it.
#pragma once

#include "analyzer/model/model.h"
#include "base/error.h"

// Reads every row. The error names the first invariant that does not hold.
MUST_CHECK struct ccviz_error *model_check(const struct model *model);
