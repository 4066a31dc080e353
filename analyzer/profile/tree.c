// A tree of weighted paths.
#include "analyzer/profile/tree.h"

#include "analyzer/model/model.h"

void tree_start(struct tree *tree)
{
    array_push(&tree->nodes, {.label = NO_LABEL, .process = NO_THREAD});
}

static uint32_t find_or_add(struct tree *tree, uint64_t key, struct node node)
{
    uint32_t index = map_get(&tree->children, key);
    if (index != MAP_ABSENT)
        return index;
    map_put(&tree->children, key, tree->nodes.count);
    array_push(&tree->nodes, node);
    return tree->nodes.count - 1;
}

uint32_t tree_process(struct tree *tree, uint32_t process)
{
    return find_or_add(tree, map_key(NO_LABEL, process),
                       (struct node){.label = NO_LABEL, .process = process, .parent = TREE_TOP, .depth = 1});
}

uint32_t tree_child(struct tree *tree, uint32_t parent, uint32_t label)
{
    const struct node *above = &tree->nodes.items[parent];
    return find_or_add(
        tree, map_key(parent, label),
        (struct node){
            .label = label, .process = above->process, .parent = parent, .depth = above->depth + 1});
}

static int heaviest_first(const void *left, const void *right, void *context)
{
    const struct node *nodes = context;
    const struct node *a = &nodes[*(const uint32_t *)left], *b = &nodes[*(const uint32_t *)right];
    return COMPARE(b->cost.total.amount, a->cost.total.amount)
               ?: COMPARE(a->label, b->label)
                      ?: COMPARE(a->process, b->process);
}

// Every node but the top, family after family in the order of their parents, each family sorted.
static uint32_t *sort_families(struct node *nodes, size_t count)
{
    AUTO_FREE uint32_t *next = allocate(count + 1, sizeof *next);
    uint32_t *order = allocate(count, sizeof *order);
    for (size_t i = 1; i < count; i++)
        next[nodes[i].parent + 1]++;
    for (size_t i = 1; i < count; i++)
        next[i] += next[i - 1];
    for (size_t i = 1; i < count; i++)
        order[next[nodes[i].parent]++] = i;
    for (size_t parent = 0, start = 0; parent < count; start = next[parent++])
        if (next[parent] - start > 1)
            qsort_r(order + start, next[parent] - start, sizeof *order, heaviest_first, nodes);
    return order;
}

// Until now a parent has stood before its children, but not next to them.
void tree_finish(struct tree *tree)
{
    map_free(&tree->children);
    size_t count = tree->nodes.count;
    AUTO_FREE struct node *nodes = tree->nodes.items;
    for (size_t i = count; i--;) {
        weight_add(&nodes[i].cost.total, nodes[i].cost.self);
        nodes[i].end++; // for now, the size of its subtree
        if (i != TREE_TOP) {
            weight_add(&nodes[nodes[i].parent].cost.total, nodes[i].cost.total);
            nodes[nodes[i].parent].end += nodes[i].end;
        }
    }
    AUTO_FREE uint32_t *order = sort_families(nodes, count), *places = allocate(count, sizeof *places);
    tree->nodes.items = reallocate(NULL, count, sizeof *nodes);
    tree->nodes.capacity = count;
    tree->nodes.items[TREE_TOP] = nodes[TREE_TOP];
    for (size_t i = 0, place = 0; i + 1 < count; i++) {
        struct node node = nodes[order[i]];
        if (!i || nodes[order[i - 1]].parent != node.parent)
            place = places[node.parent] + 1;
        places[order[i]] = place;
        node.parent = places[node.parent];
        node.end += place;
        tree->nodes.items[place] = node;
        place = node.end;
    }
}

void tree_free(struct tree *tree)
{
    array_free(&tree->nodes);
    map_free(&tree->children);
}

struct cost_sums cost_sums_new(size_t key_count)
{
    return (struct cost_sums){allocate(key_count, sizeof(struct cost)),
                              allocate(key_count, sizeof(uint32_t))};
}

void cost_sums_add(struct cost_sums *sums, uint32_t key, const struct tree *tree, uint32_t node)
{
    const struct node *added = &tree->nodes.items[node];
    weight_add(&sums->costs[key].self, added->cost.self);
    if (node < sums->counted_until[key])
        return;
    weight_add(&sums->costs[key].total, added->cost.total);
    sums->counted_until[key] = added->end;
}

void cost_sums_free(struct cost_sums *sums)
{
    free(STEAL(sums->costs));
    free(STEAL(sums->counted_until));
}
