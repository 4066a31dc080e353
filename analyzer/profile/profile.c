// Sums a selection's samples, or its waits, by stack.
#include "analyzer/model/cursors.h"
#include "analyzer/profile/blocks.h"
#include "analyzer/profile/names.h"
#include "base/buffer.h"
#include "base/units.h"

#include <math.h>

struct weight sample_weight(const struct model *model, const struct sample *sample)
{
    int64_t amount = (int64_t)CLAMP_TO(sample->amount, 1, (uint64_t)INT64_MAX);
    return (struct weight){model->facts.sampling.amount_is_count ? amount : 1, amount};
}

// No sum of weights exceeds the total, so this is the one check that they need.
static struct ccviz_error *add_weight(struct profile *profile, struct map *places, uint32_t thread,
                                      uint32_t stack, struct weight weight)
{
    if (weight.amount > INT64_MAX - profile->total.amount)
        return error_new("%s: the weights of its samples add up to more than 63 bits hold; is it damaged?",
                         profile->model->name);
    weight_add(&profile->total, weight);
    uint32_t place = map_get(places, map_key(thread, stack));
    if (place == MAP_ABSENT) {
        map_put(places, map_key(thread, stack), profile->stacks.count);
        array_push(&profile->stacks, {.thread = thread, .stack = stack, .weight = weight});
    } else {
        weight_add(&profile->stacks.items[place].weight, weight);
    }
    return NULL;
}

// The trace's warnings may say why.
static struct ccviz_error *no_samples(const struct model *model)
{
    AUTO_BUFFER struct buffer warnings = {0};
    array_each (warning, &model->facts.warnings)
        buffer_printf(&warnings, " (%s)", *warning);
    return error_new("%s has no CPU samples%s. " HOW_TO_SAMPLE, model->name, buffer_string(&warnings));
}

static struct ccviz_error *add_samples(struct profile *profile)
{
    const struct model *model = profile->model;
    if (!model->sample_count)
        return no_samples(model);
    AUTO(map_free) struct map places = {0};
    each_row (sample, samples_in(model, selection_range(profile->selection))) {
        if (selection_has_sample(profile->selection, sample))
            TRY(add_weight(profile, &places, sample->thread, sample->stack, sample_weight(model, sample)));
    }
    return NULL;
}

static struct ccviz_error *add_waits(struct profile *profile)
{
    const struct model *model = profile->model;
    if (!model->wait_stack_count)
        return error_new(
            "%s does not say where its threads blocked; record with `ccviz record --waits -- CMD`",
            model->name);
    AUTO(map_free) struct map places = {0};
    AUTO_ARRAY block_array blocks = blocks_in(model, profile->selection);
    array_each (block, &blocks)
        TRY(add_weight(profile, &places, block->thread, block->stack, (struct weight){1, block->ns}));
    return NULL;
}

static int by_process_and_stack(const void *left, const void *right)
{
    const struct stack_weight *a = left, *b = right;
    return COMPARE(a->process, b->process) ?: COMPARE(a->stack, b->stack) ?: COMPARE(a->thread, b->thread);
}

static void group_by_process(struct profile *profile)
{
    AUTO_FREE uint32_t *processes = processes_of_threads(profile->model);
    array_each (each, &profile->stacks)
        each->process = processes[each->thread];
    array_sort(&profile->stacks, by_process_and_stack);
}

// Where a stack ends in the tree of the process that last reached it.
struct stack_place {
    uint32_t root, node;
};

void profile_tree(const struct profile *profile, const uint32_t *labels, uint32_t no_stack_label,
                  struct tree *tree)
{
    const struct stack *stacks = profile->model->facts.stacks.stacks.items;
    AUTO_FREE struct stack_place *places =
        allocate(profile->model->facts.stacks.stacks.count, sizeof *places);
    AUTO_ARRAY ARRAY(uint32_t) unplaced = {0};
    tree_start(tree);
    array_each (each, &profile->stacks) {
        uint32_t root = tree_process(tree, each->process), stack = each->stack;
        for (; stack != NO_STACK && places[stack].root != root; stack = stacks[stack].caller)
            array_push(&unplaced, stack);
        uint32_t node = each->stack == NO_STACK ? tree_child(tree, root, no_stack_label)
                        : stack == NO_STACK     ? root
                                                : places[stack].node;
        while (unplaced.count) {
            stack = unplaced.items[--unplaced.count];
            node = tree_child(tree, node, labels[stacks[stack].frame]);
            places[stack] = (struct stack_place){root, node};
        }
        weight_add(&tree->nodes.items[node].cost.self, each->weight);
    }
    tree_finish(tree);
}

static void sum_functions(struct profile *profile)
{
    const struct stacks *stacks = &profile->model->facts.stacks;
    AUTO_FREE uint32_t *labels = allocate(stacks->frames.count, sizeof *labels);
    for (size_t i = 0; i < stacks->frames.count; i++)
        labels[i] = stacks->frames.items[i].function;
    profile_tree(profile, labels, function_no_stack(profile->model), &profile->tree);

    AUTO_COST_SUMS struct cost_sums sums = cost_sums_new(function_count(profile->model));
    for (uint32_t node = 0; node < profile->tree.nodes.count; node++)
        if (profile->tree.nodes.items[node].label != NO_LABEL)
            cost_sums_add(&sums, profile->tree.nodes.items[node].label, &profile->tree, node);
    profile->functions = STEAL(sums.costs);
}

struct ccviz_error *profile_open(struct profile *profile, const struct model *model,
                                 const struct selection *selection, enum profile_kind kind)
{
    *profile = (struct profile){model, selection, kind};
    TRY(kind == PROFILE_CPU ? add_samples(profile) : add_waits(profile));
    group_by_process(profile);
    sum_functions(profile);
    return NULL;
}

void profile_close(struct profile *profile)
{
    array_free(&profile->stacks);
    tree_free(&profile->tree);
    free(STEAL(profile->functions));
}

double profile_percent(const struct profile *profile, struct weight weight)
{
    return profile->total.amount ? 100 * (double)weight.amount / (double)profile->total.amount : 0;
}

double profile_ms(const struct profile *profile, struct weight weight)
{
    bool is_time = profile->kind == PROFILE_OFF_CPU || profile->model->facts.sampling.amount_is_ns;
    return is_time ? (double)weight.amount / NS_PER_MS : NAN;
}
