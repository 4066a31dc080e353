// The chart that a request asks for.
#pragma once

#include "viewer/server/scope.h"
#include "views/tracks/tracks.h"

// All but the order of the threads' lanes.
MUST_CHECK struct ccviz_error *chart_asked(const struct scope *scope, struct chart_request *asked);
