// A function's source, with each line's samples.
#pragma once

#include "analyzer/profile/names.h"

struct source_access {
    struct text_list directories; // searched first, for ever shorter ends of the recorded path
    // Asked about each regular file before it is opened, with its links resolved. NULL allows all.
    bool (*may_read)(void *context, const char *real_path);
    void *context;
    const char *search; // keeps just the lines that it finds; may be NULL
};

// Table "lines": "line", the costs (null on a line with no samples, highlighted otherwise) and "text". Where
// the file cannot be had, just the sampled lines, with a warning. An error where the trace knows no line of
// it.
MUST_CHECK struct ccviz_error *source_query(const struct profile *profile, uint32_t function,
                                            const struct source_access *access, struct result **result);
