// Charges samples to the user's own functions, and finds the one that is charged most.
#include "analyzer/profile/hottest.h"

#include "analyzer/model/cursors.h"
#include "analyzer/profile/caveats.h"
#include "analyzer/profile/columns.h"
#include "analyzer/profile/my_code.h"

// How much a function's name tells its user, from least to most.
enum claim {
    CLAIM_NONE,
    CLAIM_INTERRUPTS_ON,
    CLAIM_KERNEL,
    CLAIM_LIBRARY,
    CLAIM_MINE,
};

struct charge {
    uint32_t function;
    enum claim claim;
};

static bool is_in_kernel(const struct model *model, uint32_t stack)
{
    return model->facts.stacks.modules.items[module_of(model, innermost_function(model, stack))].kind ==
           MODULE_KERNEL;
}

static enum claim claim_of(const struct model *model, const bool *mine, uint32_t function)
{
    if (mine[function])
        return CLAIM_MINE;
    if (function_is_truncation(model, function))
        return CLAIM_NONE;
    if (function_enables_interrupts(model, function))
        return CLAIM_INTERRUPTS_ON;
    return function_describe(model, function).kind == MODULE_KERNEL ? CLAIM_KERNEL : CLAIM_LIBRARY;
}

// By stack, the innermost of the functions with the best claim to it. The caller frees it.
static struct charge *charges_of_stacks(const struct model *model, const bool *mine)
{
    const struct stacks *stacks = &model->facts.stacks;
    AUTO_FREE enum claim *claims = allocate(stacks->functions.count, sizeof *claims);
    for (uint32_t function = 0; function < stacks->functions.count; function++)
        claims[function] = claim_of(model, mine, function);
    struct charge *charges = allocate(stacks->stacks.count, sizeof *charges);
    for (uint32_t stack = 0; stack < stacks->stacks.count; stack++) {
        uint32_t function = innermost_function(model, stack), caller = stacks->stacks.items[stack].caller;
        charges[stack] = caller != NO_STACK && charges[caller].claim > claims[function]
                             ? charges[caller]
                             : (struct charge){function, claims[function]};
    }
    return charges;
}

// Of one thread, or of several together.
struct heat {
    uint32_t function; // the hottest so far
    double hottest, in_kernel, total;
};

// How much each function has been charged so far, within each heat.
struct ledger {
    const struct model *model;
    struct charge *charges;
    ARRAY(double) amounts;
    struct map by_heat_and_function;
};

static struct ledger ledger_open(const struct model *model, const bool *mine)
{
    AUTO_FREE bool *usually_mine = mine ? NULL : my_code_find(model, (struct text_list){0});
    return (struct ledger){model, charges_of_stacks(model, mine ?: usually_mine)};
}

static void ledger_free(struct ledger *ledger)
{
    free(ledger->charges);
    array_free(&ledger->amounts);
    map_free(&ledger->by_heat_and_function);
}

static void charge(struct ledger *ledger, struct heat *heats, uint32_t which, uint32_t stack,
                   struct weight weight)
{
    struct heat *heat = &heats[which];
    heat->total += (double)weight.amount;
    if (stack == NO_STACK)
        return;
    heat->in_kernel += is_in_kernel(ledger->model, stack) ? (double)weight.amount : 0;
    uint32_t function = ledger->charges[stack].function;
    uint32_t index = map_get(&ledger->by_heat_and_function, map_key(which, function));
    if (index == MAP_ABSENT) {
        index = ledger->amounts.count;
        map_put(&ledger->by_heat_and_function, map_key(which, function), index);
        array_push(&ledger->amounts, 0);
    }
    double amount = ledger->amounts.items[index] += (double)weight.amount;
    if (amount > heat->hottest ||
        (amount == heat->hottest && strcmp(function_describe(ledger->model, function).name,
                                           function_describe(ledger->model, heat->function).name) < 0)) {
        heat->function = function;
        heat->hottest = amount;
    }
}

static struct cell hottest_cell(const struct model *model, const struct heat *heat)
{
    if (heat->hottest <= 0)
        return CELL_NULL;
    return cell_function(heat->function, cell_text(function_describe(model, heat->function).name));
}

