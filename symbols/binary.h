// One body of code that processes run: a file, the vdso, the kernel, or what a JIT made. Nothing of it is
// read until a sample falls in it.
#pragma once

#include "events/facts.h"
#include "symbols/address_space.h"
#include "symbols/debug_info.h"
#include "symbols/debug_package.h"
#include "symbols/go_table.h"
#include "symbols/jit.h"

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

// What all the binaries of a recording share.
struct binary_context {
    struct strings *strings;
    struct debuginfod servers;
    struct package_lists packages;
    bool is_this_kernel; // so its vdso is this machine's too
};

struct binary {
    struct binary_context *context;
    enum binary_kind kind;
    enum binary_state state;
    bool live;
    char *path;
    char *run_as; // the name of a link by which the program was started
    struct build_id expected_id;
    uint64_t expected_inode;
    time_t in_place_since; // live, where the file is known not to have been deleted: the recording's start

    struct elf_file *file, *debug_file, *mini_debug_file;
    Dwarf_CFI *unwind_tables;
    struct go_table go;
    struct symbol_table symbols, ranges;
    struct debug_info *debug_info;
    string_id debug_source; // see struct module
    bool debug_info_sought, debug_source_sought, ranges_sought, detailed;

    struct {
        char *anchor; // a symbol whose address during the recording is known
        uint64_t anchor_address;
    } kernel;
    struct jit_files jit;
};

NEVER_NULL struct binary *binary_new(struct binary_context *context, enum binary_kind kind, const char *path,
                                     bool live);
void binary_free(struct binary *binary);

// Finds its files and reads its symbol table. `region` is where the process has it; the kernel needs neither.
void binary_open(struct binary *binary, int32_t pid, const struct region *region);

// The same for naming alone, from a file that may hold just its debug information. Takes over the file.
void binary_open_for_names(struct binary *binary, struct elf_file *file);

// Reads what is slow to get, or not whole until the recording's end: DWARF, kernel symbols, JIT maps.
void binary_read_details(struct binary *binary);

// As unwind_rule_at. The address is the file's own.
struct unwind_rule *binary_unwind_rule(struct binary *binary, const struct machine *machine,
                                       uint64_t address);

// The function that holds an address, as far as the unwind tables tell: with no name. NULL where they do not.
const struct symbol *binary_function_range(struct binary *binary, uint64_t address);

const char *binary_name(const struct binary *binary); // of its module: "libc.so.6", "kernel"

bool is_running_kernel(const struct build_id *id);
