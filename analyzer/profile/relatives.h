// Who calls a function and whom it calls, with the samples of each such pair.
#pragma once

#include "analyzer/profile/names.h"

enum role {
    ROLE_CALLER,   // the function's cost where `other` called it
    ROLE_FUNCTION, // its whole cost; `other` is itself
    ROLE_CALLEE,   // the cost of `other` where the function called it
};

struct relative {
    uint32_t function, other;
    enum role role;
    struct cost cost;
};

typedef ARRAY(struct relative) relative_array;

// Within a node's subtree, of one function or with NO_FUNCTION of all: by function, role, and heaviest first.
relative_array relatives_of(const struct tree *tree, uint32_t top, uint32_t function);
