// The hash by which a trace knows a source file.
#include "events/stacks.h"

#include <endian.h>

static uint64_t mix(uint64_t word, uint64_t hash)
{
    __uint128_t product = (__uint128_t)(word ^ 0x2d358dccaa6c78a5) * (hash ^ 0x9e3779b97f4a7c15);
    return (uint64_t)product ^ (uint64_t)(product >> 64);
}

uint64_t source_hash(const void *bytes, size_t size)
{
    const uint8_t *at = bytes;
    uint64_t hash = size, rest = 0;
    for (uint64_t word; size >= sizeof word; at += sizeof word, size -= sizeof word) {
        memcpy(&word, at, sizeof word);
        hash = mix(le64toh(word), hash);
    }
    while (size)
        rest = rest << 8 | at[--size];
    return mix(rest, hash);
}
