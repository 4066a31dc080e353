// Holds a process tree to a placement, from a thread of its own. It polls /proc, so it needs no privilege,
// and reaches threads that are created or named later, or that set their own affinity.
#pragma once

#include "base/result.h"
#include "collector/own_masks.h"
#include "events/placement.h"

struct placer;

// Places what is there before it returns, so call it while a new child still waits to exec. The placement and
// the masks are the placer's until it stops. NULL, which the calls below accept, where there is no rule.
struct placer *placer_start(const struct placement *placement, struct own_masks *masks);

void placer_await(struct placer *placer); // until the whole tree has ended

// The threads stay where they are. The error is worth a warning: a rule matched no thread, or the kernel
// refused a thread's cores.
MUST_CHECK struct ccviz_error *placer_stop(struct placer **placer);

// Places the threads that are there now, and lists them in the result. Fails where the kernel refused one.
MUST_CHECK struct ccviz_error *place_once(const struct placement *placement, struct own_masks *masks,
                                          struct result *result);
