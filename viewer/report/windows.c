// Chooses the stretches of a large trace that its report keeps in full.
#include "viewer/report/windows.h"

#include "viewer/server/queries/queries.h"

enum {
    MOST_INSIGHTS = 4, // of each trace
    LEAST_WINDOW_NS = 10000,
};

static void add_insights(struct viewer *viewer, size_t trace, window_list *insights)
{
    AUTO_FREE char *query = string_format("view=insights&trace=%zu", trace);
    AUTO_REQUEST struct request request = {0};
    AUTO_SCOPE struct scope scope = {0};
    struct found_table found;
    AUTO_ERROR struct ccviz_error *error =
        request_parse(&request, query) ?: scope_open(&scope, viewer, &request) ?: query_table(&scope, &found);
    for (size_t i = 0; !error && i < MIN(found.table->rows.count, MOST_INSIGHTS); i++) {
        const struct row *row = &found.table->rows.items[i];
        struct cell start = table_get(found.table, row, table_find_column(found.table, "start_ns"));
        struct cell end = table_get(found.table, row, table_find_column(found.table, "end_ns"));
        if (start.known && end.known)
            array_push(insights, {start.integer, end.integer});
    }
}

struct interests interests_find(struct viewer *viewer)
{
    struct interests interests = {.given = {INT64_MAX}};
    for (size_t i = 0; i < viewer->trace_count; i++) {
        const struct compared_trace *trace = &viewer->traces[i];
        interests.whole.end_ns = MAX(interests.whole.end_ns, trace->model->end_ns + 1);
        interests.given.start_ns = MIN(interests.given.start_ns, trace->selection->start_ns);
        interests.given.end_ns = MAX(interests.given.end_ns, trace->selection->end_ns);
        add_insights(viewer, i, &interests.insights);
    }
    return interests;
}

static int compare_starts(const void *left, const void *right)
{
    return COMPARE(((const struct interval *)left)->start_ns, ((const struct interval *)right)->start_ns);
}

static window_list merged(window_list *windows)
{
    window_list apart = {0};
    array_sort(windows, compare_starts);
    array_each (window, windows) {
        if (apart.count && window->start_ns <= array_last(&apart)->end_ns)
            array_last(&apart)->end_ns = MAX(array_last(&apart)->end_ns, window->end_ns);
        else
            array_push(&apart, *window);
    }
    return apart;
}

// Its ends are round, so that they read well and can be typed.
static void add_around(window_list *windows, struct interval about, int64_t length_ns, struct interval whole)
{
    if (length_ns < LEAST_WINDOW_NS)
        return;
    int64_t middle_ns = about.start_ns + (about.end_ns - about.start_ns) / 2, unit_ns = 1;
    while (unit_ns <= length_ns / 200)
        unit_ns *= 10;
    int64_t start_ns = MAX(middle_ns - length_ns / 2, 0) + unit_ns - 1, end_ns = middle_ns + length_ns / 2;
    array_push(windows, {start_ns / unit_ns * unit_ns, MIN(end_ns / unit_ns * unit_ns, whole.end_ns)});
}

window_list windows_choose(const struct interests *interests, int64_t total_ns)
{
    AUTO_ARRAY window_list windows = {0};
    struct interval given = interests->given, whole = interests->whole;
    int64_t given_ns = given.end_ns - given.start_ns;
    bool is_zoomed = given_ns < whole.end_ns;
    if (is_zoomed && given_ns <= total_ns)
        array_push(&windows, given);
    else if (is_zoomed || !interests->insights.count)
        add_around(&windows, given, total_ns, whole);
    int64_t left_ns = total_ns - (is_zoomed ? given_ns : 0);
    array_each (insight, &interests->insights)
        add_around(&windows, *insight, left_ns / (int64_t)MAX(interests->insights.count, 1), whole);
    return merged(&windows);
}

window_list windows_with_margins(const window_list *windows)
{
    AUTO_ARRAY window_list wider = {0};
    array_each (window, windows) {
        int64_t margin_ns = (window->end_ns - window->start_ns) / 32 + 1;
        array_push(&wider, {window->start_ns - margin_ns, window->end_ns + margin_ns});
    }
    return merged(&wider);
}
