// The critical path: back in time from a thread, moving to the waker at the end of each block.
#pragma once

#include "analyzer/waits/segments.h"

// Visits segments that tile the range, from the last to the first.
void path_visit(const struct stack_kinds *kinds, struct trail trail,
                void (*visit)(void *context, const struct segment *segment), void *context);

// The selection of just those samples that lie on the critical path of `whole`. The caller frees it.
MUST_CHECK struct ccviz_error *path_selection(const struct model *model, const struct selection *whole,
                                              struct selection *on_path);
