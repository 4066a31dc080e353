// The stack that perf script prints under or beside an event, innermost frame first.
#pragma once

#include "formats/text/frames.h"

struct frame_line {
    struct span text;
    bool inlined; // as its source line says, with -F +srcline
};

// Start from {facts}.
struct script_stack {
    struct trace_facts *facts;
    ARRAY(struct frame_line) lines;
    unsigned columns; // of enum script_column, that some frame has had
    struct map frame_by_line;
};

// The stack of the lines gathered so far, which are then forgotten.
uint32_t script_stack_finish(struct script_stack *stack);

void script_stack_free(struct script_stack *stack);
