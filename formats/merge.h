// Merges time-ordered runs of events into one. Equal times go to the run with the lower index.
#pragma once

#include "events/event.h"

struct run {
    const struct event *at, *end;
};

// Gives the run's next events, which must last until it is called for that run again. False at the run's end.
typedef bool refill_run(void *context, size_t index, struct run *run);

struct merge;

NEVER_NULL struct merge *merge_start(size_t runs, refill_run *refill, void *context);
size_t merge_next(struct merge *merge, struct event *out, size_t capacity); // 0 at the end
void merge_free(struct merge **merge);                                      // accepts NULL
