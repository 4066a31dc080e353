// The tables of threads to which the page adds colours and links, and those that only the page has.
#include "viewer/server/queries/of_threads.h"

#include "analyzer/insights/insights.h"
#include "analyzer/model/lifecycle.h"
#include "analyzer/profile/names.h"
#include "viewer/server/queries/of_views.h"

#include <inttypes.h>

static struct ccviz_error *distance(const struct scope *scope, struct result **result)
{
    TRY(model_require_switches(scope->model));
    if (!scope->model->facts.topology.cores.count)
        return error_new("%s does not say what its cores share, so distances are unknown; --topology FILE "
                         "supplies that, as hwloc XML or `lscpu -p` output",
                         scope->model->name);
    return query_view(scope, result);
}

static struct ccviz_error *threads(const struct scope *scope, struct result **result)
{
    TRY(query_view(scope, result));
    palette_color_rows(scope->palette, (*result)->tables.items[0]);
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
    palette_color_rows(scope->palette, table);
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
    TRY(query_view(scope, result));
    palette_color_rows(&scope->viewer->palettes[scope->request->dark][0], result_table(*result, "threads"));
    return NULL;
}

struct ccviz_error *query_threads(const struct scope *scope, struct result **result)
{
    static const struct {
        const char *name;
        struct ccviz_error *(*run)(const struct scope *scope, struct result **result);
    } tables[] = {
        {"distance", distance}, {"residency", threads}, {"threads", threads},
        {"names", names},       {"insights", insights}, {"compare", compare},
    };
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        if (strcmp(tables[i].name, scope->request->view) == 0)
            return scope_require_time(scope) ?: tables[i].run(scope, result);
    return NULL;
}
