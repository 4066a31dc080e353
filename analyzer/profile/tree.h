// A tree of weighted paths, of which every view of samples is a walk. Its nodes stand in depth-first order
// with the heaviest sibling first, so a subtree is a run of indexes and no walk needs recursion.
#pragma once

#include "base/array.h"
#include "base/map.h"

// Of the CPU: samples and the sum of their periods. Off the CPU: waits and their nanoseconds.
struct weight {
    int64_t samples;
    int64_t amount; // what shares are taken of
};

static inline void weight_add(struct weight *sum, struct weight more)
{
    sum->samples += more.samples;
    sum->amount += more.amount;
}

struct cost {
    struct weight total; // inclusive: once a sample, however deep the recursion
    struct weight self;  // exclusive
};

#define TREE_TOP 0          // the node above the roots; it has no label
#define NO_LABEL UINT32_MAX // of that node, and of a process's

struct node {
    uint32_t label;   // usually a function
    uint32_t process; // a thread that stands for it (see struct profile), or NO_THREAD for several
    uint32_t parent;
    uint32_t end;   // its subtree is the nodes from itself up to this one
    uint32_t depth; // 1 for a root
    struct cost cost;
};

struct tree {
    ARRAY(struct node) nodes;
    struct map children; // only while it is being built
};

#define tree_each_child(child, tree, node)                                   \
    for (uint32_t child = (node) + 1; child < (tree)->nodes.items[node].end; \
         child = (tree)->nodes.items[child].end)

// To build one: start it, find or add nodes and give them their own weights, then finish it, which moves
// them.
void tree_start(struct tree *tree);
uint32_t tree_process(struct tree *tree, uint32_t process); // a root
uint32_t tree_child(struct tree *tree, uint32_t parent, uint32_t label);
void tree_finish(struct tree *tree);
void tree_free(struct tree *tree);

#define AUTO_TREE AUTO(tree_free)

// Sums nodes' costs by a key below `key_count`, counting a sample once where a key recurs on its path. Offer
// the nodes in rising order.
struct cost_sums {
    struct cost *costs; // by key
    uint32_t *counted_until;
};

struct cost_sums cost_sums_new(size_t key_count);
void cost_sums_add(struct cost_sums *sums, uint32_t key, const struct tree *tree, uint32_t node);
void cost_sums_free(struct cost_sums *sums);

#define AUTO_COST_SUMS AUTO(cost_sums_free)
