// A profile's stacks, in the forms that other profilers' viewers read. A failed write shows in ferror.
#pragma once

#include "analyzer/profile/profile.h"

#include <stdio.h>

// "process;outer;inner 12", a line for each distinct stack: its samples, or its microseconds blocked. Adds to
// the warnings of `notes` what the format cannot hold.
void export_folded(FILE *stream, const struct profile *profile, struct result *notes);

// The warnings of `notes` become the file's comments.
void export_pprof(FILE *stream, const struct profile *profile, struct result *notes);
