// One body of code that processes run: a file, the vdso, the kernel, or what a JIT made. Nothing of it is
// read until a sample falls in it.
#pragma once

#include "events/facts.h"
#include "symbols/address_space.h"
#include "symbols/debug_info.h"
#include "symbols/symbol_table.h"
#include "symbols/unwind.h"

enum binary_kind {
    BINARY_UNKNOWN, // stands for every address that nothing is mapped at
    BINARY_FILE,
    BINARY_VDSO,
    BINARY_KERNEL,
    BINARY_JIT,
    BINARY_PROBES, // the page where the kernel runs the instructions that uprobes displace
};

enum binary_state {
    BINARY_UNOPENED,
    BINARY_FOUND,
    BINARY_ABSENT,
    BINARY_DIFFERENT, // from the one that ran
    BINARY_UNCHECKED, // there, but the trace has neither its build id nor its inode
};

struct binary {
    enum binary_kind kind;
    enum binary_state state;
    bool live;
    char *path;
    struct build_id expected_id;
    uint64_t expected_inode;
    time_t in_place_since; // live, where the file is known not to have been deleted: the recording's start

    struct elf_file *file, *debug_file;
    Dwarf_CFI *unwind_tables;
    struct symbol_table symbols;
    struct debug_info *debug_info;
    bool debug_info_sought, detailed;

    struct {
        char *anchor; // a symbol whose address during the recording is known
        uint64_t anchor_address;
    } kernel;
    struct {
        int folder; // the process's /tmp, which so outlasts its mount namespace
        int32_t pid;
        uid_t owner;
    } jit;
};

NEVER_NULL struct binary *binary_new(enum binary_kind kind, const char *path, bool live);
void binary_free(struct binary *binary);

// Finds its files and reads its symbol table. `region` is where the process has it; the kernel needs neither.
void binary_open(struct binary *binary, int32_t pid, const struct region *region);

// Reads what is slow to get, or not whole until the recording's end: DWARF, kernel symbols, JIT maps.
void binary_read_details(struct binary *binary, struct strings *strings);

// As unwind_rule_at. The address is the file's own.
struct unwind_rule *binary_unwind_rule(struct binary *binary, const struct machine *machine, uint64_t address,
                                       struct strings *strings);

// Fills in the frames at an address, the outermost first, and says how many there are. What ran was at
// `address - is_return`.
size_t binary_frames(const struct binary *binary, uint64_t address, bool is_return, struct trace_facts *facts,
                     struct frame frames[static MAX_INLINE_DEPTH]);
