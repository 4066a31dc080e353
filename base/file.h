// Whole small files, and writes that finish.
#pragma once

#include "base/buffer.h"
#include "base/error.h"

// Appends the file to `contents`, refusing one beyond 256 MiB. Works on /proc and /sys, whose sizes say
// nothing.
MUST_CHECK struct ccviz_error *file_read(const char *path, struct buffer *contents);

// The text of a file that may well be absent, without its final newline; NULL where it cannot be read.
char *file_text(const char *path_format, ...) PRINTF_LIKE(1, 2);

// False, with errno set, where not all could be written.
MUST_CHECK bool write_fully(int descriptor, const void *bytes, size_t size);

// False where not all could be read.
MUST_CHECK bool read_fully_at(int descriptor, void *bytes, size_t size, uint64_t offset);

// A file with no name, for what does not fit in memory: its descriptor, or -1 with errno set.
int temporary_file_open(void);
NEVER_NULL const char *temporary_folder(void); // where it is
