// Holds a process tree to a placement, from a thread of its own. It polls /proc, so it needs no privilege,
// and reaches threads that are created or named later, or that set their own affinity.
#pragma once

#include "collector/placement.h"

#include <sys/types.h>

struct placer;

// Places what is there before it returns, so call it while a new child still waits to exec. The placement
// must outlast the placer. NULL, which the calls below accept, where there is no rule.
struct placer *placer_start(const struct placement *placement, pid_t root);

void placer_await(struct placer *placer); // until the whole tree has ended

// With `restore`, threads get back the cores they had, as a process that was only attached to should. The
// error is worth a warning: a rule matched no thread, or the kernel refused a thread's cores.
MUST_CHECK struct ccviz_error *placer_stop(struct placer **placer, bool restore);
