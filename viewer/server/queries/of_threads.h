// The views of a trace's threads and cores.
#pragma once

#include "viewer/server/question.h"

// Leaves *result NULL where the request's view is none of these.
MUST_CHECK struct ccviz_error *query_threads(const struct question *question, struct result **result);
