// Stack frames that a text names, which need no binary.
#pragma once

#include "events/facts.h"
#include "formats/text/span.h"

struct named_frame {
    struct span function; // empty or "[unknown]" where it has no symbol
    struct span path;     // of its module; empty where not told
    enum module_kind kind;
    uint64_t address;
    bool inlined;
};

uint32_t add_named_frame(struct trace_facts *facts, struct named_frame frame);
