// Runs the queries over samples, and gives each row the id of its function.
#include "viewer/server/queries/of_samples.h"

#include "analyzer/profile/caveats.h"
#include "analyzer/profile/functions.h"
#include "analyzer/profile/source.h"
#include "viewer/server/source_guard.h"

#define LEAST_INVERTED_PERCENT 0.01

enum {
    TOP_FUNCTIONS = 10
};

struct ccviz_error *profiled_open(struct profiled *profiled, const struct scope *scope)
{
    profiled->scope = scope;
    TRY(scope_require_time(scope));
    struct question question = {scope->model, &scope->selection, &scope->request->options};
    struct tree_shape shape;
    TRY(asked_profile_open(&profiled->asked, &question));
    TRY(tree_shape_asked(&profiled->asked, &question, &shape));
    shape.external |= scope->request->external;
    shape.least_percent = LEAST_INVERTED_PERCENT;
    call_tree_build(&profiled->calls, &profiled->asked.profile, &shape);
    return NULL;
}

void profiled_close(struct profiled *profiled)
{
    call_tree_free(&profiled->calls);
    asked_profile_close(&profiled->asked);
}

uint32_t function_of_node(const struct call_tree *calls, uint32_t node)
{
    uint32_t label = calls->tree.nodes.items[node].label;
    return label == function_external(calls->profile->model) ? NO_FUNCTION : label;
}

static struct ccviz_error *summary(const struct profiled *of, struct result **result)
{
    *result = profile_result(&of->asked.profile);
    result_add_table(*result, top_functions_table(&of->asked.profile, TOP_FUNCTIONS, NULL));
    result_add_table(*result, hot_path_table(&of->calls));
    explain_leading_function(&of->asked.profile, *result);
    return NULL;
}

static double least_percent_for(const struct profiled *of, size_t most_rows)
{
    double percent = 0;
    for (size_t rows = of->calls.tree.nodes.count; rows > most_rows && percent < 100;) {
        percent = percent * 2 ?: 0.0001;
        rows = 0;
        array_each (node, &of->calls.tree.nodes)
            rows += profile_percent(&of->asked.profile, node->cost.total) >= percent;
    }
    return percent;
}

static struct ccviz_error *calltree(const struct profiled *of, struct result **result)
{
    struct tree_window window = {.least_percent = least_percent_for(of, of->scope->viewer->most_tree_rows)};
    *result = call_tree_query(&of->calls, &window);
    free(STEAL((*result)->closing));
    if (window.least_percent > 0)
        result_warn(*result, "the call tree leaves out branches under %g%%; a narrower selection shows them",
                    window.least_percent);
    array_each (row, &(*result)->tables.items[0]->rows) {
        const struct node *node = &of->calls.tree.nodes.items[row->id];
        row->highlighted =
            row->id == node->parent + 1 && call_tree_hot_end(&of->calls, node->parent) >= row->id;
        row->id = function_of_node(&of->calls, row->id);
    }
    return NULL;
}

// Each role has a table of its own, so that it sorts apart.
static struct ccviz_error *callers(const struct profiled *of, struct result **result)
{
    uint32_t function;
    TRY(scope_function(of->scope, &function));
    *result = callers_query(&of->asked.profile, function, NULL);
    struct table *table = (*result)->tables.items[0];
    const char *role = of->scope->request->table;
    if (!*role)
        return NULL;
    size_t role_column = table_find_column(table, "role"), kept = 0;
    array_each (row, &table->rows)
        if (strcmp(table_get(table, row, role_column).text, role) == 0)
            table->rows.items[kept++] = *row;
    table->rows.count = kept;
    table->columns.items[role_column].is.flags |= COLUMN_DETAIL;
    return NULL;
}

static struct ccviz_error *source(const struct profiled *of, struct result **result)
{
    struct text_list *directories = &of->scope->viewer->source_directories;
    uint32_t function;
    TRY(scope_function(of->scope, &function));
    return source_query(&of->asked.profile, function,
                        &(struct source_access){*directories, source_may_be_served, directories}, result);
}

struct ccviz_error *query_samples(const struct scope *scope, struct result **result)
{
    static const struct {
        const char *name;
        struct ccviz_error *(*run)(const struct profiled *of, struct result **result);
    } views[] = {
        {"summary", summary},
        {"calltree", calltree},
        {"callers", callers},
        {"source", source},
    };
    for (size_t i = 0; i < COUNT_OF(views); i++) {
        if (strcmp(views[i].name, scope->request->view))
            continue;
        AUTO_PROFILED struct profiled profiled = {0};
        TRY(profiled_open(&profiled, scope));
        return views[i].run(&profiled, result);
    }
    return NULL;
}
