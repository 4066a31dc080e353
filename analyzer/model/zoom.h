// The time range that --zoom words.
#pragma once

#include "analyzer/model/model.h"

MUST_CHECK struct ccviz_error *zoom_check(const char *text); // its form alone

// An error where the range misses the trace. An open end is 1 ns after the last event.
MUST_CHECK struct ccviz_error *zoom_resolve(const struct model *model, const char *text, bool absolute,
                                            struct interval *range);
