// What ccviz uses of glibc and wasi-libc lacks. Every file of the engine is compiled with this before it.
#pragma once

#include <stddef.h>
#include <string.h>
#include <sys/types.h>

// glibc's sorts keep ties in their order and musl's do not, yet a report must list what the viewer lists.
#define qsort stable_sort
#define qsort_r stable_sort_with
void stable_sort_with(void *items, size_t count, size_t size,
                      int (*compare)(const void *, const void *, void *), void *context);

#define basename last_path_part
char *last_path_part(const char *path);

char *realpath(const char *path, char *resolved);
