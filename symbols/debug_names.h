// Whole names for the functions and source files that DWARF names in parts. The caller frees them.
#pragma once

#include "base/memory.h"

#include <elfutils/libdw.h>

bool debug_tag_is_scope(int tag); // a namespace, a class, a function: what may have functions in it

char *debug_function_name(Dwarf_Die *function);             // "shop::Cart::total"; NULL where it has none
char *debug_source_path(Dwarf_Die *unit, const char *file); // NULL for NULL
