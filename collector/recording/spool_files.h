// The names and locks of spools on disk. One lies beside its trace, and is locked while its recorder lives.
#pragma once

#include "base/array.h"

// Each gives a locked descriptor, or -1 with errno set. The caller frees *path.
int spool_file_create(const char *trace_path, char **path);
int spool_file_open(const char *path); // an abandoned one

typedef ARRAY(char *) path_array;

path_array spool_find_abandoned(const char *trace_path); // the caller's or root's, the newest last
void path_array_free(path_array *paths);
