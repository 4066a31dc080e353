// Runs the query behind each view, and adds what the page needs to link its rows to other views.
#include "viewer/queries.h"

#include "analyzer/compare/comparison.h"
#include "analyzer/distances.h"
#include "analyzer/insights.h"
#include "analyzer/legend.h"
#include "analyzer/load.h"
#include "analyzer/profile/functions.h"
#include "analyzer/profile/hottest.h"
#include "analyzer/profile/source.h"
#include "analyzer/threads_view.h"
#include "viewer/source_guard.h"

#include <inttypes.h>

enum {
    TOP_FUNCTIONS = 10
};

struct ccviz_error *profiled_open(struct profiled *profiled, const struct question *question)
{
    TRY(profile_open(&profiled->profile, question->model, &question->selection, PROFILE_CPU));
    call_tree_build(&profiled->calls, &profiled->profile, &(struct tree_shape){.external = question->request->external});
    return NULL;
}

void profiled_close(struct profiled *profiled)
{
    call_tree_free(&profiled->calls);
    profile_close(&profiled->profile);
}

uint32_t function_of_node(const struct call_tree *calls, uint32_t node)
{
    uint32_t label = calls->tree.nodes.items[node].label;
    return label == function_external(calls->profile->model) ? NO_FUNCTION : label;
}

struct ccviz_error *question_pair_open(struct question_pair *pair, const struct question *question)
{
    for (int side = 0; side < 2; side++) {
        pair->requests[side] = *question->request;
        pair->requests[side].trace = side;
        pair->requests[side].threads.count = 0;
        TRY(question_open(&pair->sides[side], question->viewer, &pair->requests[side]));
        TRY(model_require_switches(pair->sides[side].model));
        TRY(question_require_time(&pair->sides[side]));
    }
    return NULL;
}

void question_pair_close(struct question_pair *pair)
{
    question_close(&pair->sides[0]);
    question_close(&pair->sides[1]);
}

static struct ccviz_error *legend(const struct question *question, struct result **result)
{
    *result = legend_query(question->model, &question->selection);
    hottest_add_column(question->model, &question->selection, (*result)->tables.items[0]);
    return NULL;
}

static struct ccviz_error *distance(const struct question *question, struct result **result)
{
    if (!question->model->facts.topology.cores.count)
        return error_new("%s does not say what its cores share, so distances are unknown; --topology FILE "
                         "supplies that, as hwloc XML or `lscpu -p` output", question->model->name);
    *result = legend_query(question->model, &question->selection);
    table_show_columns((*result)->tables.items[0], "distance");
    table_show_columns((*result)->tables.items[0], "cross_node");
    return NULL;
}

static struct ccviz_error *matrix(const struct question *question, struct result **result)
{
    *result = matrix_query(question->model, &question->selection);
    return NULL;
}

static struct ccviz_error *residency(const struct question *question, struct result **result)
{
    *result = residency_query(question->model, &question->selection);
    return NULL;
}

static struct ccviz_error *threads(const struct question *question, struct result **result)
{
    *result = threads_query(question->model, &question->selection);
    return NULL;
}

// For the thread filter, which must work on a trace with no switches too.
static struct ccviz_error *names(const struct question *question, struct result **result)
{
    static const struct column columns[] = {
        {"name", "Thread Name", COLUMN_TEXT}, {"tid", "TID", COLUMN_ID}, {"process", "Process", COLUMN_TEXT}};
    const struct model *model = question->model;
    *result = result_new();
    struct table *table = result_add_table(*result, table_new("threads", NULL, columns, COUNT_OF(columns)));
    for (uint32_t thread = FIRST_THREAD; thread < model->threads.count; thread++)
        if (question->selection.threads[thread])
            table_add(table, cell_text(thread_name(model, thread)), cell_int(model->threads.items[thread].tid),
                      cell_text(process_name(model, thread)))->id = thread;
    return table_sort(table, "name");
}

