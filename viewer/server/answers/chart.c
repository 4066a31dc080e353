// Answers with a view's tracks.
#include "viewer/server/answers/chart.h"

#include "analyzer/model/lifecycle.h"
#include "viewer/server/answers/answers.h"
#include "viewer/server/answers/chart_json.h"
#include "viewer/server/outline.h"
#include "viewer/server/queries/of_views.h"
#include "viewer/server/queries/queries.h"

#include <math.h>

enum {
    MOST_LANE_COLUMNS = 1 << 21
};

typedef ARRAY(uint32_t) thread_order;

struct ccviz_error *chart_asked(const struct scope *scope, struct chart_request *asked)
{
    static const struct {
        const char *view;
        enum chart_lanes lanes;
    } charts[] = {{"summary", LANES_NONE},
                  {"cores", LANES_OF_CORES},
                  {"threads", LANES_OF_THREADS},
                  {"why", LANES_OF_ACCOUNT},
                  {"path", LANES_OF_PATH}};
    const struct request *request = scope->request;
    *asked = (struct chart_request){scope->model,
                                    &scope->selection,
                                    scope->palette,
                                    request->tracks,
                                    .ignores_absent_tracks = true,
                                    .first_lane = request->first,
                                    .most_lanes = request->count,
                                    .axis = scope->axis,
                                    .columns = request->columns,
                                    .overview = scope->viewer->overviews[request->trace],
                                    .shared_rows = scope->viewer->shared_rows};
    for (size_t i = 0; i < COUNT_OF(charts); i++)
        if (strcmp(charts[i].view, request->view) == 0)
            asked->lanes = charts[i].lanes;
    if (!asked->lanes)
        return error_usage("there is no such chart");
    return asked->lanes == LANES_NONE ? NULL : model_require_switches(scope->model);
}

// Then the chart does not wait for the table, which costs far more than its order does.
static bool is_in_usual_order(const struct request *request)
{
    return !*request->sort && (!*request->search || request->threads.count) && !request->options.flags.count;
}

static struct ccviz_error *order_as_table(const struct scope *scope, thread_order *threads)
{
    struct found_table found;
    TRY(query_table(scope, &found));
    struct request searched = *scope->request;
    if (searched.threads.count) // a search hides no picked thread
        searched.search = "";
    AUTO_OUTLINE struct outline listed = outline_new(found.table, &searched);
    array_each (shown, &listed.rows)
        array_push(threads, shown->row.id);
    return NULL;
}

// A legend by process or pool gives each thread its group's colour.
static struct ccviz_error *color_as_legend(const struct scope *scope, struct asked_view *legend,
                                           struct chart_request *asked)
{
    if (asked->lanes != LANES_OF_CORES || !flag_given(&scope->request->options, "by"))
        return NULL;
    AUTO_RESULT struct result *result = NULL;
    TRY(asked_view_open(legend, scope));
    asked->palette = &legend->palette;
    return view_ask(legend->view, &legend->question, &result);
}

static struct ccviz_error *add_chart(const struct scope *scope, struct chart_request *asked,
                                     struct chart *chart, cJSON *answer)
{
    const struct request *request = scope->request;
    if (!request->columns || request->count * request->columns > MOST_LANE_COLUMNS)
        return error_usage("a chart has 1 to %d columns in all its lanes", MOST_LANE_COLUMNS);
    AUTO_ARRAY thread_order threads = {0}, guests = {0};
    for (uint32_t thread = FIRST_THREAD; thread < scope->model->threads.count; thread++)
        if (id_list_has(&request->guests, thread) ||
            (asked->lanes == LANES_OF_THREADS && id_list_has(&request->threads, thread)))
            array_push(&guests, thread);
    struct chart_request ordered = *asked;
    ordered.ranks_threads = asked->lanes == LANES_OF_THREADS && is_in_usual_order(request);
    if (asked->lanes == LANES_OF_THREADS)
        TRY(ordered.ranks_threads ? scope_require_time(scope) : order_as_table(scope, &threads));
    ordered.threads = threads.items;
    ordered.thread_count = threads.count;
    ordered.guests = guests.items;
    ordered.lanes_only = request->bare;
    ordered.guest_count = guests.count;
    AUTO_ASKED_VIEW struct asked_view legend = {0};
    TRY(color_as_legend(scope, &legend, &ordered));
    TRY(chart_build(&ordered, chart));
    AUTO_RESULT struct result *about = selection_result(scope->model, &scope->selection);
    json_warnings(answer, about);
    json_chart(answer, chart);
    return NULL;
}

