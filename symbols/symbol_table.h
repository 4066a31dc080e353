// The functions of one binary, the kernel or a JIT, sorted once so that each look-up is a binary search.
#pragma once

#include "symbols/elf_file.h"

struct symbol {
    uint64_t start, end;
    const char *name; // lives as long as the table and its files
    uint32_t rank;    // of several names for one address, the highest is shown
    bool sized;       // otherwise it ends where the next begins, at the latest
};

// All zeros is empty.
struct symbol_table {
    ARRAY(struct symbol) symbols;
    ARRAY(char *) texts;
};

// Adds every function under each of its names. The file may be NULL.
void symbol_table_add_elf(struct symbol_table *table, const struct elf_file *file);
void symbol_table_add_plt(struct symbol_table *table, const struct elf_file *file); // "memcpy@plt"

// Both take over the text. The kernel's symbols are moved so that `anchor`, if not NULL, is at that address.
void symbol_table_add_kallsyms(struct symbol_table *table, char *text, const char *anchor,
                               uint64_t anchor_address);
void symbol_table_add_perf_map(struct symbol_table *table, char *text);

// Call it after adding and before finding. Keeps one name for each address.
void symbol_table_sort(struct symbol_table *table);
const struct symbol *symbol_table_find(const struct symbol_table *table, uint64_t address); // or NULL

void symbol_table_free(struct symbol_table *table);
