// The current view as a file: the same pictures and CSV that the command line writes.
#include "render/pictures/comparison_picture.h"
#include "render/pictures/cores_picture.h"
#include "render/pictures/distance_pictures.h"
#include "render/pictures/flame_picture.h"
#include "render/pictures/table_picture.h"
#include "render/pictures/threads_picture.h"
#include "render/terminal/print.h"
#include "viewer/server/answers/answers.h"
#include "viewer/server/answers/flame.h"
#include "viewer/server/outline.h"
#include "viewer/server/queries/queries.h"

enum {
    MOST_DRAWN_ROWS = 200
};

typedef ARRAY(struct row) row_array;

// The table with just the rows in sight. It shares its cells, and `rows` holds its rows.
static struct table in_sight(const struct table *whole, const struct request *request, row_array *rows)
{
    AUTO_OUTLINE struct outline outline = outline_new(whole, request);
    array_each (shown, &outline.rows) {
        array_push(rows, shown->row);
        // In a call tree the flag marks every node's hot child, which means nothing to the eye.
        array_last(rows)->highlighted &= strcmp(request->view, "calltree") != 0;
    }
    struct table table = *whole;
    table.rows.items = rows->items;
    table.rows.count = rows->count;
    return table;
}

static struct ccviz_error *draw_flame(struct canvas *canvas, const struct scope *scope)
{
    const char *search = scope->request->search;
    AUTO_PROFILED struct profiled profiled = {0};
    TRY(profiled_open(&profiled, scope));
    struct flame_request request = {flame_root(scope, &profiled.calls), FLAME_WIDTH, *search ? search : NULL};
    AUTO_RESULT struct result *flame = flame_query(&profiled.calls, &request);
    draw_flame_view(canvas, &profiled.asked.profile, flame);
    return NULL;
}

static struct ccviz_error *draw_both_traces(struct canvas *canvas, const struct scope *scope,
                                            const struct result *comparison)
{
    AUTO_SCOPE_PAIR struct scope_pair pair = {0};
    TRY(scope_pair_open(&pair, scope));
    struct compared_trace traces[] = {{pair.sides[0].model, &pair.sides[0].selection},
                                      {pair.sides[1].model, &pair.sides[1].selection}};
    draw_comparison(canvas, traces, scope->viewer->palettes[scope->request->dark], comparison);
    return NULL;
}

static void draw_tables(struct canvas *canvas, const struct scope *scope, const struct found_table *found)
{
    double y = draw_heading(canvas, PICTURE_MARGIN, "CPU Usage", scope->model, &scope->selection);
    y = draw_warnings(canvas, y, found->result);
    array_each (whole, &found->result->tables) {
        AUTO_ARRAY row_array rows = {0};
        struct table table = in_sight(*whole, scope->request, &rows);
        struct box place = {PICTURE_MARGIN, y, PICTURE_WIDTH - 2 * PICTURE_MARGIN};
        y = draw_table(canvas, place, &table, MOST_DRAWN_ROWS) + PICTURE_MARGIN;
    }
    canvas->height = y;
}

static struct ccviz_error *draw(struct canvas *canvas, const struct scope *scope)
{
    const char *view = scope->request->view;
    if (strcmp(view, "flame") == 0)
        return draw_flame(canvas, scope);
    const struct model *model = scope->model;
    const struct selection *selection = &scope->selection;
    struct found_table found;
    TRY(query_table(scope, &found));
    if (strcmp(view, "compare") == 0)
        return draw_both_traces(canvas, scope, found.result);
    if (strcmp(view, "legend") == 0 || strcmp(view, "distance") == 0)
        draw_cores_view(canvas, model, selection, scope->palette, found.result);
    else if (strcmp(view, "threads") == 0)
        draw_threads_view(canvas, model, selection, found.result);
    else if (strcmp(view, "matrix") == 0)
        draw_matrix_view(canvas, model, selection, found.result);
    else if (strcmp(view, "residency") == 0)
        draw_residency_view(canvas, model, selection, found.result);
    else
        draw_tables(canvas, scope, &found);
    return NULL;
}

struct ccviz_error *answer_save(const struct scope *scope, struct buffer *file)
{
    const char *format = scope->request->format;
    if (strcmp(format, "csv") == 0) {
        struct found_table found;
        TRY(query_table(scope, &found));
        AUTO_ARRAY row_array rows = {0};
        struct table table = in_sight(found.table, scope->request, &rows);
        print_csv(file, &table);
        return NULL;
    }
    bool is_svg = strcmp(format, "svg") == 0;
    if (!is_svg && strcmp(format, "png"))
        return error_usage("the formats are svg, png and csv");
    AUTO_CANVAS struct canvas canvas = {.theme = scope->palette->theme, .width = PICTURE_WIDTH};
    TRY(draw(&canvas, scope));
    return canvas_encode(&canvas, is_svg ? PICTURE_SVG : PICTURE_PNG, file);
}
