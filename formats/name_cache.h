// One thread's shortcut to the shared string table: a short name seen before costs no lock and no search.
#pragma once

#include "base/intern.h"

// Start from {strings}.
struct name_cache {
    struct strings *strings;
    struct cached_name *names;
};

// As strings_intern_part does.
string_id name_cache_intern(struct name_cache *cache, const char *text, size_t length);

void name_cache_free(struct name_cache *cache);