// An insight names threads by tid, for the command line; the page picks them by index.
static char *threads_with_tids(const struct model *model, const char *tids)
{
    AUTO(map_free) struct map wanted = {0};
    for (char *end; *tids; tids = end + (*end != '\0'))
        map_put(&wanted, strtoul(tids, &end, 10), 0);
    struct buffer list = {0};
    for (uint32_t thread = FIRST_THREAD; thread < model->threads.count; thread++)
        if (map_get(&wanted, model->threads.items[thread].tid) != MAP_ABSENT)
            buffer_printf(&list, "%s%" PRIu32, list.size ? "," : "", thread);
    return buffer_steal(&list);
}

static uint32_t function_named(const struct question *question, const char *name)
{
    AUTO_PROFILE struct profile profile = {0};
    AUTO_FREE char *warning = NULL;
    uint32_t function;
    AUTO_ERROR struct ccviz_error *error = profile_open(&profile, question->model, &question->selection, PROFILE_CPU)
                                               ?: function_find(&profile, name, &function, &warning);
    return error ? NO_FUNCTION : function;
}

static struct ccviz_error *insights(const struct question *question, struct result **result)
{
    *result = selection_result(question->model, &question->selection);
    struct table *table = insights_add(*result, question->model, &question->selection);
    size_t added = table->columns.count;
    table_insert_column(table, added, &(struct column){"threads", "Threads", COLUMN_TEXT, NULL, COLUMN_DETAIL});
    array_each (row, &table->rows) {
        struct cell tids = table_get(table, row, table_find_column(table, "tids"));
        struct cell function = table_get(table, row, table_find_column(table, "function"));
        AUTO_FREE char *list = tids.known ? threads_with_tids(question->model, tids.text) : NULL;
        table_set(table, row, added, cell_text(list));
        row->id = function.known ? function_named(question, function.text) : NO_FUNCTION;
    }
    return NULL;
}

static struct ccviz_error *compare(const struct question *question, struct result **result)
{
    AUTO_QUESTION_PAIR struct question_pair pair = {0};
    TRY(question_pair_open(&pair, question));
    *result = comparison_of_traces((struct compared_trace){pair.sides[0].model, &pair.sides[0].selection},
                                   (struct compared_trace){pair.sides[1].model, &pair.sides[1].selection});
    palette_color_rows(pair.sides[0].palette, result_table(*result, "threads"));
    return NULL;
}

static struct ccviz_error *functions(const struct question *question, const struct profiled *of, struct result **result)
{
    (void)question;
    *result = functions_query(&of->profile, NULL);
    return NULL;
}

static struct ccviz_error *modules(const struct question *question, const struct profiled *of, struct result **result)
{
    (void)question;
    *result = modules_query(&of->profile, NULL);
    return NULL;
}

static struct ccviz_error *summary(const struct question *question, const struct profiled *of, struct result **result)
{
    (void)question;
    *result = profile_result(&of->profile);
    result_add_table(*result, top_functions_table(&of->profile, TOP_FUNCTIONS, NULL));
    struct table *path = result_add_table(*result, hot_path_table(&of->calls, TREE_TOP));
    array_each (row, &path->rows)
        row->id = function_of_node(&of->calls, row->id);
    return NULL;
}

static double least_percent_for(const struct profiled *of, size_t most_rows)
{
    double percent = 0;
    for (size_t rows = of->calls.tree.nodes.count; rows > most_rows && percent < 100;) {
        percent = percent * 2 ?: 0.0001;
        rows = 0;
        array_each (node, &of->calls.tree.nodes)
            rows += profile_percent(&of->profile, node->cost.total) >= percent;
    }
    return percent;
}

static struct ccviz_error *calltree(const struct question *question, const struct profiled *of, struct result **result)
{
    struct tree_window window = {.least_percent = least_percent_for(of, question->viewer->most_tree_rows)};
    *result = call_tree_query(&of->calls, &window);
    free(STEAL((*result)->closing));
    if (window.least_percent > 0)
        result_warn(*result, "the call tree leaves out branches under %g%%; a narrower selection shows them",
                    window.least_percent);
    array_each (row, &(*result)->tables.items[0]->rows) {
        const struct node *node = &of->calls.tree.nodes.items[row->id];
        row->highlighted = row->id == node->parent + 1 && call_tree_hot_end(&of->calls, node->parent) >= row->id;
        row->id = function_of_node(&of->calls, row->id);
    }
    return NULL;
}

