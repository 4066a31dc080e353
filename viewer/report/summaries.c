// Asks what the page would ask of a range, and keeps the answers. A table is kept as its result.
#include "viewer/report/summaries.h"

#include "analyzer/threads/overview/chart_columns.h"
#include "viewer/report/parts.h"
#include "viewer/server/json.h"
#include "viewer/server/queries/queries.h"
#include "views/views.h"

#include <inttypes.h>

enum {
    FULL_COLUMNS = 1024,
    FULL_ROWS = 4096,
    FULL_THREAD_LANES = 64,
    FULL_LANE_COLUMNS = 1 << 17,
    COARSEST = 12, // halvings of the detail
    FIRST_RANGE_WEIGHT = 4,
    MOST_SWITCHES_FOLLOWED_TWICE = 1500000,
};

enum varies_by {
    BY_THEME = 1,
    BY_FOLDING = 2,
};

struct item {
    const char *route, *view;
    unsigned weight, varies_by;
    bool follows_every_switch; // so it takes seconds on a large trace, where the rest read running totals
    bool of_both_traces;
    unsigned coarseness; // at which it last fitted
};

typedef ARRAY(struct item) item_list;

// Each may take its weight's share of the room that is left, so the small ones come first. A view that is not
// named here is one more table.
static const struct item page_items[] = {
    {"tracks", "summary", 1},
    {"table", "insights", 1, .follows_every_switch = true},
    {"table", "summary", 1, BY_FOLDING},
    {"table", "matrix", 1},
    {"table", "calltree", 3, BY_FOLDING},
    {"flame", "flame", 3, BY_THEME | BY_FOLDING},
    {"table", "residency", 1, BY_THEME},
    {"table", "distance", 1, BY_THEME},
    {"table", "legend", 3, BY_THEME},
    {"table", "threads", 3, BY_THEME, .follows_every_switch = true},
    {"tracks", "threads", 3, BY_THEME, .follows_every_switch = true},
    {"tracks", "cores", 12, BY_THEME},
};

static item_list list_items(const struct viewer *viewer)
{
    item_list items = {0};
    const struct view *view;
    for (size_t i = 0; (view = view_at(i)); i++) {
        bool of_both = view->needs & NEEDS_TWO_TRACES, is_named = false;
        for (size_t j = 0; j < COUNT_OF(page_items); j++)
            is_named |= strcmp(page_items[j].view, view->name) == 0;
        if (!is_named && view_sums_up(view) && (!of_both || viewer->trace_count == 2))
            array_push(&items, {"table", view->name, 1, of_both ? BY_THEME : 0,
                                !(view->needs & NEEDS_SAMPLES), of_both});
    }
    for (size_t i = 0; i < COUNT_OF(page_items); i++)
        array_push(&items, page_items[i]);
    return items;
}

// The parameters that the page's own need not match: how much to give.
static char *extent_of(const struct viewer *viewer, const struct item *item, unsigned trace)
{
    unsigned count = FULL_THREAD_LANES >> (item->coarseness + 1) / 2,
             columns = FULL_COLUMNS >> item->coarseness / 2;
    if (strcmp(item->view, "cores") == 0) {
        count = MAX(core_set_count(&viewer->traces[trace].selection->cores), 1);
        columns = MIN(FULL_COLUMNS, FULL_LANE_COLUMNS / count) >> item->coarseness;
    }
    return string_format("count=%u&columns=%u", count, MAX(columns, 1));
}

static void add_table(struct viewer *viewer, const char *query, size_t most_rows, struct buffer *parts)
{
    AUTO_REQUEST struct request request = {0};
    AUTO_SCOPE struct scope scope = {0};
    struct found_table found;
    AUTO_ERROR struct ccviz_error *error =
        request_parse(&request, query) ?: scope_open(&scope, viewer, &request) ?: query_table(&scope, &found);
    AUTO_BUFFER struct buffer bytes = {0};
    if (error) {
        AUTO_JSON cJSON *answer = json_new();
        json_text(answer, "unavailable", error->message);
        json_print(&bytes, answer);
    } else {
        AUTO_CODEC struct codec codec = {0};
        pack_result(&codec, found.result, strcmp(request.view, "calltree") == 0 ? SIZE_MAX : most_rows);
        codec_finish_writing(&codec, &bytes);
    }
    add_part(parts, error ? "table" : "result", query, &bytes);
}

