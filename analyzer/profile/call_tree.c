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

// By process, the first of those with its name.
static uint32_t *merge_programs(struct call_tree *calls)
{
    const struct model *model = calls->profile->model;
    const struct tree *whole = &calls->profile->tree;
    uint32_t *programs = allocate(model->threads.count, sizeof *programs);
    calls->process_counts = allocate(model->threads.count, sizeof *calls->process_counts);
    AUTO(strings_free) struct strings names = {0};
    AUTO(map_free) struct map first_of_name = {0};
    tree_each_child (root, whole, TREE_TOP) {
        uint32_t process = whole->nodes.items[root].process;
        string_id name = strings_intern(&names, profile_process_name(model, process));
        if (map_get(&first_of_name, name) == MAP_ABSENT)
            map_put(&first_of_name, name, process);
        programs[process] = map_get(&first_of_name, name);
        calls->process_counts[programs[process]]++;
    }
    return programs;
}

// Where a node of the whole tree stands to the user's code.
struct kinship {
    bool mine_above, mine_below;
    bool name_below; // it has no symbol, but calls what has one outside the kernel
};

static struct kinship *kinships_of(const struct call_tree *calls)
{
    const struct tree *whole = &calls->profile->tree;
    const struct node *nodes = whole->nodes.items;
    struct kinship *kin = allocate(whole->nodes.count, sizeof *kin);
    for (uint32_t i = TREE_TOP + 1; i < whole->nodes.count; i++) {
        uint32_t caller = nodes[nodes[i].parent].label;
        kin[i].mine_above = kin[nodes[i].parent].mine_above || (caller != NO_LABEL && calls->mine[caller]);
    }
    const struct model *model = calls->profile->model;
    for (uint32_t i = whole->nodes.count - 1; i > TREE_TOP; i--) {
        uint32_t function = nodes[i].label, caller = nodes[nodes[i].parent].label;
        if (caller == NO_LABEL)
            continue;
        kin[nodes[i].parent].mine_below |= kin[i].mine_below || calls->mine[function];
        kin[nodes[i].parent].name_below |= function_is_unnamed(model, caller) &&
                                           function_describe(model, function).kind != MODULE_KERNEL &&
                                           (kin[i].name_below || !function_is_unnamed(model, function));
    }
    return kin;
}

struct folding {
    const struct call_tree *calls;
    struct tree *tree;
    const struct kinship *kin; // NULL where calls out are not named
};

// A call out, from which none of the user's code is called back, keeps its first named frame and holds all
// the rest. A stack with none of their code is not folded. So [External Code] is only ever on the way to
// something.
static uint32_t place_external(const struct folding *folding, uint32_t index, uint32_t above)
{
    const struct node *nodes = folding->calls->profile->tree.nodes.items, *node = &nodes[index];
    const struct kinship *kin = folding->kin;
    uint32_t external = function_external(folding->calls->profile->model);
    bool follows_fold = folding->tree->nodes.items[above].label == external;
    bool is_first =
        kin && (follows_fold || !kin[index].mine_above || folding->calls->mine[nodes[node->parent].label]);
    if (!kin || kin[index].mine_below || (is_first && kin[index].mine_above && kin[index].name_below))
        return follows_fold ? above : tree_child(folding->tree, above, external);
    return is_first ? tree_child(folding->tree, above, node->label) : above;
}

static void reshape(struct call_tree *calls, const struct tree_shape *shape, struct tree *tree)
{
    const struct tree *whole = &calls->profile->tree;
    uint32_t external = function_external(calls->profile->model);
    bool names_calls_out = calls->folded && (shape->for_hot_path || calls->profile->kind == PROFILE_OFF_CPU);
    AUTO_FREE struct kinship *kin = names_calls_out ? kinships_of(calls) : NULL;
    AUTO_FREE uint32_t *programs = shape->for_hot_path && !shape->rooted ? merge_programs(calls) : NULL;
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
            places[i] = tree_process(tree, programs ? programs[node->process] : node->process);
        else if (shown[node->label] == external)
            places[i] = place_external(&(struct folding){calls, tree, kin}, i, above);
        else
            places[i] = tree_child(tree, above, node->label);
        if (places[i] == OUTSIDE || !node->cost.self.samples)
            continue;
        bool needs_name = kin && tree->nodes.items[places[i]].label == external;
        uint32_t end = needs_name ? tree_child(tree, places[i], node->label) : places[i];
        weight_add(&tree->nodes.items[end].cost.self, node->cost.self);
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
    *calls = (struct call_tree){profile, *shape, .mine = my_code_find(profile->model, shape->my_code),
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
    free(STEAL(calls->process_counts));
}

uint32_t call_tree_hot_end(const struct call_tree *calls, uint32_t node)
{
    // The heaviest child comes right after its parent.
    const struct node *nodes = calls->tree.nodes.items;
    while (node + 1 < nodes[node].end && nodes[node + 1].cost.total.amount > nodes[node].cost.self.amount)
        node++;
    return node;
}
