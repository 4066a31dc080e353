// The numbers in ccviz's own sections, for their writer and their reader. Each is kept for ever: a new
// meaning takes a new number, which older readers pass over. docs/trace-file.md describes them.
#pragma once

#include "events/event.h"
#include "events/facts.h"

#define OWN_MAGIC "ccviz"

enum {
    OWN_VERSION = 1, // rises only where an older reader would misread a section
};

// The fields of a section. Each definition takes the next id of its kind, from 1; id 0 is none.
enum own_field {
    OWN_STRING = 1,
    OWN_MODULE = 2,   // name, path, kind, build id, source of debug symbols
    OWN_FUNCTION = 3, // name, module, file, line, address
    OWN_FRAME = 4,    // function, address, file, line, inlined
    OWN_STACK = 5,    // frame, its own id less its caller's
    OWN_EVENTS = 6,
    OWN_FACTS = 7,
    OWN_REPLACED_STACK = 20, // a stack, and the one that every event means by it
};

// The fields of OWN_FACTS, beside those of own_scalars.
enum own_fact {
    OWN_CORE_PLACE = 1, // core, physical core, cache, socket, node, capacity, type
    OWN_ONLINE = 2,     // a list of cores, as text
    OWN_DETAIL = 3,     // label, value
    OWN_WARNING = 4,
    OWN_CALL_COUNT = 5, // function, module, calls
    OWN_SOURCE = 6,     // file, hash
    OWN_SPAN = 7,       // first, last
    OWN_CORE_SPAN = 8,  // first, last, core: how far it is known to have been recorded
};

enum own_scalar_type {
    OWN_FLAG,
    OWN_TEXT,
    OWN_U32,
    OWN_U64,
    OWN_COUNTER,
};

// A fact that is one number, and where this build keeps it.
struct own_scalar {
    uint32_t field;
    enum own_scalar_type type;
    size_t offset;
};

extern const struct own_scalar own_scalars[];
extern const size_t own_scalar_count;

// An event is the time since the one before, its code, a mask of the parts that it has, and those parts.
enum own_part {
    PART_CORE, // plus 1, so that 0 is none
    PART_TID,
    PART_NAME,
    PART_STACK,
    PART_AMOUNT,
    PART_DETAIL,
    PART_OTHER_TID,
    PART_OTHER_NAME,
    PART_FROM_CORE,
    PART_TO_CORE,
    PART_COUNT,
};

struct own_kind {
    uint8_t code;
    uint8_t largest_detail;
    uint16_t parts;  // beyond a core, a tid, a name and a detail
    bool needs_core; // otherwise it may have none
    bool is_state;   // says how things stand, so it is neither time zero nor the trace's end
    const char *name;
};

extern const struct own_kind own_kinds[EVENT_RESUME + 1];

static inline uint64_t zigzag(int64_t value)
{
    return (uint64_t)value << 1 ^ (uint64_t)(value >> 63);
}

static inline int64_t unzigzag(uint64_t value)
{
    return (int64_t)(value >> 1 ^ -(value & 1));
}
