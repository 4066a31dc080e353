// What DWARF says of an address: its source line, and the functions that were inlined there.
#pragma once

#include "base/intern.h"
#include "symbols/debuginfod.h"

#include <elfutils/libdw.h>

enum {
    MAX_INLINE_DEPTH = 64
};

struct source_place {
    string_id file;
    uint32_t line;
};

struct source_frame {
    string_id function;
    string_id signature; // with its parameters, where a C++ symbol gives them
    bool is_lambda;
    struct source_place definition;
    struct source_place running;
};

struct debug_info;

// NULL where the file has none. The file and the strings must outlive it.
struct debug_info *debug_info_open(const struct elf_file *file, struct strings *strings,
                                   struct debuginfod *servers);
void debug_info_close(struct debug_info *info); // accepts NULL

// Fills in the real function and then those inlined into it, and says how many there are: at least one, of
// which perhaps nothing is known.
size_t debug_info_frames(struct debug_info *info, uint64_t address,
                         struct source_frame frames[static MAX_INLINE_DEPTH]);

Dwarf_CFI *debug_info_unwind_tables(struct debug_info *info); // its .debug_frame, or NULL
