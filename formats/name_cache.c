// A direct-mapped cache of thread names.
#include "formats/name_cache.h"

#include "base/bounds.h"

enum {
    CACHED_NAMES = 1 << 14,
    WORD = sizeof(uint64_t),
};

struct cached_name {
    uint64_t words[2];
    uint32_t length;
    string_id id;
};

string_id name_cache_intern(struct name_cache *cache, const char *text, size_t length)
{
    if (length > 2 * WORD)
        return strings_intern_part(cache->strings, text, MIN(length, MAX_NAME_BYTES));
    uint64_t first = 0, last = 0; // between them they hold every byte
    if (length >= WORD) {
        memcpy(&first, text, WORD);
        memcpy(&last, text + length - WORD, WORD);
    } else {
        for (size_t i = 0; i < length; i++)
            first = first << 8 | (uint8_t)text[i];
    }
    if (!cache->names)
        cache->names = allocate(CACHED_NAMES, sizeof *cache->names);
    struct cached_name *name = &cache->names[hash_mix(first, last) % CACHED_NAMES];
    if (!name->id || name->words[0] != first || name->words[1] != last || name->length != length)
        *name =
            (struct cached_name){{first, last}, length, strings_intern_part(cache->strings, text, length)};
    return name->id;
}

void name_cache_free(struct name_cache *cache)
{
    free(STEAL(cache->names));
}
