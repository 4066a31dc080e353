// The parts of a report, a line each: a kind, the parameters that it stands for, and its bytes, deflated and
// in base 64. viewer/page/report/parts.js reads them.
#pragma once

#include "viewer/server/routes.h"

void add_part(struct buffer *parts, const char *kind, const char *query, const struct buffer *bytes);

// The body of a route's answer, which the caller frees.
MUST_CHECK struct ccviz_error *ask_route(struct viewer *viewer, struct buffer *body, const char *format, ...)
    PRINTF_LIKE(3, 4);

// Whether it can be asked with nothing but a selection, and sums the trace up rather than listing it.
struct view;
bool view_sums_up(const struct view *view);
