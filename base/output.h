// An output file that appears whole or not at all: it is written under a fresh name beside its place, then
// renamed. A symbolic link at that place is replaced, never followed.
#pragma once

#include "base/buffer.h"
#include "base/error.h"

#include <stdio.h>
#include <sys/types.h>

struct output {
    FILE *stream;
    char *path;
    char *temporary_path; // NULL for standard output, a pipe or a device
};

// "-" is standard output. The umask applies to `mode`.
MUST_CHECK struct ccviz_error *output_open(struct output *output, const char *path, mode_t mode);

// Reports any write that failed, or puts the file in its place.
MUST_CHECK struct ccviz_error *output_commit(struct output *output);

// Removes what was not committed. Accepts all zeros.
void output_close(struct output *output);

#define AUTO_OUTPUT AUTO(output_close)

MUST_CHECK struct ccviz_error *output_save(const char *path, const struct buffer *contents);
