// A hash map from 64-bit keys to 32-bit values, which are usually indexes into an array. All zeros is empty.
#pragma once

#include "base/memory.h"

#define MAP_ABSENT UINT32_MAX

struct map_slot {
    uint64_t key;
    uint32_t value;
    bool used;
};

struct map {
    struct map_slot *slots;
    size_t count;
    size_t capacity; // a power of two
};

static inline uint64_t hash_mix(uint64_t a, uint64_t b)
{
    __uint128_t product = (__uint128_t)(a ^ 0x2d358dccaa6c78a5) * (b ^ 0x9e3779b97f4a7c15);
    return (uint64_t)product ^ (uint64_t)(product >> 64);
}

uint64_t hash_bytes(const void *bytes, size_t size);

static inline uint64_t map_key(uint32_t high, uint32_t low)
{
    return (uint64_t)high << 32 | low;
}

static inline struct map_slot *map_probe(const struct map *map, uint64_t key)
{
    // The top bits of a golden-ratio multiple: keys that follow one another, as tids do, never collide.
    for (size_t at = (key ^ key >> 29) * 0x9e3779b97f4a7c15 >> (__builtin_clzll(map->capacity) + 1);; at++) {
        struct map_slot *slot = &map->slots[at & (map->capacity - 1)];
        if (!slot->used || slot->key == key)
            return slot;
    }
}

static inline uint32_t map_get(const struct map *map, uint64_t key)
{
    if (!map->count)
        return MAP_ABSENT;
    const struct map_slot *slot = map_probe(map, key);
    return slot->used ? slot->value : MAP_ABSENT;
}

void map_put(struct map *map, uint64_t key, uint32_t value); // putting MAP_ABSENT forgets the key's value
void map_free(struct map *map);

// For keys wider than 64 bits: finds the item whose bytes equal `item` in an array that `map` indexes, or
// notes that it will stand at `count` and returns that. Items must have no padding.
uint32_t map_intern(struct map *map, const void *items, size_t count, const void *item, size_t item_size);

// The index of *item in the ARRAY, which gains it if it is new.
#define array_intern(array, map, item)                                                                   \
    ({                                                                                                   \
        uint32_t index_ = map_intern(map, (array)->items, (array)->count, item, sizeof *(array)->items); \
        if (index_ == (array)->count)                                                                    \
            array_push(array, *(item));                                                                  \
        index_;                                                                                          \
    })
