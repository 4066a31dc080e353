// Finds a view's table in the cache, or runs its query and sorts it.
#include "viewer/server/queries/queries.h"

#include "viewer/server/queries/of_samples.h"
#include "viewer/server/queries/of_threads.h"
#include "viewer/server/queries/of_views.h"

#include <inttypes.h>

// Everything that a result depends on, but its colours and its order.
static char *cache_key(const struct scope *scope)
{
    const struct request *request = scope->request;
    struct buffer key = {0};
    buffer_printf(&key, "%s\n%s\n", request->view,
                  strcmp(request->view, "callers") == 0 ? request->table : "");
    // Both traces of a comparison keep their own ranges unless one is given.
    bool is_compared = strcmp(request->view, "compare") == 0,
         is_tree = strcmp(request->view, "calltree") == 0;
    bool is_of_function = strcmp(request->view, "callers") == 0 || strcmp(request->view, "source") == 0;
    const int64_t numbers[] = {request->trace,
                               request->external,
                               is_of_function ? request->function : 0,
                               is_compared ? request->start : scope->selection.start_ns,
                               is_compared ? request->end : scope->selection.end_ns,
                               is_tree ? (int64_t)scope->viewer->most_tree_rows : 0};
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        buffer_printf(&key, "%" PRId64 " ", numbers[i]);
    array_each (ids, &request->threads)
        buffer_printf(&key, "%" PRIu32 "-%" PRIu32 ",", ids->first, ids->last);
    const bool *given = scope->viewer->traces[request->trace].selection->threads;
    for (size_t thread = 0; request->also.count && thread < scope->model->threads.count; thread++)
        if (scope->selection.threads[thread] && !given[thread])
            buffer_printf(&key, "+%zu", thread);
    array_each (option, &request->options.flags)
        buffer_printf(&key, "\n%s=%zu:%s", option->name, strlen(option->value), option->value);
    return buffer_steal(&key);
}

static struct table *table_asked(const struct scope *scope, const struct result *result)
{
    return result_table(result, scope->request->table) ?: result->tables.items[0];
}

static struct ccviz_error *run_query(const struct scope *scope, struct result **result)
{
    AUTO_RESULT struct result *fresh = NULL;
    TRY(query_threads(scope, &fresh));
    TRY(query_samples(scope, &fresh));
    if (!fresh)
        TRY(query_view(scope, &fresh));
    if (!fresh->tables.count)
        result_add_table(fresh, table_new("rows", NULL, &(struct column){"none", "", COLUMN_TEXT}, 1));
    *result = STEAL(fresh);
    return NULL;
}

// Ties keep the query's own order, so each sort starts from that.
static struct ccviz_error *put_in_order(struct cached_result *cached, struct table *table, const char *order)
{
    if (cached->sorted == table && strcmp(cached->order, order) == 0)
        return NULL;
    if (cached->sorted) {
        free(cached->sorted->rows.items);
        STEAL(cached->sorted)->rows.items = STEAL(cached->unsorted_rows);
        free(STEAL(cached->order));
    }
    if (!*order)
        return NULL;
    AUTO_FREE struct row *rows = allocate(table->rows.capacity, sizeof *rows);
    for (size_t i = 0; i < table->rows.count; i++)
        rows[i] = table->rows.items[i];
    TRY(table_sort(table, order));
    cached->sorted = table;
    cached->order = string_copy(order);
    cached->unsorted_rows = STEAL(rows);
    return NULL;
}

struct ccviz_error *query_table(const struct scope *scope, struct found_table *found)
{
    AUTO_FREE char *key = cache_key(scope);
    struct cached_result *cached = viewer_recall(scope->viewer, key);
    if (!cached) {
        struct result *fresh;
        TRY(run_query(scope, &fresh));
        cached = viewer_remember(scope->viewer, key, fresh);
    }
    struct table *table = table_asked(scope, cached->result);
    TRY(put_in_order(cached, table, scope->request->sort));
    // A change of theme then runs no query.
    for (size_t i = 0; table->columns.items[0].is.type == COLUMN_COLOR && i < table->rows.count; i++)
        table_set(table, &table->rows.items[i], 0, cell_int(scope->palette->colors[table->rows.items[i].id]));
    *found = (struct found_table){cached->result, table};
    return NULL;
}