static struct cell kernel_cell(const struct model *model, const struct heat *heat)
{
    return heat->total > 0 && samples_reach_kernel(model) ? cell_real(100 * heat->in_kernel / heat->total)
                                                          : CELL_NULL;
}

static void put_heat(struct row_writer *out, const struct model *model, const struct heat *heat)
{
    PUT(out, hottest_cell(model, heat), "hottest_function", "Hottest Function", COLUMN_TEXT,
        "your function with most of the thread's samples, counting those in the libraries and the kernel "
        "that "
        "it called");
    PUT(out, kernel_cell(model, heat), "kernel_percent", "Kernel", COLUMN_PERCENT,
        "share of the thread's samples that fell in the kernel");
}

void hottest_add_columns(const struct model *model, const struct selection *selection, struct table *table)
{
    if (!model->sample_count)
        return;
    AUTO_FREE struct heat *heats = allocate(model->threads.count, sizeof *heats);
    AUTO(ledger_free) struct ledger ledger = ledger_open(model, NULL);
    each_row (sample, samples_in(model, selection_range(selection))) {
        if (selection_has_sample(selection, sample))
            charge(&ledger, heats, sample->thread, sample->stack, sample_weight(model, sample));
    }
    size_t first_column = table->columns.count;
    put_heat(HEADING_OF(table), model, NULL);
    array_each (row, &table->rows)
        put_heat(&(struct row_writer){table, row, first_column}, model, &heats[row->id]);
}

const char *hottest_function(const struct model *model, uint32_t thread, int64_t start_ns, int64_t end_ns)
{
    AUTO(ledger_free) struct ledger ledger = ledger_open(model, NULL);
    struct heat heat = {0};
    each_row (sample, samples_in(model, (struct interval){start_ns, end_ns})) {
        if (sample->thread == thread)
            charge(&ledger, &heat, 0, sample->stack, sample_weight(model, sample));
    }
    return hottest_cell(model, &heat).text;
}

void hottest_describe(const struct profile *profile, const bool *mine, struct result *result)
{
    AUTO(ledger_free) struct ledger ledger = ledger_open(profile->model, mine);
    struct heat heat = {0};
    array_each (each, &profile->stacks)
        charge(&ledger, &heat, 0, each->stack, each->weight);
    struct cell hottest = hottest_cell(profile->model, &heat), kernel = kernel_cell(profile->model, &heat);
    result_set(result, "kernel_percent", kernel.known ? "In the kernel" : NULL, COLUMN_PERCENT, kernel);
    result_set(result, "hottest_function", hottest.known ? "Hottest function" : NULL, COLUMN_TEXT, hottest);
    result_set(result, "hottest_percent", hottest.known ? "  with libraries and kernel" : NULL,
               COLUMN_PERCENT, hottest.known ? cell_real(100 * heat.hottest / heat.total) : CELL_NULL);
}

struct table *hottest_functions_table(const struct model *model, const struct selection *selection,
                                      size_t count)
{
    AUTO_PROFILE struct profile profile = {0};
    AUTO_ERROR struct ccviz_error *error = profile_open(&profile, model, selection, PROFILE_CPU);
    if (error || !profile.total.samples)
        return NULL;
    AUTO(ledger_free) struct ledger ledger = ledger_open(model, NULL);
    AUTO_FREE struct cost *costs = allocate(function_count(model), sizeof *costs);
    array_each (each, &profile.stacks) {
        uint32_t function =
            each->stack == NO_STACK ? function_no_stack(model) : ledger.charges[each->stack].function;
        costs[function].total = profile.functions[function].total;
        weight_add(&costs[function].self, each->weight);
    }
    struct table *table =
        table_new("functions",
                  "Hottest Functions (Self includes the libraries and the kernel that they call)", NULL, 0);
    put_function(HEADING_OF(table), &profile, NULL, 0);
    AUTO_ARRAY key_array functions = keys_by_cost(costs, function_count(model), true);
    for (size_t i = 0; i < MIN(count, functions.count); i++) {
        struct function_row row = function_row_of(&profile, functions.items[i], costs[functions.items[i]]);
        put_function(NEW_ROW_OF(table, row.function), &profile, &row, 0);
    }
    return table;
}
