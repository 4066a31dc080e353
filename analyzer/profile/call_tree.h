// The call tree: a profile's tree, folded, rooted and inverted as asked. The same profile and shape always
// give the same node numbers, so a page may ask for a node's children later.
#pragma once

#include "analyzer/profile/names.h"

// All zeros is the usual tree: Just My Code, with a root for each process.
struct tree_shape {
    bool external;            // fold nothing
    struct text_list my_code; // globs of modules, files or functions that replace the usual rule
    bool rooted;              // the one root is `root`, with all its outermost calls merged
    uint32_t root;
    bool
        for_hot_path; // a root for each program, not each process; and calls out of the user's code are named
    bool inverted;    // each function that samples ended in, with its callers below it
    // An inverted tree can be far larger than the profile. It is not grown below a node under this share.
    double least_percent;
    uint32_t most_levels; // nor beyond this many functions deep, unless it is 0
};

// It borrows the profile, and the shape's globs. Off the CPU, calls out of the user's code are always named.
// Once built it is only read.
struct call_tree {
    const struct profile *profile;
    struct tree_shape shape;
    uint32_t *process_counts; // by the process that stands for a program; NULL where none are merged
    struct tree tree;         // labels are functions
    bool *mine;               // by function id: the user's own code
    bool folded, inverted;
    bool lacks_my_code; // so it is not folded, though that was asked for
};

void call_tree_build(struct call_tree *calls, const struct profile *profile, const struct tree_shape *shape);
void call_tree_free(struct call_tree *calls); // accepts all zeros

#define AUTO_CALL_TREE AUTO(call_tree_free)

// The last node of the hot path from `node`; the path is its ancestors.
uint32_t call_tree_hot_end(const struct call_tree *calls, uint32_t node);

// Which rows to give. All zeros is the whole tree.
struct tree_window {
    uint32_t node;  // the first row; TREE_TOP has none, so the roots come first. Must be in the tree
    uint32_t depth; // levels below the first rows, if `limited`. A node and its children is 1
    bool limited;
    bool hot_path;      // whatever the limits, opens each node of the hot path from `node`, and highlights it
    const char *search; // just the functions found, highlighted, and the way to them
    double least_percent; // leaves out smaller rows, and counts them
};

// Table "calltree". A row's id is its node; so is its "node" column, beside "level", "function" (an id, or
// null for a process), "has_children" and "hot".
NEVER_NULL struct result *call_tree_query(const struct call_tree *calls, const struct tree_window *window);

// A table "hot_path" with the same columns: of the tree of this shape, made for a hot path. A row's id is its
// function, or NO_FUNCTION.
NEVER_NULL struct table *hot_path_table(const struct call_tree *calls);
