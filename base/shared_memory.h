// Memory that a process shares with those that it forks later.
#pragma once

#include <stddef.h>

// Zeroed. Only the pages that are written take room. NULL where the system has none to give.
void *shared_memory_new(size_t size_bytes);
void shared_memory_free(void *memory, size_t size_bytes);
