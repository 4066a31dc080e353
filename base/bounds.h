// The limits of what ccviz reads, set well above real use. docs/limits.md lists them for users.
#pragma once

enum {
    MAX_CORES = 8192, // the kernel's own limit
    MAX_THREADS = 4000000,
    MAX_STACK_DEPTH = 4096,
    MAX_NAME_BYTES = 1 << 16,
    MAX_LINE_BYTES = 1 << 20,
    MAX_PREAMBLE_BYTES = 1 << 20,    // of text before a trace
    MAX_EXPANSION = 1000,            // plain bytes for each compressed one,
    FREE_EXPANSION_BYTES = 16 << 20, // beyond this many
};
