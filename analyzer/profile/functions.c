// The flat views of a profile: functions, modules, and one function's callers and callees.
#include "analyzer/profile/functions.h"

#include "analyzer/profile/caveats.h"
#include "analyzer/profile/columns.h"
#include "analyzer/profile/relatives.h"

static struct table *functions_table(const char *title, const struct profile *profile, bool by_self,
                                     size_t most, const char *search)
{
    struct table *table = table_new("functions", title, NULL, 0);
    put_function(HEADING_OF(table), profile, NULL, 0);
    AUTO_ARRAY key_array functions =
        keys_by_cost(profile->functions, function_count(profile->model), by_self);
    array_each (function, &functions) {
        struct function_row row = function_row_of(profile, *function, profile->functions[*function]);
        if (table->rows.count < most && search_finds_function(search, profile->model, *function))
            put_function(NEW_ROW_OF(table, *function), profile, &row, 0);
    }
    return table;
}

// Counts know a module by its file, whatever it was run as.
static struct map rows_by_name(const struct table *table, const struct model *model)
{
    struct map rows = {0};
    for (size_t i = table->rows.count; i--;) {
        if (table->rows.items[i].id >= function_no_stack(model))
            continue;
        const struct function *function = &model->facts.stacks.functions.items[table->rows.items[i].id];
        const struct module *module = &model->facts.stacks.modules.items[function->module];
        const char *file = basename(model_text(model, module->path));
        array_each (count, &model->facts.call_counts)
            if (count->function == function->name &&
                (count->module == module->name || strcmp(file, model_text(model, count->module)) == 0))
                map_put(&rows, map_key(count->function, count->module), i);
    }
    return rows;
}

static void put_calls(struct row_writer *out, int64_t calls)
{
    PUT(out, cell_int(calls), "call_count", "Call Count", COLUMN_COUNT,
        "exact calls over the whole recording, of functions given to --count");
}

// A counted function gets a row even where no sample fell in it.
static void add_call_counts(struct result *result, struct table *table, const struct profile *profile,
                            const char *search)
{
    const struct model *model = profile->model;
    AUTO(map_free) struct map rows = rows_by_name(table, model);
    size_t column = table->columns.count;
    put_calls(HEADING_OF(table), 0);
    array_each (count, &model->facts.call_counts) {
        struct function_facts facts = {model_text(model, count->function), model_text(model, count->module)};
        if (!search_finds(search, facts.name) && !search_finds(search, facts.module))
            continue;
        uint64_t key = map_key(count->function, count->module);
        if (map_get(&rows, key) == MAP_ABSENT) {
            map_put(&rows, key, table->rows.count);
            put_function(NEW_ROW_OF(table, NO_FUNCTION), profile, &(struct function_row){NO_FUNCTION, facts},
                         0);
        }
        struct row *row = &table->rows.items[map_get(&rows, key)];
        put_calls(&(struct row_writer){table, row, column},
                  (int64_t)(table_get(table, row, column).integer + count->calls));
    }
    const struct selection *selection = profile->selection;
    if (selection->by_thread || selection->by_core || selection->start_ns > 0 ||
        selection->end_ns <= model->end_ns)
        result_warn(result, "call counts are of the whole recording, not of this selection");
}

struct result *functions_query(const struct profile *profile, const char *search)
{
    struct result *result = profile_result(profile);
    struct table *table = result_add_table(result, functions_table(NULL, profile, false, SIZE_MAX, search));
    if (profile->model->facts.call_counts.count)
        add_call_counts(result, table, profile, search);
    if (!search)
        explain_leading_function(profile, result);
    return result;
}

struct table *top_functions_table(const struct profile *profile, size_t count, const char *search)
{
    return functions_table("Functions Doing Most Individual Work", profile, true, count, search);
}

static void put_member(struct row_writer *out, const struct profile *profile, const struct function_row *row,
                       uint32_t level)
{
    put_function(out, profile, row, COLUMN_TREE);
    PUT(out, cell_int(level), "level", "Level", COLUMN_ID, "0 for a module, 1 for a function", COLUMN_DETAIL);
    if (out->row)
        out->row->depth = level;
}

static void add_module(struct table *table, const struct profile *profile, struct cost cost,
                       const key_array *functions)
{
    struct function_facts first = function_describe(profile->model, functions->items[0]);
    struct function_row row = {
        NO_FUNCTION, {first.module ?: UNKNOWN_MODULE, first.module, first.module_path}, cost};
    put_member(NEW_ROW_OF(table, NO_FUNCTION), profile, &row, 0);
    array_each (function, functions) {
        row = function_row_of(profile, *function, profile->functions[*function]);
        put_member(NEW_ROW_OF(table, *function), profile, &row, 1);
    }
}

