// Runs the queries over threads and cores, and adds what the page needs to link their rows to other views.
#include "viewer/server/queries/of_threads.h"

#include "analyzer/compare/comparison.h"
#include "analyzer/cores/distances.h"
#include "analyzer/cores/legend.h"
#include "analyzer/insights/insights.h"
#include "analyzer/model/load.h"
#include "analyzer/profile/hottest.h"
#include "analyzer/profile/names.h"
#include "analyzer/threads/threads_view.h"

#include <inttypes.h>

static struct ccviz_error *legend(const struct scope *scope, struct result **result)
{
    *result = legend_query(scope->model, &scope->selection);
    hottest_add_column(scope->model, &scope->selection, (*result)->tables.items[0]);
    return NULL;
}

static struct ccviz_error *distance(const struct scope *scope, struct result **result)
{
    if (!scope->model->facts.topology.cores.count)
        return error_new("%s does not say what its cores share, so distances are unknown; --topology FILE "
                         "supplies that, as hwloc XML or `lscpu -p` output",
                         scope->model->name);
    *result = legend_query(scope->model, &scope->selection);
    table_show_columns((*result)->tables.items[0], "distance");
    table_show_columns((*result)->tables.items[0], "cross_node");
    return NULL;
}

static struct ccviz_error *matrix(const struct scope *scope, struct result **result)
{
    *result = matrix_query(scope->model, &scope->selection);
    return NULL;
}

static struct ccviz_error *residency(const struct scope *scope, struct result **result)
{
    *result = residency_query(scope->model, &scope->selection);
    return NULL;
}

static struct ccviz_error *threads(const struct scope *scope, struct result **result)
{
    *result = threads_query(scope->model, &scope->selection);
    return NULL;
}

// For the thread filter, which must work on a trace with no switches too.
static struct ccviz_error *names(const struct scope *scope, struct result **result)
{
    static const struct column columns[] = {
        {"name", "Thread Name", COLUMN_TEXT}, {"tid", "TID", COLUMN_ID}, {"process", "Process", COLUMN_TEXT}};
    const struct model *model = scope->model;
    *result = result_new();
    struct table *table = result_add_table(*result, table_new("threads", NULL, columns, COUNT_OF(columns)));
    for (uint32_t thread = FIRST_THREAD; thread < model->threads.count; thread++)
        if (scope->selection.threads[thread])
            table_add(table, cell_text(thread_name(model, thread)),
                      cell_int(model->threads.items[thread].tid), cell_text(process_name(model, thread)))
                ->id = thread;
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

static uint32_t function_named(const struct scope *scope, const char *name)
{
    AUTO_PROFILE struct profile profile = {0};
    AUTO_FREE char *warning = NULL;
    uint32_t function;
    AUTO_ERROR struct ccviz_error *error =
        profile_open(&profile, scope->model, &scope->selection, PROFILE_CPU)
            ?: function_find(&profile, name, &function, &warning);
    return error ? NO_FUNCTION : function;
}

static struct ccviz_error *insights(const struct scope *scope, struct result **result)
{
    *result = selection_result(scope->model, &scope->selection);
    struct table *table = insights_add(*result, scope->model, &scope->selection);
    size_t added = table->columns.count;
    table_insert_column(table, added,
                        &(struct column){"threads", "Threads", COLUMN_TEXT, NULL, COLUMN_DETAIL});
    array_each (row, &table->rows) {
        struct cell tids = table_get(table, row, table_find_column(table, "tids"));
        struct cell function = table_get(table, row, table_find_column(table, "function"));
        AUTO_FREE char *list = tids.known ? threads_with_tids(scope->model, tids.text) : NULL;
        table_set(table, row, added, cell_text(list));
        row->id = function.known ? function_named(scope, function.text) : NO_FUNCTION;
    }
    return NULL;
}

static struct ccviz_error *compare(const struct scope *scope, struct result **result)
{
    AUTO_SCOPE_PAIR struct scope_pair pair = {0};
    TRY(scope_pair_open(&pair, scope));
    *result = comparison_of_traces((struct compared_trace){pair.sides[0].model, &pair.sides[0].selection},
                                   (struct compared_trace){pair.sides[1].model, &pair.sides[1].selection});
    palette_color_rows(pair.sides[0].palette, result_table(*result, "threads"));
    return NULL;
}

struct ccviz_error *query_threads(const struct scope *scope, struct result **result)
{
    static const struct {
        const char *name;
        struct ccviz_error *(*run)(const struct scope *scope, struct result **result);
        bool needs_switches, lists_threads;
    } views[] = {
        {"legend", legend, .needs_switches = true, .lists_threads = true},
        {"distance", distance, .needs_switches = true, .lists_threads = true},
        {"matrix", matrix, .needs_switches = true},
        {"residency", residency, .needs_switches = true, .lists_threads = true},
        {"threads", threads, .needs_switches = true, .lists_threads = true},
        {"names", names, .lists_threads = true},
        {"insights", insights},
        {"compare", compare},
    };
    for (size_t i = 0; i < COUNT_OF(views); i++) {
        if (strcmp(views[i].name, scope->request->view))
            continue;
        TRY(scope_require_time(scope));
        if (views[i].needs_switches)
            TRY(model_require_switches(scope->model));
        TRY(views[i].run(scope, result));
        if (views[i].lists_threads)
            palette_color_rows(scope->palette, (*result)->tables.items[0]);
    }
    return NULL;
}
