// The user's folder of indexes: $XDG_CACHE_HOME/ccviz. CCVIZ_CACHE is "off", or its size in MiB.
// Whatever fails here is as if there were no cache.
#pragma once

#include "base/memory.h"

#include <sys/stat.h>

bool index_cache_is_on(void);

// Each gives a descriptor, or -1.
int index_cache_find(const struct stat *trace);
int index_cache_create(void); // it has no name until it is whole, so nothing half-written is ever seen

// Names the file as this trace's index, and removes those least lately used beyond the cache's size.
void index_cache_keep(int descriptor, const struct stat *trace);
