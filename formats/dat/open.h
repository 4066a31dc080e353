// Reads a trace.dat's headers, whichever its version.
#pragma once

#include "formats/dat/file.h"

// dat_file_close frees the file, also after an error.
MUST_CHECK struct ccviz_error *dat_file_open(struct dat_file *file, const struct input *input,
                                             struct trace_facts *facts);
