// A hash map with open addressing.
#include "base/map.h"

#include <string.h>

uint64_t hash_bytes(const void *bytes, size_t size)
{
    const char *at = bytes;
    uint64_t hash = size;
    for (; size >= sizeof(uint64_t); at += sizeof(uint64_t), size -= sizeof(uint64_t)) {
        uint64_t word;
        memcpy(&word, at, sizeof word);
        hash = hash_mix(word, hash);
    }
    uint64_t rest = 0;
    while (size)
        rest = rest << 8 | (uint8_t)at[--size];
    return hash_mix(rest, hash);
}

static void grow(struct map *map)
{
    struct map old = *map;
    map->capacity = old.capacity ? old.capacity * 2 : 16;
    map->slots = allocate(map->capacity, sizeof *map->slots);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.slots[i].used)
            *map_probe(map, old.slots[i].key) = old.slots[i];
    free(old.slots);
}

void map_put(struct map *map, uint64_t key, uint32_t value)
{
    if (map->count * 2 >= map->capacity)
        grow(map);
    struct map_slot *slot = map_probe(map, key);
    map->count += !slot->used;
    *slot = (struct map_slot){key, value, true};
}

void map_free(struct map *map)
{
    free(map->slots);
    *map = (struct map){0};
}

uint32_t map_intern(struct map *map, const void *items, size_t count, const void *item, size_t item_size)
{
    for (uint64_t key = hash_bytes(item, item_size);; key++) {
        uint32_t index = map_get(map, key);
        if (index == MAP_ABSENT) {
            map_put(map, key, count);
            return count;
        }
        if (memcmp((const char *)items + index * item_size, item, item_size) == 0)
            return index;
    }
}
