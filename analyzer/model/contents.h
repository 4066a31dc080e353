// What a trace holds.
#pragma once

#include "analyzer/model/selection.h"

// Its fields describe the trace; its table "events" counts each kind.
NEVER_NULL struct result *contents_query(const struct model *model, const struct selection *selection);