static struct column *column_of(struct table *table, const char *key)
{
    return &table->columns.items[table_find_column(table, key)].is;
}

struct result *modules_query(const struct profile *profile, const char *search)
{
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
    struct table *table = result_add_table(result, table_new("modules", NULL, NULL, 0));
    put_member(HEADING_OF(table), profile, NULL, 0);
    column_of(table, "name")->title = "Name";
    column_of(table, "module")->flags |= COLUMN_DETAIL;
    AUTO_ARRAY key_array modules = keys_by_cost(sums.costs, module_count(model), false);
    array_each (module, &modules) {
        if (members[*module].count)
            add_module(table, profile, sums.costs[*module], &members[*module]);
        array_free(&members[*module]);
    }
    return result;
}

static void put_relative(struct row_writer *out, const struct profile *profile,
                         const struct function_row *row, enum role role)
{
    static const char *const roles[] = {
        [ROLE_CALLER] = "caller", [ROLE_FUNCTION] = "function", [ROLE_CALLEE] = "callee"};
    PUT(out, cell_text(roles[role]), "role", "Role", COLUMN_TEXT, "caller, function or callee");
    put_function(out, profile, row, 0);
    if (out->row)
        out->row->highlighted = role == ROLE_FUNCTION;
}

// A row stands for a call, and its Self is that of the function called: in a caller's row, not the caller's.
static void retitle_self(struct table *table, enum profile_kind kind)
{
    struct column *share =
        column_of(table, kind == PROFILE_CPU ? "self_cpu_percent" : "self_blocked_percent");
    struct column *time = column_of(table, kind == PROFILE_CPU ? "self_cpu_ms" : "self_blocked_ms");
    share->title = "Callee's Self %";
    time->title = "Callee's Self ms";
    share->help = time->help = "in the code of the function called: for a caller's row, the current function";
}

static struct cost cost_as_outermost(const struct tree *tree, uint32_t function)
{
    struct cost cost = {0};
    tree_each_child (process, tree, TREE_TOP)
        tree_each_child (node, tree, process)
            if (tree->nodes.items[node].label == function) {
                weight_add(&cost.total, tree->nodes.items[node].cost.total);
                weight_add(&cost.self, tree->nodes.items[node].cost.self);
            }
    return cost;
}

static void note_recursion(struct result *result, const struct profile *profile, uint32_t function,
                           const relative_array *relatives, struct cost outermost)
{
    struct cost whole = profile->functions[function];
    double sums[] = {
        [ROLE_CALLER] = (double)outermost.total.samples, [ROLE_CALLEE] = (double)whole.self.samples};
    array_each (relative, relatives)
        sums[relative->role] += (double)relative->cost.total.samples;
    bool overlaps = MAX(sums[ROLE_CALLER], sums[ROLE_CALLEE]) > (double)whole.total.samples;
    result_set(result, "recursive", NULL, COLUMN_BOOL, cell_int(overlaps));
    if (overlaps)
        result_warn(
            result,
            "%s is recursive, so one sample can count in several rows: its callers add up to %.0f%% of its "
            "Total, and its Self and callees to %.0f%%",
            function_describe(profile->model, function).name,
            100 * sums[ROLE_CALLER] / (double)whole.total.samples,
            100 * sums[ROLE_CALLEE] / (double)whole.total.samples);
}

struct result *callers_query(const struct profile *profile, uint32_t function, const char *search)
{
    struct result *result = profile_result(profile);
    struct table *table = result_add_table(result, table_new("functions", NULL, NULL, 0));
    table->never_trimmed = true;
    put_relative(HEADING_OF(table), profile, NULL, ROLE_FUNCTION);
    retitle_self(table, profile->kind);
    struct function_row top = {NO_FUNCTION, {TOP_OF_STACK}, cost_as_outermost(&profile->tree, function)};
    AUTO_ARRAY relative_array relatives = relatives_of(&profile->tree, TREE_TOP, function);
    array_each (relative, &relatives) {
        if (relative->role == ROLE_FUNCTION && top.cost.total.samples && search_finds(search, TOP_OF_STACK))
            put_relative(NEW_ROW_OF(table, NO_FUNCTION), profile, &top, ROLE_CALLER);
        struct function_row row = function_row_of(profile, relative->other, relative->cost);
        if (relative->role == ROLE_FUNCTION || search_finds_function(search, profile->model, relative->other))
            put_relative(NEW_ROW_OF(table, relative->other), profile, &row, relative->role);
    }
    note_recursion(result, profile, function, &relatives, top.cost);
    return result;
}
