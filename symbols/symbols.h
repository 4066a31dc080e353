// Turns the addresses in perf's samples into named stacks. The caller tells it, in time order, what each
// process maps; it finds the binaries, unwinds, and adds to the trace's stacks. Not for several threads.
//
// A binary is used only where its build id is the expected one, if one is expected. Code whose binary is
// absent or differs is named "[module]", and symbols_finish says so. A function that has unwind tables but no
// symbol is "module+0xADDRESS".
#pragma once

#include "events/facts.h"
#include "symbols/build_id.h"

#define KERNEL_PID (-1) // as in perf's records: the kernel's image and its modules are mapped in this process

struct symbols_options {
    const char *machine; // as uname -m says it; NULL for this one. It tells what the registers mean
    // The processes are running here, now. Their files are opened through /proc, and to keep the recording
    // light, names come from symbol tables alone until symbols_refine.
    bool live;
    bool reads_kernel_first; // live: so that its functions have names before symbols_refine too
};

// Executable memory, as a PERF_RECORD_MMAP or MMAP2 gives it.
struct mapping {
    uint64_t start, size, file_offset;
    const char *path;         // also "[vdso]", "//anon", "[kernel.kallsyms]_text"
    struct build_id build_id; // where the record has one
    uint64_t inode;           // 0 where unknown
};

// A sample's fields, with integers in this machine's order. Any of the parts may be absent.
struct raw_stack {
    int32_t pid;
    uint64_t ip; // used where neither of the others says anything
    bool in_kernel;

    const uint64_t *callchain; // innermost first, with its PERF_CONTEXT_* markers
    size_t callchain_count;

    // With user registers, the user part of the stack is unwound from `memory`.
    const uint64_t *registers; // one for each bit of the mask, in perf's order
    uint64_t register_mask;
    bool registers_are_32_bit;
    const uint8_t *memory; // from the stack pointer up
    size_t memory_bytes;

    bool may_repeat; // as where a thread blocks, so it is worth remembering
};

struct symbols;

// Adds to the stacks, strings and warnings of `facts`, which must outlive it.
NEVER_NULL struct symbols *symbols_new(struct trace_facts *facts, const struct symbols_options *options);
void symbols_free(struct symbols *symbols); // accepts NULL

// From perf.data's table of build ids, "[kernel.kallsyms]" and "[vdso]" included. Call it before any stack
// that has the file. Binaries are also sought by build id, in perf's cache (~/.debug) and /usr/lib/debug.
void symbols_expect_build_id(struct symbols *symbols, const char *path, const struct build_id *id);

void symbols_map(struct symbols *symbols, int32_t pid, const struct mapping *mapping);
// The name that the kernel gave it at its exec. Before its mappings; a live process is asked if it is not
// told.
void symbols_run_as(struct symbols *symbols, int32_t pid, const char *name);
void symbols_fork(struct symbols *symbols, int32_t parent_pid, int32_t child_pid); // equal pids do nothing
void symbols_exec(struct symbols *symbols, int32_t pid);                           // forgets its mappings
void symbols_exit(struct symbols *symbols, int32_t pid); // of its last thread; only saves memory

// These read a binary now, and not at its first sample: the one at that address, or one that is yet to run.
void symbols_read_ahead(struct symbols *symbols, int32_t pid, uint64_t address);
void symbols_read_program_ahead(struct symbols *symbols, int32_t pid, const char *path);

// Never NO_STACK. One that could not be unwound to its thread's entry hangs under stacks_truncated_root.
uint32_t symbols_stack(struct symbols *symbols, const struct raw_stack *raw);

// The global variable at that address, as "table" or "stats+0x28"; else NO_STRING.
string_id symbols_variable(struct symbols *symbols, int32_t pid, uint64_t address);

// After a live recording: replaces the facts' stacks by ones with all that debug information, the kernel and
// JIT maps can add. Returns the new id of each old stack; the caller frees it.
NEVER_NULL uint32_t *symbols_refine(struct symbols *symbols);

// Warns of the binaries that were absent or different. After a live recording, also stamps the source files.
void symbols_finish(struct symbols *symbols);
