// Samples of the test's own thread, taken without perf.
#pragma once

#include "collector/samples/processes.h"

struct own_stack {
    uint64_t registers[64];
    uint8_t memory[32 << 10];
    struct raw_stack raw;
};

void own_stack_take(struct own_stack *sample); // its innermost frame is this function's

// "main > run > work", outermost first, with a * after each that was inlined. It lasts until the next call.
const char *stack_text(const struct trace_facts *facts, uint32_t stack);
