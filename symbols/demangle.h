// From a linker's symbol to the name that the programmer wrote.
#pragma once

#include "base/memory.h"

// C++ and Rust names are demangled, without parameters. A symbol's version, and the suffix of a compiler's
// copy or part of a function (".cold", ".isra.0"), are dropped. The caller frees the result.
NEVER_NULL char *function_name_of(const char *symbol);

// A C++ name with its parameters, which tells overloads apart. NULL for any other symbol.
char *function_signature_of(const char *symbol);
