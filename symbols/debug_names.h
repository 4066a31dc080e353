// Whole names for the functions and source files that DWARF names in parts. The caller frees them.
#pragma once

#include "base/memory.h"

#include <elfutils/libdw.h>

bool debug_tag_is_scope(int tag); // a namespace, a class, a function: what may have functions in it

// Whether it is the body of a C++ lambda. gcc gives the file and line only to its class, `closure`.
bool debug_is_lambda(Dwarf_Die *function, Dwarf_Die *closure);

char *debug_function_name(Dwarf_Die *function);             // "shop::Cart::total"; NULL where it has none
char *debug_function_signature(Dwarf_Die *function);        // as function_signature_of
char *debug_source_path(Dwarf_Die *unit, const char *file); // NULL for NULL
