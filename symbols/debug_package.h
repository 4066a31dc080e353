// Where a distribution keeps the debug symbols of a file that it installed on this machine.
#pragma once

#include "symbols/elf_file.h"

// All zeros until it is first needed.
struct package_lists {
    struct buffer text; // each of dpkg's lists of files, after a line with its own name
    bool sought;
};

// "the package libc6-dbg, or DEBUGINFOD_URLS=https://debuginfod.debian.net". NULL where the file is no
// distribution's. The caller frees it.
char *debug_source_of(struct package_lists *lists, const char *path, const struct elf_file *file);
