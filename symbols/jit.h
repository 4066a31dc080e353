// The names that a runtime gives to the code that it makes: a perf map, or a jitdump.
#pragma once

#include "symbols/symbol_table.h"

// Where one process's are. The descriptors are -1 where there is none.
struct jit_files {
    int folder; // the process's /tmp, which so outlasts its mount namespace
    int dump;
    int32_t pid; // as the process knows itself
    uid_t owner; // -1 where unknown
};

// `root` is "" or, for a live process, "/proc/PID/root".
void jit_find_folder(struct jit_files *jit, int32_t pid, const char *root);

// A runtime maps its jitdump, executable, to tell profilers where it is.
bool jit_is_dump(const char *path);
void jit_open_dump(struct jit_files *jit, const char *root, const char *path);

bool jit_read_symbols(const struct jit_files *jit, struct symbol_table *table); // false where it has no file
void jit_close(struct jit_files *jit);

struct jit_function {
    char *name, *file; // the file may be NULL
    uint32_t line;
};

// Takes a runtime's decorations apart, so that all the tiers of one function have one name.
struct jit_function jit_function_of(const char *symbol);
void jit_function_free(struct jit_function *function);
