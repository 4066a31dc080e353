// An output file that appears whole or not at all: it is written with no name beside its place, then put
// there. A pipe, a device or an open descriptor, as in `-o >(cmd)`, is written directly.
#pragma once

#include "base/buffer.h"
#include "base/error.h"

#include <stdio.h>
#include <sys/types.h>

struct output {
    FILE *stream;
    char *path;           // as it was given
    char *place;          // where its links lead; NULL for a stream
    char *temporary_path; // only on a file system that has no nameless files
};

// "-" is standard output. The umask applies to `mode`. A symbolic link is followed if it is the user's own or
// root's; anyone else's is replaced.
MUST_CHECK struct ccviz_error *output_open(struct output *output, const char *path, mode_t mode);

// For a file that root writes where a user says: any link at its place is replaced, never followed.
MUST_CHECK struct ccviz_error *output_open_exactly(struct output *output, const char *path, mode_t mode);

bool output_is_stream(const char *path);

// Reports any write that failed, or puts the file in its place.
MUST_CHECK struct ccviz_error *output_commit(struct output *output);

// Removes what was not committed. Accepts all zeros.
void output_close(struct output *output);

#define AUTO_OUTPUT AUTO(output_close)

MUST_CHECK struct ccviz_error *output_save(const char *path, const struct buffer *contents);
