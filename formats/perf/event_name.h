// perf's names for events: "cycles:u", "cpu-clock/freq=999/", "cpu_atom/cycles/P", "sched:sched_switch/…/".
#pragma once

#include "formats/text/span.h"

#define OFF_CPU_EVENT "offcpu-time"

// perf record --off-cpu stamps each thread's totals with a time from this one on.
#define OFF_CPU_SUMMARY_NS (~UINT64_C(0) << 32)

bool names_tracepoint(struct span event);

// "sched_switch", for a tracepoint's name with its system, terms and modifiers.
struct span tracepoint_of(struct span event);

// A hybrid processor has each counter once for each kind of core. "cycles:P" for "cpu_atom/cycles/P", and
// NULL for an event of any other unit. The caller frees it.
char *name_on_any_core(const char *event);
