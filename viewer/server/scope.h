// The trace, range and threads that a request is about: what every answer starts from.
#pragma once

#include "viewer/server/request.h"
#include "viewer/server/viewer.h"

struct scope {
    struct viewer *viewer;
    const struct request *request;
    const struct model *model;
    const struct palette *palette;
    struct interval axis;       // as asked: beside a longer trace, it may reach beyond this one
    struct selection selection; // the part of that within the trace, which may be empty
};

// Close it whether or not this fails.
MUST_CHECK struct ccviz_error *scope_open(struct scope *scope, struct viewer *viewer,
                                          const struct request *request);
void scope_close(struct scope *scope);

#define AUTO_SCOPE AUTO(scope_close)

// Each fails where the request names none that the trace has.
MUST_CHECK struct ccviz_error *scope_thread(const struct scope *scope, uint32_t *thread);
MUST_CHECK struct ccviz_error *scope_function(const struct scope *scope, uint32_t *function);

MUST_CHECK struct ccviz_error *scope_require_time(const struct scope *scope);

// The same scope in each of two traces. Threads are picked within one trace, so picks are left
// out.
struct scope_pair {
    struct request requests[2];
    struct scope sides[2];
};

MUST_CHECK struct ccviz_error *scope_pair_open(struct scope_pair *pair, const struct scope *scope);
void scope_pair_close(struct scope_pair *pair);

#define AUTO_SCOPE_PAIR AUTO(scope_pair_close)
