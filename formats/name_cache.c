// The cache's slow path: a name that is not in its first slot.
#include "formats/name_cache.h"

enum {
    PROBES = 4 // after which the last slot tried is replaced
};

string_id name_cache_search(struct name_cache *cache, const char *text, struct cached_name wanted)
{
    if (!cache->names)
        cache->names = allocate(CACHED_NAMES, sizeof *cache->names);
    size_t home = hash_mix(wanted.first, wanted.last);
    struct cached_name *slot = NULL;
    for (size_t probe = 0; probe < PROBES && (!slot || slot->id); probe++) {
        slot = &cache->names[(home + probe) % CACHED_NAMES];
        if (cached_name_is(slot, wanted))
            return slot->id;
    }
    *slot = wanted;
    return slot->id = strings_intern_part(cache->strings, text, wanted.length);
}

void name_cache_free(struct name_cache *cache)
{
    free(STEAL(cache->names));
}
