// The time range that --zoom words.
#pragma once

#include "analyzer/model/model.h"

MUST_CHECK struct ccviz_error *zoom_check(const char *text); // its form alone

// An error where the range misses the trace. An open end is 1 ns after the last event.
MUST_CHECK struct ccviz_error *zoom_resolve(const struct model *model, const char *text, bool absolute,
                                            struct interval *range);

// The span that mark:NAME, mark:NAME#2 or mark:NAME#slowest means.
struct zoomed_span {
    struct mark mark;
    size_t nth, count; // from 1, among the spans of its name; both 0 where the zoom names no span
    bool by_default;   // the zoom did not say which
};

struct zoomed_span zoom_span(const struct model *model, const char *text);
