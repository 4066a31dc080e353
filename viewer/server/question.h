// A request in the terms of a trace: what every answer starts from.
#pragma once

#include "viewer/server/request.h"
#include "viewer/server/viewer.h"

struct question {
    struct viewer *viewer;
    const struct request *request;
    const struct model *model;
    const struct palette *palette;
    struct interval axis;       // as asked: beside a longer trace, it may reach beyond this one
    struct selection selection; // the part of that within the trace, which may be empty
};

// Close it whether or not this fails.
MUST_CHECK struct ccviz_error *question_open(struct question *question, struct viewer *viewer,
                                             const struct request *request);
void question_close(struct question *question);

#define AUTO_QUESTION AUTO(question_close)

// Each fails where the request names none that the trace has.
MUST_CHECK struct ccviz_error *question_thread(const struct question *question, uint32_t *thread);
MUST_CHECK struct ccviz_error *question_function(const struct question *question, uint32_t *function);

MUST_CHECK struct ccviz_error *question_require_time(const struct question *question);

// Where a time lies on the axis, in the request's columns.
double question_column(const struct question *question, int64_t time_ns);

// The question as it is put to each of two traces. Threads are picked within one trace, so picks are left
// out.
struct question_pair {
    struct request requests[2];
    struct question sides[2];
};

MUST_CHECK struct ccviz_error *question_pair_open(struct question_pair *pair,
                                                  const struct question *question);
void question_pair_close(struct question_pair *pair);

#define AUTO_QUESTION_PAIR AUTO(question_pair_close)