struct ccviz_error *answer_tracks(const struct scope *scope, cJSON *answer)
{
    struct chart_request asked;
    AUTO_CHART struct chart chart = {0};
    AUTO_ARRAY track_offers offers = {0};
    TRY(chart_asked(scope, &asked));
    TRY(add_chart(scope, &asked, &chart, answer));
    TRY(chart_offers(&asked, &offers));
    cJSON *kinds = json_array(answer, "kinds"), *guests = json_array(answer, "guests");
    array_each (id, &chart.lane_ids) {
        if (!id_list_has(&scope->request->guests, *id))
            continue;
        cJSON *guest = json_object(guests, NULL);
        json_integer(guest, "id", *id);
        json_integer(guest, "lane", id - chart.lane_ids.items);
    }
    array_each (offer, &offers) {
        if (!offer->is_listed && !offer->is_shown)
            continue;
        cJSON *kind = json_object(kinds, NULL);
        json_text(kind, "name", offer->name);
        json_text(kind, "title", offer->title);
        json_bool(kind, "usual", offer->is_usual);
        json_bool(kind, "shown", offer->is_shown);
    }
    return NULL;
}

// Its counter's series are the backdrop, perhaps all threads, and the selected ones.
static void add_overview(cJSON *overview, const struct chart *chart)
{
    const struct track *track =
        chart->header.count && chart->header.items->series.count ? chart->header.items : NULL;
    bool has_all = track && track->series.count > 2;
    AUTO_FREE double *unknown = allocate(chart->columns, sizeof *unknown);
    for (size_t column = 0; has_all && column < chart->columns; column++)
        unknown[column] = 1 - track->series.items[0].heights[column];
    json_text(overview, "title", track ? track->name : "Samples");
    json_text(overview, "figure", track ? track->figure : "–");
    json_text(overview, "top", track ? track->top : "1");
    json_heights(overview, "selected", track ? array_last(&track->series)->heights : NULL,
                 track ? chart->columns : 0);
    json_heights(overview, "all", has_all ? track->series.items[1].heights : NULL,
                 has_all ? chart->columns : 0);
    json_heights(overview, "unknown", unknown, has_all ? chart->columns : 0);
}

static int compare_starts(const void *left, const void *right)
{
    return COMPARE(((const struct track_span *)left)->start_ns, ((const struct track_span *)right)->start_ns);
}

// The same tracks, with the keys that the first release gave them.
struct ccviz_error *answer_chart(const struct scope *scope, cJSON *answer)
{
    struct chart_request asked;
    AUTO_CHART struct chart chart = {0};
    TRY(chart_asked(scope, &asked));
    asked.tracks = scope->model->switch_count ? "none,utilization,marks,hops" : "none,samples,marks";
    TRY(add_chart(scope, &asked, &chart, answer));
    add_overview(json_object(answer, "overview"), &chart);
    json_put(answer, "hops", cJSON_DetachItemFromObject(answer, "arrows"));
    cJSON_DeleteItemFromObject(answer, "header");
    cJSON *marks = json_array(answer, "marks");
    array_each (track, &chart.header) {
        array_sort(&track->spans, compare_starts);
        array_each (span, &track->spans) {
            cJSON *mark = json_object(marks, NULL);
            json_real(mark, "from", chart_column_within(&chart, span->start_ns));
            json_real(mark, "to", chart_column_within(&chart, span->end_ns));
            json_text(mark, "name", span->name);
        }
    }
    return NULL;
}
