// The table by which Go's runtime names and unwinds its own stacks (.gopclntab). Stripping leaves it in
// place.
#pragma once

#include "base/cursor.h"
#include "symbols/symbol_table.h"
#include "symbols/unwind.h"

// It borrows its file. All zeros has no function.
struct go_table {
    uint64_t text_start;
    uint32_t function_count;
    uint8_t instruction_bytes; // the unit of its distances in code
    bool has_start_lines;      // since Go 1.20
    struct cursor names, units, files, values, functions;
};

struct go_place {
    const char *file; // NULL where unknown
    uint32_t line;
};

struct go_table go_table_find(const struct elf_file *file); // of Go 1.18 and later
void go_table_add_symbols(const struct go_table *go, struct symbol_table *table);

// The function's beginning, and the line at the address. False outside Go's code.
bool go_table_places(const struct go_table *go, uint64_t address, struct go_place *definition,
                     struct go_place *running);

struct unwind_rule *go_table_unwind_rule(const struct go_table *go, const struct machine *machine,
                                         uint64_t address); // as unwind_rule_at
