// Leaves out of a trace what does not bear on some windows of time. Within them, the thinned trace gives the
// same answers as the whole one: it has the same threads in the same order, and each thread's last slice
// before a window and its first after it, so that states, wakers and crossings hold at the edges. Outside
// them it is wrong, and must not be shown.
#pragma once

#include "viewer/report/pack/pack.h"

struct thinning;

// The windows count from the first time that `facts` knows, once the first event comes. Both must outlive it.
NEVER_NULL struct thinning *thinning_new(const struct trace_facts *facts, const window_list *windows,
                                         size_t most_events);
void thinning_release(struct thinning **thinning);

#define AUTO_THINNING AUTO(thinning_release)

// A sink's `take`, whose context is the thinning. It fails once more than `most_events` stay.
struct ccviz_error *thinning_take(void *context, const struct event *events, size_t count);
bool thinning_overflowed(const struct thinning *thinning);
event_list thinning_finish(struct thinning *thinning); // the caller frees it

// Blanks the stacks that no event uses, which then take no room. Every function keeps its id.
void blank_unused_stacks(struct stacks *stacks, const event_list *events);
