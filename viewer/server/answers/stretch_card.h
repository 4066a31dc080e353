// The card of a thread's stretch in one state: why it waited, where, behind whom, and who woke it.
#pragma once

#include "viewer/server/json.h"
#include "viewer/server/scope.h"

// Of the longest stretch in the request's range that is in the request's state, or in any.
MUST_CHECK struct ccviz_error *stretch_card(const struct scope *scope, cJSON *card);
