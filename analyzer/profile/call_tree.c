// Gives a profile's tree the shape that was asked for: rooted, folded, inverted.
#include "analyzer/profile/call_tree.h"

#include "analyzer/profile/my_code.h"

#define OUTSIDE UINT32_MAX // a node that is not under the chosen root

static bool holds_my_code(const struct call_tree *calls, const struct tree_shape *shape)
{
    const struct tree *whole = &calls->profile->tree;
    uint32_t inside_until = shape->rooted ? 0 : whole->nodes.count;
    for (uint32_t i = 0; i < whole->nodes.count; i++) {
        const struct node *node = &whole->nodes.items[i];
        if (shape->rooted && node->label == shape->root)
            inside_until = MAX(inside_until, node->end);
        if (i < inside_until && node->label != NO_LABEL && calls->mine[node->label])
            return true;
    }
    return false;
}

// What each function is shown as. The marks for a missing or cut stack stay: they are not code.
static uint32_t *shown_functions(const struct call_tree *calls)
{
    const struct model *model = calls->profile->model;
    uint32_t *shown = allocate(function_count(model), sizeof *shown);
    for (uint32_t function = 0; function < function_count(model); function++) {
        bool stays = !calls->folded || calls->mine[function] || function == function_no_stack(model) ||
                     function_is_truncation(model, function);
        shown[function] = stays ? function : function_external(model);
    }
    return shown;
}

// The one process that a function was sampled in, or NO_THREAD.
static uint32_t only_process(const struct tree *whole, uint32_t function)
{
    uint32_t process = NO_THREAD;
    array_each (node, &whole->nodes) {
        if (node->label != function || node->process == process)
            continue;
        if (process != NO_THREAD)
            return NO_THREAD;
        process = node->process;
    }
    return process;
}

static void reshape(const struct call_tree *calls, const struct tree_shape *shape, struct tree *tree)
{
    const struct tree *whole = &calls->profile->tree;
    uint32_t external = function_external(calls->profile->model);
    AUTO_FREE uint32_t *shown = shown_functions(calls),
                       *places = allocate(whole->nodes.count, sizeof *places);
    tree_start(tree);
    if (shape->rooted) {
        tree->nodes.items[TREE_TOP].process = only_process(whole, shape->root);
        places[TREE_TOP] = OUTSIDE;
    }
    for (uint32_t i = TREE_TOP + 1; i < whole->nodes.count; i++) {
        const struct node *node = &whole->nodes.items[i];
        uint32_t above = places[node->parent];
        if (above == OUTSIDE)
            places[i] = node->label == shape->root ? tree_child(tree, TREE_TOP, node->label) : OUTSIDE;
        else if (node->label == NO_LABEL)
            places[i] = tree_process(tree, node->process);
        else if (shown[node->label] == external && tree->nodes.items[above].label == external)
            places[i] = above;
        else
            places[i] = tree_child(tree, above, shown[node->label]);
        if (places[i] != OUTSIDE)
            weight_add(&tree->nodes.items[places[i]].cost.self, node->cost.self);
    }
}

// The samples that ended in one node, on their way out through its callers.
struct climber {
    uint32_t from; // in the upright tree: the next to add
    uint32_t at;   // in the inverted one
    struct weight weight;
};

// It grows a level at a time, since only a finished level tells which of its nodes are too small to go on
// from. A climber's weight is its node's own, until it moves on.
static void invert(const struct profile *profile, const struct tree *upright, const struct tree_shape *shape,
                   struct tree *tree)
{
    const struct node *nodes = upright->nodes.items;
    AUTO_ARRAY ARRAY(struct climber) climbers = {0};
    tree_start(tree);
    tree->nodes.items[TREE_TOP].process = nodes[TREE_TOP].process;
    bool has_processes = upright->nodes.count > 1 && nodes[1].label == NO_LABEL;
    for (uint32_t i = 0; i < upright->nodes.count; i++) {
        if (!nodes[i].cost.self.samples)
            continue;
        uint32_t root = has_processes ? tree_process(tree, nodes[i].process) : TREE_TOP;
        weight_add(&tree->nodes.items[root].cost.self, nodes[i].cost.self);
        array_push(&climbers, {i, root, nodes[i].cost.self});
    }
    for (uint32_t level = 0; climbers.count && level < (shape->most_levels ?: UINT32_MAX); level++) {
        array_each (climber, &climbers) {
            struct weight *left = &tree->nodes.items[climber->at].cost.self;
            weight_add(left, (struct weight){-climber->weight.samples, -climber->weight.amount});
            climber->at = tree_child(tree, climber->at, nodes[climber->from].label);
            climber->from = nodes[climber->from].parent;
            weight_add(&tree->nodes.items[climber->at].cost.self, climber->weight);
        }
        size_t kept = 0;
        array_each (climber, &climbers)
            if (nodes[climber->from].label != NO_LABEL &&
                profile_percent(profile, tree->nodes.items[climber->at].cost.self) >= shape->least_percent)
                climbers.items[kept++] = *climber;
        climbers.count = kept;
    }
}

void call_tree_build(struct call_tree *calls, const struct profile *profile, const struct tree_shape *shape)
{
    *calls = (struct call_tree){profile, .mine = my_code_find(profile->model, shape->my_code),
                                .inverted = shape->inverted};
    calls->folded = !shape->external && holds_my_code(calls, shape);
    calls->lacks_my_code = !shape->external && !calls->folded && profile->total.samples;
    AUTO_TREE struct tree upright = {0};
    reshape(calls, shape, shape->inverted ? &upright : &calls->tree);
    if (shape->inverted)
        invert(profile, &upright, shape, &calls->tree);
    tree_finish(&calls->tree);
}

void call_tree_free(struct call_tree *calls)
{
    tree_free(&calls->tree);
    free(STEAL(calls->mine));
}

uint32_t call_tree_hot_end(const struct call_tree *calls, uint32_t node)
{
    // The heaviest child comes right after its parent.
    const struct node *nodes = calls->tree.nodes.items;
    while (node + 1 < nodes[node].end && nodes[node + 1].cost.total.amount > nodes[node].cost.self.amount)
        node++;
    return node;
}
