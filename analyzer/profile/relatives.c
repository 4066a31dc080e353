// Sums a tree's costs by pair of caller and callee.
#include "analyzer/profile/relatives.h"

struct pair {
    uint32_t caller, callee; // with NO_FUNCTION for a caller, it stands for all calls of the callee
    struct cost cost;
    uint32_t counted_until;
};

struct pairs {
    ARRAY(struct pair) all;
    struct map places;
};

static void add_call(struct pairs *pairs, uint32_t caller, const struct tree *tree, uint32_t node)
{
    uint32_t callee = tree->nodes.items[node].label;
    if (map_get(&pairs->places, map_key(caller, callee)) == MAP_ABSENT) {
        map_put(&pairs->places, map_key(caller, callee), pairs->all.count);
        array_push(&pairs->all, {caller, callee});
    }
    struct pair *pair = &pairs->all.items[map_get(&pairs->places, map_key(caller, callee))];
    cost_sums_add(&(struct cost_sums){&pair->cost, &pair->counted_until}, 0, tree, node);
}

static int by_function_and_role(const void *left, const void *right)
{
    const struct relative *a = left, *b = right;
    if (a->function != b->function)
        return COMPARE(a->function, b->function);
    if (a->role != b->role)
        return COMPARE(a->role, b->role);
    return COMPARE(b->cost.total.amount, a->cost.total.amount) ?: COMPARE(a->other, b->other);
}

relative_array relatives_of(const struct tree *tree, uint32_t top, uint32_t function)
{
    const struct node *nodes = tree->nodes.items;
    bool all = function == NO_FUNCTION;
    struct pairs pairs = {0};
    for (uint32_t node = top; node < nodes[top].end; node++) {
        uint32_t callee = nodes[node].label, caller = nodes[nodes[node].parent].label;
        if (callee != NO_LABEL && (all || callee == function))
            add_call(&pairs, NO_FUNCTION, tree, node);
        if (caller != NO_LABEL && (all || callee == function || caller == function))
            add_call(&pairs, caller, tree, node);
    }
    relative_array relatives = {0};
    array_each (pair, &pairs.all) {
        if (pair->caller == NO_FUNCTION) {
            array_push(&relatives, {pair->callee, pair->callee, ROLE_FUNCTION, pair->cost});
            continue;
        }
        if (all || pair->callee == function)
            array_push(&relatives, {pair->callee, pair->caller, ROLE_CALLER, pair->cost});
        if (all || pair->caller == function)
            array_push(&relatives, {pair->caller, pair->callee, ROLE_CALLEE, pair->cost});
    }
    array_free(&pairs.all);
    map_free(&pairs.places);
    array_sort(&relatives, by_function_and_role);
    return relatives;
}
