// Adds names to a trace that ccviz wrote. The file keeps every byte, and gains a section that replaces its
// stacks.
#pragma once

#include "base/error.h"
#include "symbols/rename.h"

// All zeros is empty.
struct symbolized {
    struct trace_facts facts;
    struct renaming renaming;
    bool written; // false where no name was gained
};

MUST_CHECK struct ccviz_error *dat_symbolize(const char *path, const char *output_path, text_array places,
                                             struct symbolized *outcome);
void symbolized_free(struct symbolized *outcome);
