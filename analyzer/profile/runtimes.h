// What languages' runtimes hide from a profile, and how to have them name the user's functions.
#pragma once

#include "analyzer/profile/names.h"

// For code that a JIT made and left unnamed: a sentence on the runtime that the profile shows.
const char *runtime_map_advice(const struct profile *profile);

// The samples in Python's interpreter, if the profile names no Python function.
struct weight unnamed_python_weight(const struct profile *profile);

// The samples that Go's runtime took on its own stack for a goroutine, and so lack that goroutine's frames.
struct weight go_system_stack_weight(const struct profile *profile);
