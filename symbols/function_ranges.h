// Where a binary's functions begin and end, by its unwind tables, which stripping leaves in place.
#pragma once

#include "symbols/symbol_table.h"

// Adds a symbol with an empty name for each entry of .eh_frame.
void function_ranges_add(struct symbol_table *table, const struct elf_file *file);
