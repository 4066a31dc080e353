// UTF-16's code units, which JSON's escapes are too.
#pragma once

#include "base/text.h"

static inline bool utf16_starts_pair(uint16_t unit)
{
    return (unit & 0xfc00) == 0xd800;
}

// `second` counts only where the first unit starts a pair.
static inline uint32_t utf16_code_point(uint16_t first, uint16_t second)
{
    if (utf16_starts_pair(first) && (second & 0xfc00) == 0xdc00)
        return 0x10000 + ((first & 0x3ff) << 10 | (second & 0x3ff));
    return (first & 0xf800) == 0xd800 ? REPLACEMENT_CHARACTER : first;
}
