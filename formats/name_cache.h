// One thread's shortcut to the shared string table: a short name seen before costs no lock and no search.
#pragma once

#include "base/bounds.h"
#include "base/intern.h"

enum {
    CACHED_NAMES = 1 << 16,
    LONGEST_CACHED_NAME = 2 * sizeof(uint64_t), // a kernel's comm
};

struct cached_name {
    uint64_t first, last; // between them they hold every byte
    uint32_t length;
    string_id id;
};

// Start from {strings}.
struct name_cache {
    struct strings *strings;
    struct cached_name *names;
};

string_id name_cache_search(struct name_cache *cache, const char *text, struct cached_name wanted);

static inline bool cached_name_is(const struct cached_name *name, struct cached_name wanted)
{
    return !((name->first ^ wanted.first) | (name->last ^ wanted.last) | (name->length ^ wanted.length)) &&
           name->id;
}

// As strings_intern_part does.
ALWAYS_INLINE string_id name_cache_intern(struct name_cache *cache, const char *text, size_t length)
{
    if (length > LONGEST_CACHED_NAME)
        return strings_intern_part(cache->strings, text, MIN(length, MAX_NAME_BYTES));
    struct cached_name wanted = {.length = length};
    if (length >= sizeof(uint64_t)) {
        memcpy(&wanted.first, text, sizeof(uint64_t));
        memcpy(&wanted.last, text + length - sizeof(uint64_t), sizeof(uint64_t));
    } else {
        for (size_t i = 0; i < length; i++)
            wanted.first = wanted.first << 8 | (uint8_t)text[i];
    }
    size_t home = hash_mix(wanted.first, wanted.last) % CACHED_NAMES;
    if (__builtin_expect(cache->names && cached_name_is(&cache->names[home], wanted), true))
        return cache->names[home].id;
    return name_cache_search(cache, text, wanted);
}

void name_cache_free(struct name_cache *cache);