static struct ccviz_error *add_answer(struct viewer *viewer, const struct item *item,
                                      const struct interval *range, unsigned trace, unsigned variant,
                                      struct buffer *parts)
{
    AUTO_BUFFER struct buffer query = {0}, answer = {0};
    buffer_printf(&query, "view=%s&trace=%u", item->view, trace);
    if (range)
        buffer_printf(&query, "&start=%" PRId64 "&end=%" PRId64, range->start_ns, range->end_ns);
    if (item->varies_by & BY_THEME)
        buffer_printf(&query, "&dark=%u", variant & BY_THEME);
    if (item->varies_by & BY_FOLDING)
        buffer_printf(&query, "&external=%u", variant / BY_FOLDING);
    if (strcmp(item->route, "table") == 0) {
        add_table(viewer, query.bytes, FULL_ROWS >> item->coarseness, parts);
        return NULL;
    }
    AUTO_FREE char *extent = extent_of(viewer, item, trace);
    TRY(ask_route(viewer, &answer, "api/%s?%s&%s", item->route, query.bytes, extent));
    add_part(parts, item->route, query.bytes, &answer);
    return NULL;
}

// Stops as soon as its variants cannot all fit, and `excess` then says how many times too large they are.
static struct ccviz_error *try_item(struct viewer *viewer, const struct item *item,
                                    const struct interval *range, size_t room, struct buffer *parts,
                                    double *excess)
{
    unsigned traces = item->of_both_traces ? 1 : viewer->trace_count, done = 0;
    unsigned answers = traces << __builtin_popcount(item->varies_by);
    if (strcmp(item->view, "calltree") == 0)
        viewer->most_tree_rows = FULL_ROWS >> item->coarseness;
    for (unsigned trace = 0; trace < traces && *excess <= 1; trace++) {
        for (unsigned variant = 0; variant <= item->varies_by && *excess <= 1; variant++) {
            if (variant & ~item->varies_by)
                continue;
            TRY(add_answer(viewer, item, range, trace, variant, parts));
            *excess = (double)parts->size / ++done * answers / (double)MAX(room, 1);
        }
    }
    return NULL;
}

// An item that never fits is left out, and the page says so in its place.
static struct ccviz_error *add_item(struct viewer *viewer, struct item *item, const struct interval *range,
                                    size_t room, struct buffer *parts)
{
    for (;;) {
        AUTO_BUFFER struct buffer lines = {0};
        double excess = 0;
        AUTO(thread_rows_free) struct thread_rows rows = {0};
        viewer->shared_rows = &rows;
        struct ccviz_error *error = try_item(viewer, item, range, room, &lines, &excess);
        viewer->shared_rows = NULL;
        TRY(error);
        if (excess <= 1)
            buffer_add(parts, lines.bytes, lines.size);
        if (excess <= 1 || item->coarseness == COARSEST)
            return NULL;
        item->coarseness = MIN(item->coarseness + (excess > 8 ? 3 : excess > 3 ? 2 : 1), COARSEST);
    }
}

// On a large trace, only the first range gets the views that follow every switch.
static struct ccviz_error *add_range(struct viewer *viewer, item_list *items, const struct interval *range,
                                     bool is_first, size_t room, struct buffer *parts)
{
    size_t limit = parts->size + room, weight_left = 0;
    bool takes_all = is_first || viewer->traces[0].model->switch_count <= MOST_SWITCHES_FOLLOWED_TWICE;
    array_each (item, items)
        weight_left += takes_all || !item->follows_every_switch ? item->weight : 0;
    array_each (item, items) {
        if (!takes_all && item->follows_every_switch)
            continue;
        TRY(add_item(viewer, item, range, (limit - parts->size) / MAX(weight_left, 1) * item->weight, parts));
        weight_left -= item->weight;
        viewer_trim(viewer);
    }
    return NULL;
}

struct ccviz_error *add_summaries(struct viewer *viewer, const window_list *ranges, size_t room,
                                  struct buffer *parts)
{
    AUTO_ARRAY item_list items = list_items(viewer);
    size_t limit = parts->size + room, weight_left = FIRST_RANGE_WEIGHT + ranges->count - 1;
    size_t most_tree_rows = viewer->most_tree_rows;
    viewer->most_rows = FULL_ROWS;
    // Until the user zooms, a comparison keeps each trace's own range.
    array_each (item, &items)
        if (item->of_both_traces)
            TRY(add_item(viewer, item, NULL, room / 16, parts));
    array_each (range, ranges) {
        size_t weight = range == ranges->items ? FIRST_RANGE_WEIGHT : 1;
        TRY(add_range(viewer, &items, range, range == ranges->items,
                      (limit - parts->size) / MAX(weight_left, 1) * weight, parts));
        weight_left -= weight;
    }
    viewer->most_tree_rows = most_tree_rows;
    viewer->most_rows = 0;
    viewer_forget(viewer); // some of its tables are cut short
    return NULL;
}
