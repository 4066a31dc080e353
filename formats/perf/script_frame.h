// Finds the frame among what perf script prints after an event's name. Its order there is: the tracepoint's
// fields, addr, data_src, weight, ip, sym, dso, registers, branches, the instruction, phys_addr, page sizes.
// Only the width of a column tells which it is.
#pragma once

#include "formats/text/span.h"

enum {
    IP_COLUMNS = 17 // with the blank before it
};

// Takes an address and the blanks round it.
bool take_frame_address(struct span *text, uint64_t *address);

// "7f443cc6f090 main+0x1c (/usr/bin/server)", where all but the address may be absent.
bool is_frame_text(struct span text);

// Where the first word stands that is as wide as an ip, with the blanks before it; the text's end with none.
const char *first_address_column(struct span text);

// The ip, sym and dso of an event that has no stack; empty where there are none. The text starts where the
// column before it ends.
struct span find_own_frame(struct span text, bool is_tracepoint);

// The line after a stack, where it holds only registers or an instruction.
bool is_stack_trailer(struct span line);
