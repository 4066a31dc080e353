// Just My Code: which functions are the user's own, and which the system's or a framework's.
#pragma once

#include "analyzer/profile/names.h"

// By function id; the caller frees it. With `globs`, a function is the user's where one matches its name,
// module or source file.
NEVER_NULL bool *my_code_find(const struct model *model, struct text_list globs);
