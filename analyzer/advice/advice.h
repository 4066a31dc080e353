// A placement worked out from what the threads did. docs/tune.md has its rules.
#pragma once

#include "analyzer/model/selection.h"

// The field "placement" is in the syntax of --place, or null where none is advised. The table "rules" has
// each rule with its load and evidence. The selection's cores are those that the placement may use.
NEVER_NULL struct result *advice_query(const struct model *model, const struct selection *selection);
