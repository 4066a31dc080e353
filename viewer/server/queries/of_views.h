// Asks the table of views on behalf of a request.
#pragma once

#include "analyzer/profile/source.h"
#include "viewer/server/scope.h"
#include "views/views.h"

// A request as a view's question. It borrows the scope.
struct asked_view {
    const struct view *view;
    struct question question, after;
    struct arguments options;
    struct scope_pair pair;
    struct palette palette;
    struct source_access sources;
};

// Close it whether or not this fails.
MUST_CHECK struct ccviz_error *asked_view_open(struct asked_view *asked, const struct scope *scope);
void asked_view_close(struct asked_view *asked);

#define AUTO_ASKED_VIEW AUTO(asked_view_close)

MUST_CHECK struct ccviz_error *query_view(const struct scope *scope, struct result **result);
