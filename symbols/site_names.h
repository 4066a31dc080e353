// Turns an address in a binary into frames, and decides which of them are of one function.
#pragma once

#include "symbols/binary.h"

// What tells a function from others of its name, module and file.
struct overload {
    uint32_t function;
    uint32_t next; // of the same name; MAP_ABSENT after the last
    string_id signature;
};

// All zeros but for the facts is ready for use, until their stacks are replaced.
struct site_names {
    struct trace_facts *facts;
    ARRAY(struct overload) overloads;
    struct map first_overloads;
};

void site_names_free(struct site_names *names);

// Fills in the frames at an address, the outermost first, and says how many there are. What ran was at
// `address - is_return`.
size_t site_names_frames(struct site_names *names, struct binary *binary, uint64_t address, bool is_return,
                         struct frame frames[static MAX_INLINE_DEPTH]);
