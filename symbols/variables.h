// Names the global variable at an address of a process, from its binaries' symbol tables.
#pragma once

#include "symbols/code_map.h"

// All zeros has read no table.
struct variables {
    ARRAY(struct symbol_table) by_binary;
    struct map is_read, names; // by binary; by binary and address
};

// As "table", or "stats+0x28" inside it. NO_STRING for the heap, a stack, or a binary with no such symbol.
string_id variables_name(struct variables *variables, struct code_map *code, int32_t pid, uint64_t address,
                         struct strings *strings);
void variables_free(struct variables *variables);
