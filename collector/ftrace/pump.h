// Moves an instance's pages to the spool, from a thread of its own, so that no slow work of the recorder's
// makes the kernel lose events.
#pragma once

#include "collector/ftrace/instance.h"
#include "collector/recording/spool.h"

struct pump;

// It writes to the eventfd `alarm` where the spool wants a commit early.
MUST_CHECK struct ccviz_error *pump_start(const struct instance *instance, struct spool *spool, int alarm,
                                          struct pump **started);

// Adds the cores that are new to it, and moves every event so far, on pages that are not full too.
MUST_CHECK struct ccviz_error *pump_flush(struct pump *pump, const struct core_set *cores);

void pump_stop(struct pump **stopped); // accepts NULL

// Lets the calling thread run ahead of a busy target, where it may. Gives the nice value that it had.
int hurry_this_thread(void);
