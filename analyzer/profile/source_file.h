// Finds, on this machine, a source file that a trace names.
#pragma once

#include "analyzer/profile/source.h"
#include "base/buffer.h"

// Puts the file in `contents`, and gives the path that it was found at, which the caller frees; or NULL.
char *source_file_read(const char *recorded_path, const struct source_access *access,
                       struct buffer *contents);
