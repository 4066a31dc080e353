// The stack that perf script prints under or beside an event, innermost frame first.
#pragma once

#include "formats/text/frames.h"

// Start from {facts}.
struct script_stack {
    struct trace_facts *facts;
    ARRAY(struct span) lines;
    struct map frame_by_line;
};

// "7f443cc6f090 main+0x1c (/usr/bin/server)", where all but the address may be absent.
bool is_frame_text(struct span text);

// The stack of the lines gathered so far, which are then forgotten.
uint32_t script_stack_finish(struct script_stack *stack);

void script_stack_free(struct script_stack *stack);
