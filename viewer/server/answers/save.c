// The current view as a file. The view draws it, so it is what the command line writes.
#include "analyzer/profile/flame.h"
#include "render/pictures/flame_picture.h"
#include "render/pictures/table_picture.h"
#include "viewer/server/answers/answers.h"
#include "viewer/server/answers/flame.h"
#include "viewer/server/outline.h"
#include "viewer/server/queries/of_views.h"
#include "viewer/server/queries/queries.h"
#include "views/pictures/comparison.h"

enum {
    MOST_DRAWN_ROWS = 200
};

typedef ARRAY(struct row) row_array;

static bool lists_threads(const struct table *table)
{
    return strcmp(table->key, "threads") == 0 || strcmp(table->key, "residency") == 0;
}

// A search narrows a list of all threads. Once some are picked it has done its work.
static row_array rows_in_sight(const struct table *table, const struct request *request)
{
    struct request searched = *request;
    if (request->threads.count && lists_threads(table))
        searched.search = "";
    AUTO_OUTLINE struct outline outline = outline_new(table, &searched);
    row_array rows = {0};
    array_each (shown, &outline.rows) {
        array_push(&rows, shown->row);
        // In a call tree the flag marks every node's hot child, which means nothing to the eye.
        array_last(&rows)->highlighted &= strcmp(request->view, "calltree") != 0;
    }
    return rows;
}

// The table with other rows. It shares its columns and cells.
static struct table with_rows(const struct table *whole, const row_array *rows)
{
    struct table table = *whole;
    table.rows.items = rows->items;
    table.rows.count = rows->count;
    return table;
}

// `shown` lists the keys of the columns on the page.
static void show_columns(struct table *table, const char *shown)
{
    AUTO_FREE char *list = string_format(",%s,", shown);
    array_each (column, &table->columns) {
        AUTO_FREE char *key = string_format(",%s,", column->is.key);
        if (*shown && column->is.type != COLUMN_COLOR)
            column->is.flags =
                strstr(list, key) ? column->is.flags & ~COLUMN_DETAIL : column->is.flags | COLUMN_DETAIL;
    }
}

static struct ccviz_error *draw_by_view(struct canvas *canvas, struct asked_view *asked,
                                        const struct request *request)
{
    AUTO_RESULT struct result *result = NULL;
    TRY(view_ask(asked->view, &asked->question, &result));
    struct table *table = result_table(result, request->table) ?: result->tables.items[0];
    if (*request->sort)
        TRY(table_sort(table, request->sort));
    if (*request->search) {
        AUTO_ARRAY row_array rows = rows_in_sight(table, request);
        table->rows.count = 0;
        array_each (row, &rows)
            array_push(&table->rows, *row);
    }
    show_columns(table, request->shown);
    if (*request->tracks)
        array_push(&asked->options.flags, {"tracks", request->tracks});
    asked->view->draw(&asked->question, result, canvas);
    return NULL;
}

// The page roots the graph at one frame, which no flag can name.
static struct ccviz_error *draw_flame_graph(struct canvas *canvas, const struct scope *scope,
                                            const struct question *question)
{
    const char *search = scope->request->search;
    AUTO_PROFILED struct profiled profiled = {0};
    TRY(profiled_open(&profiled, scope));
    struct flame_request request = {flame_root(scope, &profiled.calls), FLAME_WIDTH, *search ? search : NULL};
    AUTO_RESULT struct result *flame = flame_query(&profiled.calls, &request);
    draw_flame(
        canvas,
        draw_view_heading(canvas, PICTURE_MARGIN, question, (struct heading){flame_title(flame)}, flame),
        flame);
    return NULL;
}

static struct ccviz_error *draw_both_traces(struct canvas *canvas, const struct scope *scope,
                                            const struct scope_pair *pair)
{
    struct found_table found;
    TRY(query_table(scope, &found));
    struct compared_trace traces[] = {{pair->sides[0].model, &pair->sides[0].selection},
                                      {pair->sides[1].model, &pair->sides[1].selection}};
    draw_comparison(canvas, traces, scope->viewer->palettes[scope->request->dark], found.result);
    return NULL;
}

static struct ccviz_error *draw_tables(struct canvas *canvas, const struct scope *scope, const char *title)
{
    struct found_table found;
    TRY(query_table(scope, &found));
    struct question question = {scope->model, &scope->selection};
    double y = draw_view_heading(canvas, PICTURE_MARGIN, &question, (struct heading){title}, found.result);
    array_each (whole, &found.result->tables) {
        AUTO_ARRAY row_array rows = rows_in_sight(*whole, scope->request);
        struct table table = with_rows(*whole, &rows);
        // The cache keeps the table, so the choice is made on a copy of its columns.
        AUTO_FREE struct table_column *columns = allocate(table.columns.count, sizeof *columns);
        table.columns.items = memcpy(columns, table.columns.items, table.columns.count * sizeof *columns);
        show_columns(&table, *whole == found.table ? scope->request->shown : "");
        y = draw_table(canvas, (struct box){PICTURE_MARGIN, y, PICTURE_INNER_WIDTH}, &table,
                       MOST_DRAWN_ROWS) +
            PICTURE_MARGIN;
    }
    canvas->height = y;
    return NULL;
}

static struct ccviz_error *draw(struct canvas *canvas, const struct scope *scope)
{
    AUTO_ASKED_VIEW struct asked_view asked = {0};
    AUTO_ERROR struct ccviz_error *error = asked_view_open(&asked, scope);
    // The page has tables of its own, and names a function by its id where a view's flag takes its name.
    if (!asked.view || !(asked.view->draw || asked.view->needs & NEEDS_TWO_TRACES))
        return draw_tables(canvas, scope, asked.view ? asked.view->title : "Summary");
    if (error)
        return STEAL(error);
    if (strcmp(asked.view->name, "flame") == 0)
        return draw_flame_graph(canvas, scope, &asked.question);
    if (asked.view->needs & NEEDS_TWO_TRACES)
        return draw_both_traces(canvas, scope, &asked.pair);
    return draw_by_view(canvas, &asked, scope->request);
}

struct ccviz_error *answer_save(const struct scope *scope, struct buffer *file)
{
    const char *format = scope->request->format;
    if (strcmp(format, "csv") == 0) {
        struct found_table found;
        TRY(query_table(scope, &found));
        AUTO_ARRAY row_array rows = rows_in_sight(found.table, scope->request);
        struct table table = with_rows(found.table, &rows);
        print_csv_drained(file, &table, scope->viewer->drain);
        return NULL;
    }
    bool is_svg = strcmp(format, "svg") == 0;
    if (!is_svg && strcmp(format, "png") != 0)
        return error_usage("the formats are svg, png and csv");
    AUTO_CANVAS struct canvas canvas = {.theme = scope->palette->theme, .width = PICTURE_WIDTH};
    TRY(draw(&canvas, scope));
    return canvas_encode(&canvas, is_svg ? PICTURE_SVG : PICTURE_PNG, file);
}
