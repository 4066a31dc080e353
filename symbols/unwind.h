// One step of unwinding: from a frame's registers to its caller's. libdw works out the rule for an address
// once; applying it takes no allocation and no search.
#pragma once

#include "symbols/machine.h"

#include <elfutils/libdw.h>

struct registers {
    uint64_t values[MAX_REGISTERS]; // by DWARF number
    uint64_t known;                 // a bit for each
};

// The copy of a thread's stack.
struct stack_copy {
    uint64_t start;
    const uint8_t *bytes;
    size_t size;
};

enum unwind_result {
    UNWIND_CALLER,
    UNWIND_INTERRUPTED, // by a signal: the new program counter is exact, not a return address
    UNWIND_OUTERMOST,
    UNWIND_FAILED,
};

struct unwind_rule;

// NULL where the tables, which may be NULL, do not cover the address. The caller frees it.
struct unwind_rule *unwind_rule_at(Dwarf_CFI *tables, const struct machine *machine, uint64_t address);

// For code that has moved the stack pointer down by `frame_bytes` since it was called, and for a stack's
// first.
NEVER_NULL struct unwind_rule *unwind_rule_fixed(const struct machine *machine, uint32_t frame_bytes);
NEVER_NULL struct unwind_rule *unwind_rule_outermost(void);

// Where it fails for want of the return address, the stack pointer is left at the frame's end.
enum unwind_result unwind_by_rule(const struct unwind_rule *rule, const struct machine *machine,
                                  const struct stack_copy *memory, struct registers *registers);

// Two guesses for code that has no tables: that it keeps a frame pointer, or has not touched the stack.
enum unwind_result unwind_by_frame_pointer(const struct machine *machine, const struct stack_copy *memory,
                                           struct registers *registers);
enum unwind_result unwind_frameless(const struct machine *machine, const struct stack_copy *memory,
                                    struct registers *registers);
