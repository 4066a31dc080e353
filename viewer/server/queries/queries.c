// Finds a view's table in the cache, or runs its query and sorts it.
#include "viewer/server/queries/queries.h"

#include "viewer/server/queries/of_samples.h"
#include "viewer/server/queries/of_threads.h"
#include "viewer/server/queries/of_views.h"

#include <inttypes.h>

// Everything that a result depends on, but its colours.
static char *cache_key(const struct scope *scope)
{
    const struct request *request = scope->request;
    struct buffer key = {0};
    buffer_printf(&key, "%s\n%s\n%s\n", request->view, request->table, request->sort);
    const int64_t numbers[] = {request->trace, request->external, request->function, request->start,
                               request->end};
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        buffer_printf(&key, "%" PRId64 " ", numbers[i]);
    array_each (ids, &request->threads)
        buffer_printf(&key, "%" PRIu32 "-%" PRIu32 ",", ids->first, ids->last);
    array_each (option, &request->options.flags)
        buffer_printf(&key, "\n%s=%zu:%s", option->name, strlen(option->value), option->value);
    return buffer_steal(&key);
}

static struct table *table_asked(const struct scope *scope, const struct result *result)
{
    return result_table(result, scope->request->table) ?: result->tables.items[0];
}

struct ccviz_error *query_table(const struct scope *scope, struct found_table *found)
{
    AUTO_FREE char *key = cache_key(scope);
    found->result = viewer_recall(scope->viewer, key);
    if (!found->result) {
        AUTO_RESULT struct result *fresh = NULL;
        TRY(query_threads(scope, &fresh));
        TRY(query_samples(scope, &fresh));
        if (!fresh)
            TRY(query_view(scope, &fresh));
        if (!fresh->tables.count)
            result_add_table(fresh, table_new("rows", NULL, &(struct column){"none", "", COLUMN_TEXT}, 1));
        if (*scope->request->sort)
            TRY(table_sort(table_asked(scope, fresh), scope->request->sort));
        found->result = fresh;
        viewer_remember(scope->viewer, key, STEAL(fresh));
    }
    struct table *table = table_asked(scope, found->result);
    // A change of theme then runs no query.
    for (size_t i = 0; table->columns.items[0].is.type == COLUMN_COLOR && i < table->rows.count; i++)
        table_set(table, &table->rows.items[i], 0, cell_int(scope->palette->colors[table->rows.items[i].id]));
    found->table = table;
    return NULL;
}