// Each role has a table of its own, so that it sorts apart.
static struct ccviz_error *callers(const struct question *question, const struct profiled *of, struct result **result)
{
    uint32_t function;
    TRY(question_function(question, &function));
    *result = callers_query(&of->profile, function, NULL);
    struct table *table = (*result)->tables.items[0];
    const char *role = question->request->table;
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

static struct ccviz_error *source(const struct question *question, const struct profiled *of, struct result **result)
{
    struct text_list *directories = &question->viewer->source_directories;
    uint32_t function;
    TRY(question_function(question, &function));
    return source_query(&of->profile, function, &(struct source_access){*directories, source_may_be_served, directories}, result);
}

static const struct query {
    const char *view;
    struct ccviz_error *(*of_trace)(const struct question *question, struct result **result);
    struct ccviz_error *(*of_profile)(const struct question *question, const struct profiled *of, struct result **result);
    bool needs_switches, lists_threads;
} queries[] = {
    {"legend", legend, .needs_switches = true, .lists_threads = true},
    {"distance", distance, .needs_switches = true, .lists_threads = true},
    {"matrix", matrix, .needs_switches = true},
    {"residency", residency, .needs_switches = true, .lists_threads = true},
    {"threads", threads, .needs_switches = true, .lists_threads = true},
    {"names", names, .lists_threads = true},
    {"insights", insights},
    {"compare", compare},
    {"summary", .of_profile = summary},
    {"calltree", .of_profile = calltree},
    {"callers", .of_profile = callers},
    {"functions", .of_profile = functions},
    {"modules", .of_profile = modules},
    {"source", .of_profile = source},
};

static struct ccviz_error *run(const struct question *question, struct result **result)
{
    const struct query *query = queries;
    while (strcmp(query->view, question->request->view))
        if (++query == queries + COUNT_OF(queries))
            return error_usage("there is no such view");
    TRY(question_require_time(question));
    if (query->needs_switches)
        TRY(model_require_switches(question->model));
    if (query->of_profile) {
        AUTO_PROFILED struct profiled profiled = {0};
        TRY(profiled_open(&profiled, question));
        return query->of_profile(question, &profiled, result);
    }
    TRY(query->of_trace(question, result));
    if (query->lists_threads)
        palette_color_rows(question->palette, (*result)->tables.items[0]);
    return NULL;
}

// Everything that a result depends on, but its colours.
static char *cache_key(const struct question *question)
{
    const struct request *request = question->request;
    struct buffer key = {0};
    buffer_printf(&key, "%s\n%s\n%s\n", request->view, request->table, request->sort);
    const int64_t numbers[] = {request->trace, request->external, request->function, request->start, request->end};
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        buffer_printf(&key, "%" PRId64 " ", numbers[i]);
    array_each (ids, &request->threads)
        buffer_printf(&key, "%" PRIu32 "-%" PRIu32 ",", ids->first, ids->last);
    return buffer_steal(&key);
}

static struct table *table_asked(const struct question *question, const struct result *result)
{
    return result_table(result, question->request->table) ?: result->tables.items[0];
}

struct ccviz_error *query_table(const struct question *question, struct found_table *found)
{
    AUTO_FREE char *key = cache_key(question);
    found->result = viewer_recall(question->viewer, key);
    if (!found->result) {
        AUTO_RESULT struct result *fresh = NULL;
        TRY(run(question, &fresh));
        if (*question->request->sort)
            TRY(table_sort(table_asked(question, fresh), question->request->sort));
        found->result = fresh;
        viewer_remember(question->viewer, key, STEAL(fresh));
    }
    struct table *table = table_asked(question, found->result);
    // A change of theme then runs no query.
    for (size_t i = 0; table->columns.items[0].is.type == COLUMN_COLOR && i < table->rows.count; i++)
        table_set(table, &table->rows.items[i], 0, cell_int(question->palette->colors[table->rows.items[i].id]));
    found->table = table;
    return NULL;
}
