// The views of a trace's threads and cores.
#pragma once

#include "viewer/server/scope.h"

// Leaves *result NULL where the request's view is none of these.
MUST_CHECK struct ccviz_error *query_threads(const struct scope *scope, struct result **result);
