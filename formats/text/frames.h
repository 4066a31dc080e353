// Stack frames that a text names, which need no binary.
#pragma once

#include "base/cursor.h"
#include "events/facts.h"
#include "formats/text/span.h"

struct named_frame {
    struct span function; // empty or "[unknown]" where it has no symbol
    struct span path;     // of its module; empty where not told
    enum module_kind kind;
    uint64_t address;
    bool inlined;
    bool is_symbol;             // as the linker has it, to be demangled
    struct span build_id, file; // these and the lines may be all zeros
    uint32_t first_line, line;
};

// The text in a field of bytes, which may be absent.
static inline struct span span_over(struct cursor bytes)
{
    return bytes.at ? (struct span){(const char *)bytes.at, (const char *)bytes.end} : SPAN("");
}

uint32_t add_named_frame(struct trace_facts *facts, struct named_frame frame);
