// Small things that the kernel tells through its files.
#pragma once

#include "base/core_set.h"

// The number on the line that starts with `label`. 0 where there is none, or `text` is NULL.
uint64_t labelled_number(const char *text, const char *label);

struct core_set online_cores(void); // without sysfs, those that the caller may use
int64_t machine_memory_bytes(void);

// How far the monotonic clock of this thread's time namespace is ahead of the kernel's.
int64_t monotonic_offset_ns(int tid);
