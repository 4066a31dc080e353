// A window on a table: its columns, the rows in sight as values and as text, and the result's other parts.
#include "viewer/server/answers/answers.h"

#include "analyzer/profile/names.h"
#include "base/units.h"
#include "render/terminal/print.h"
#include "viewer/server/outline.h"
#include "viewer/server/queries/queries.h"

enum {
    MOST_CELLS = 1 << 18
};

static const char *kind_of(enum column_type type)
{
    switch (type) {
    case COLUMN_TEXT:
    case COLUMN_BOOL:
        return "text";
    case COLUMN_ID:
    case COLUMN_TIME:
    case COLUMN_ADDRESS:
        return "id";
    case COLUMN_COLOR:
        return "color";
    case COLUMN_PERCENT:
        return "percent";
    default:
        return "figure";
    }
}

static bool is_blank(const struct table_column *column)
{
    array_each (cell, &column->cells)
        if (cell->known)
            return false;
    return column->cells.count > 0;
}

static void add_columns(cJSON *columns, const struct table *table)
{
    array_each (each, &table->columns) {
        cJSON *column = json_object(columns, NULL);
        json_text(column, "key", each->is.key);
        json_text(column, "title", each->is.title ?: each->is.key);
        json_text(column, "help", each->is.help);
        json_text(column, "kind", each->is.flags & COLUMN_SIGNED ? "figure" : kind_of(each->is.type));
        json_text(column, "unit",
                  each->is.type == COLUMN_TIME       ? "time"
                  : each->is.type == COLUMN_DURATION ? "duration"
                                                     : "");
        json_bool(column, "detail", each->is.flags & COLUMN_DETAIL);
        json_bool(column, "blank", is_blank(each));
        json_bool(column, "tree", each->is.flags & COLUMN_TREE);
    }
}

static void add_link(cJSON *links, size_t column, struct cell cell)
{
    cJSON *link = json_object(links, NULL);
    json_integer(link, "column", (int64_t)column);
    json_integer(link, cell.subject_kind == SUBJECT_THREAD ? "thread" : "function", cell.subject);
}

static void add_row(cJSON *row, const struct table *table, const struct outline_row *shown)
{
    json_integer(row, "key", shown->key);
    json_integer(row, "depth", shown->row.depth);
    json_put(row, "open", shown->has_children ? cJSON_CreateBool(shown->is_open) : cJSON_CreateNull());
    json_bool(row, "marked", shown->row.highlighted);
    cJSON *values = json_array(row, "values"), *texts = json_array(row, "texts"),
          *links = json_array(row, "links");
    array_each (column, &table->columns) {
        struct cell cell = column_cell(column, &shown->row);
        if (cell.known && column->is.type == COLUMN_TEXT)
            json_text(values, NULL, cell.text);
        else
            json_put(values, NULL, json_of_cell(&column->is, cell));
        json_cell_text(texts, NULL, &column->is, cell);
        if (cell.known && cell.subject_kind)
            add_link(links, column - table->columns.items, cell);
    }
}

// The matrix is shaded on one scale, whichever of its rows are in sight.
static int64_t largest_count(const struct table *table)
{
    int64_t most = 0;
    array_each (column, &table->columns)
        for (size_t slot = 0; column->is.type == COLUMN_COUNT && slot < column->cells.count; slot++)
            most = MAX(most, column->cells.items[slot].integer);
    return most;
}

static void add_keys(cJSON *list, const key_list *keys)
{
    array_each (key, keys)
        json_integer(list, NULL, *key);
}

static void add_other_parts(cJSON *answer, const struct result *result, const struct table *table)
{
    cJSON *fields = json_object(answer, "fields");
    array_each (column, &result->fields->columns)
        json_cell_text(fields, column->is.key, &column->is, column->cells.items[0]);
    cJSON *headlines = json_array(answer, "headlines"), *tables = json_array(answer, "tables");
    array_each (column, &result->fields->columns) {
        if (!column->is.title || column->is.flags & COLUMN_DETAIL || !column->cells.items[0].known)
            continue;
        cJSON *line = json_array(headlines, NULL);
        json_text(line, NULL, column->is.title);
        json_cell_text(line, NULL, &column->is, column->cells.items[0]);
    }
    array_each (each, &result->tables) {
        cJSON *name = json_object(tables, NULL);
        json_text(name, "key", (*each)->key);
        json_text(name, "title", (*each)->title);
    }
    cJSON *closing = json_array(answer, "closing");
    AUTO_FREE char *paragraphs = string_copy(result->closing ?: "");
    for (char *rest = paragraphs; rest && *rest;)
        json_text(closing, NULL, strsep(&rest, "\n"));
    json_warnings(answer, result);
    if (table->rows_left_out)
        json_format(cJSON_GetObjectItemCaseSensitive(answer, "warnings"), NULL,
                    "%s more rows are not listed; a narrower selection shows them",
                    format_count((int64_t)table->rows_left_out).text);
}

void json_table_window(cJSON *answer, const struct result *result, const struct table *table,
                       const struct request *request)
{
    AUTO_OUTLINE struct outline outline = outline_new(table, request);
    size_t count = MIN((size_t)request->count, MOST_CELLS / (request->bare ? 1 : table->columns.count));
    size_t first = MIN((size_t)request->first, outline.rows.count),
           end = MIN(first + count, outline.rows.count);

    add_columns(json_array(answer, "columns"), table);
    cJSON *rows = json_array(answer, "rows");
    for (size_t i = first; i < end; i++) {
        cJSON *row = json_object(rows, NULL);
        json_integer_if(row, "id", outline.rows.items[i].row.id != NO_FUNCTION, outline.rows.items[i].row.id);
        if (!request->bare)
            add_row(row, table, &outline.rows.items[i]);
    }
    json_integer(answer, "first", first);
    json_integer(answer, "total", outline.rows.count);
    json_integer(answer, "most", largest_count(table));
    json_integer_if(answer, "found", outline.found != SIZE_MAX, outline.found);
    add_keys(json_array(answer, "opened"), &outline.opened);
    add_keys(json_array(answer, "hot_path"), &outline.hot_path);
    json_integer_if(answer, "found_key", outline.found != SIZE_MAX,
                    outline.found != SIZE_MAX ? outline.rows.items[outline.found].key : 0);
    json_integer_if(answer, "node", outline.node != SIZE_MAX, outline.node);
    json_integer(answer, "matches", outline.match_count);
    add_other_parts(answer, result, table);
}

struct ccviz_error *answer_table(const struct scope *scope, cJSON *answer)
{
    struct found_table found;
    TRY(query_table(scope, &found));
    json_table_window(answer, found.result, found.table, scope->request);
    return NULL;
}
