// The flat views of a profile: functions, modules, and one function's callers and callees.
#include "analyzer/profile/functions.h"

#include "analyzer/profile/columns.h"
#include "analyzer/profile/relatives.h"

static struct row *add_function(struct table *table, const struct profile *profile, uint32_t function,
                                struct cost cost)
{
    return function_table_add(table, profile, function, function_describe(profile->model, function), cost);
}

static void add_functions(struct table *table, const struct profile *profile, bool by_self, size_t most,
                          const char *search)
{
    AUTO_ARRAY key_array functions =
        keys_by_cost(profile->functions, function_count(profile->model), by_self);
    array_each (function, &functions)
        if (table->rows.count < most && search_finds_function(search, profile->model, *function))
            add_function(table, profile, *function, profile->functions[*function]);
}

// A counted function gets a row even where no sample fell in it.
static void add_call_counts(struct result *result, struct table *table, const struct profile *profile,
                            const char *search)
{
    static const struct column calls = {
        "call_count", "Call Count", COLUMN_COUNT,
        "exact calls over the whole recording, of functions given to --count"};
    const struct model *model = profile->model;
    AUTO(map_free) struct map rows = {0};
    for (size_t i = table->rows.count; i--;) {
        if (table->rows.items[i].id >= function_no_stack(model))
            continue;
        const struct function *function = &model->facts.stacks.functions.items[table->rows.items[i].id];
        map_put(&rows, map_key(function->name, model->facts.stacks.modules.items[function->module].name), i);
    }
    size_t column = columns_append(table, &calls, 1);
    array_each (count, &model->facts.call_counts) {
        struct function_facts facts = {model_text(model, count->function), model_text(model, count->module)};
        if (!search_finds(search, facts.name) && !search_finds(search, facts.module))
            continue;
        uint64_t key = map_key(count->function, count->module);
        if (map_get(&rows, key) == MAP_ABSENT) {
            map_put(&rows, key, table->rows.count);
            function_table_add(table, profile, NO_FUNCTION, facts, (struct cost){0});
        }
        const struct row *row = &table->rows.items[map_get(&rows, key)];
        table_set(table, row, column,
                  cell_int((int64_t)(table_get(table, row, column).integer + count->calls)));
    }
    const struct selection *selection = profile->selection;
    if (selection->by_thread || selection->by_core || selection->start_ns > 0 ||
        selection->end_ns <= model->end_ns)
        result_warn(result, "call counts are of the whole recording, not of this selection");
}

struct result *functions_query(const struct profile *profile, const char *search)
{
    struct result *result = profile_result(profile);
    struct table *table = result_add_table(result, function_table_new("functions", NULL, profile, 0));
    add_functions(table, profile, false, SIZE_MAX, search);
    if (profile->model->facts.call_counts.count)
        add_call_counts(result, table, profile, search);
    return result;
}

struct table *top_functions_table(const struct profile *profile, size_t count, const char *search)
{
    struct table *table = function_table_new("functions", "Functions Doing Most Individual Work", profile, 0);
    add_functions(table, profile, true, count, search);
    return table;
}

static void add_module(struct table *table, const struct profile *profile, struct cost cost,
                       const key_array *functions)
{
    size_t level = table->columns.count - 1;
    struct function_facts first = function_describe(profile->model, functions->items[0]);
    struct function_facts module = {first.module ?: UNKNOWN_MODULE, first.module, first.module_path};
    table_set(table, function_table_add(table, profile, NO_FUNCTION, module, cost), level, cell_int(0));
    array_each (function, functions) {
        struct row *row = add_function(table, profile, *function, profile->functions[*function]);
        row->depth = 1;
        table_set(table, row, level, cell_int(1));
    }
}

struct result *modules_query(const struct profile *profile, const char *search)
{
    static const struct column level = {"level", "Level", COLUMN_ID, "0 for a module, 1 for a function",
                                        COLUMN_DETAIL};
    const struct model *model = profile->model;
    AUTO_COST_SUMS struct cost_sums sums = cost_sums_new(module_count(model));
    for (uint32_t node = 0; node < profile->tree.nodes.count; node++)
        if (profile->tree.nodes.items[node].label != NO_LABEL)
            cost_sums_add(&sums, module_of(model, profile->tree.nodes.items[node].label), &profile->tree,
                          node);

    AUTO_FREE key_array *members = allocate(module_count(model), sizeof *members);
    AUTO_ARRAY key_array functions = keys_by_cost(profile->functions, function_count(model), false);
    array_each (function, &functions)
        if (search_finds_function(search, model, *function))
            array_push(&members[module_of(model, *function)], *function);

    struct result *result = profile_result(profile);
    struct table *table = result_add_table(result, function_table_new("modules", NULL, profile, COLUMN_TREE));
    table->columns.items[0].is.title = "Name";
    table->columns.items[table_find_column(table, "module")].is.flags |= COLUMN_DETAIL;
    columns_append(table, &level, 1);
    AUTO_ARRAY key_array modules = keys_by_cost(sums.costs, module_count(model), false);
    array_each (module, &modules) {
        if (members[*module].count)
            add_module(table, profile, sums.costs[*module], &members[*module]);
        array_free(&members[*module]);
    }
    return result;
}

struct result *callers_query(const struct profile *profile, uint32_t function, const char *search)
{
    static const struct column role = {"role", "Role", COLUMN_TEXT, "caller, function or callee"};
    static const char *const role_names[] = {
        [ROLE_CALLER] = "caller", [ROLE_FUNCTION] = "function", [ROLE_CALLEE] = "callee"};
    struct result *result = profile_result(profile);
    struct table *table = result_add_table(result, function_table_new("functions", NULL, profile, 0));
    AUTO_ARRAY relative_array relatives = relatives_of(&profile->tree, TREE_TOP, function);
    AUTO_ARRAY key_array roles = {0};
    array_each (relative, &relatives) {
        if (relative->role != ROLE_FUNCTION &&
            !search_finds_function(search, profile->model, relative->other))
            continue;
        add_function(table, profile, relative->other, relative->cost)->highlighted =
            relative->role == ROLE_FUNCTION;
        array_push(&roles, relative->role);
    }
    table_insert_column(table, 0, &role);
    for (size_t i = 0; i < roles.count; i++)
        table_set(table, &table->rows.items[i], 0, cell_text(role_names[roles.items[i]]));
    table->never_trimmed = true;
    return result;
}
