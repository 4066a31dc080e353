// What lies under the pointer: a slice, a thread's stretch in one state, or a function. The request's range
// is one column of a chart, which may hold many of them; the longest of the band that was pointed at stands
// for it.
#include "analyzer/profile/hottest.h"
#include "analyzer/profile/names.h"
#include "analyzer/threads/threads_view.h"
#include "base/units.h"
#include "viewer/server/answers/answers.h"
#include "viewer/server/answers/card.h"
#include "viewer/server/answers/chart.h"
#include "viewer/server/answers/stretch_card.h"
#include "viewer/server/queries/queries.h"

static void add_origin(cJSON *lines, const struct model *model, unsigned from, unsigned core)
{
    static const char *const distances[] = {
        [DISTANCE_SMT] = ", its SMT sibling",
        [DISTANCE_CACHE] = ", same cache",
        [DISTANCE_SOCKET] = ", same socket",
        [DISTANCE_REMOTE] = ", another socket",
        [DISTANCE_UNKNOWN] = "",
    };
    if (from == NO_CORE || from == core)
        card_line(lines, "Came from", from == core ? "the same core" : "not recorded");
    else
        card_line(lines, "Came from", "core %u%s", from,
                  distances[topology_distance(&model->facts.topology, from, core)]);
}

static void describe_slice(cJSON *lines, const struct model *model, const struct slice *slice, unsigned core)
{
    static const char *const reasons[] = {
        [LEFT_PREEMPTED] = "it was preempted",
        [LEFT_SLEEPING] = "it went to sleep",
        [LEFT_UNINTERRUPTIBLE] = "it blocked uninterruptibly",
        [LEFT_STOPPED] = "it was stopped",
        [LEFT_DEAD] = "it exited",
        [LEFT_UNCOUNTED] = "it exited",
        [LEFT_UNSEEN] = "not recorded",
    };
    card_add_identity(lines, model, slice->occupant);
    card_add_times(lines, "Slice", slice->start_ns, slice->end_ns);
    card_line(lines, "Core", "%u", core);
    struct stretch stretch;
    for (struct state_walk walk = state_walk(model, slice->occupant, slice->start_ns, slice->start_ns + 1);
         state_next(&walk, &stretch);)
        if (stretch.state == STATE_RUNNING && stretch.core == core && stretch.start_ns == slice->start_ns &&
            stretch.end_ns == slice->end_ns)
            add_origin(lines, model, stretch.previous_core, core);
    card_line(lines, "Why it left", "%s", reasons[slice->left]);
    if (slice_ends_cross_core(slice, core))
        card_line(lines, "Next ran on", "core %u", slice->next_core);
    const char *hottest = hottest_function(model, slice->occupant, slice->start_ns, slice->end_ns);
    if (model->sample_count)
        card_line(lines, "Hottest function", "%s", hottest ?: "no sample in this slice");
}

// The request's `thread` is the band's occupant: not given for whatever is there, and 0 for several threads,
// which are the selected ones or the grey ones as its `band` says.
static bool is_in_band(const struct scope *scope, uint32_t occupant)
{
    const struct request *request = scope->request;
    if (request->thread)
        return request->thread == NOT_GIVEN || request->thread == occupant;
    return occupant >= FIRST_THREAD && (request->band == NOT_GIVEN ||
                                        scope->selection.threads[occupant] == (request->band != BAND_OTHER));
}

static bool find_longest_slice(const struct scope *scope, unsigned core, struct slice *longest)
{
    const struct selection *column = &scope->selection;
    int64_t longest_ns = 0;
    each_row (slice, core_slices(scope->model, core, (struct interval){column->start_ns, column->end_ns})) {
        int64_t ns = MIN(slice->end_ns, column->end_ns) - MAX(slice->start_ns, column->start_ns);
        if (ns > longest_ns && is_in_band(scope, slice->occupant)) {
            *longest = *slice;
            longest_ns = ns;
        }
    }
    return longest_ns > 0;
}

static struct ccviz_error *of_core(const struct scope *scope, cJSON *card)
{
    const struct model *model = scope->model;
    int64_t core = scope->request->core;
    if (core == NOT_GIVEN || !core_set_has(&model->rows, core))
        return error_usage("%s has no such core", model->name);
    struct slice slice;
    if (!find_longest_slice(scope, core, &slice)) {
        card_start(card, "");
    } else if (slice.occupant < FIRST_THREAD) {
        cJSON *lines = card_start(card, occupant_title(slice.occupant));
        card_add_times(lines, "Length", slice.start_ns, slice.end_ns);
        card_line(lines, "Core", "%u", slice.core);
    } else {
        json_color(card, "color", scope->palette->colors[slice.occupant]);
        describe_slice(card_start(card, thread_name(model, slice.occupant)), model, &slice, core);
    }
    return NULL;
}

static struct ccviz_error *of_function(const struct scope *scope, cJSON *card)
{
    uint32_t function;
    TRY(scope_function(scope, &function));
    struct found_table found;
    TRY(query_table(scope, &found));
    cJSON *lines = card_start(card, function_describe(scope->model, function).name);
    array_each (row, &found.table->rows)
        if (row->id == function)
            card_add_row(lines, found.table, row, true);
    return NULL;
}

static void find_hover(const track_list *tracks, const struct request *request, const char **text)
{
    array_each (track, tracks) {
        if (strcmp(track->kind, request->track) == 0 && track->id == request->track_id && track->hovers.count)
            *text = track->hovers.items[0].text;
        find_hover(&track->parts, request, text);
    }
}

// Any other track is built again as that one column, and tells what a picture's tooltip would.
static struct ccviz_error *of_track(const struct scope *scope, cJSON *card)
{
    const struct request *request = scope->request;
    struct chart_request asked;
    TRY(chart_asked(scope, &asked));
    AUTO_FREE char *tracks = string_format("none,%s", request->track);
    struct selection selection = scope->selection;
    uint32_t thread = 0;
    if (request->thread != NOT_GIVEN)
        TRY(scope_thread(scope, &thread));
    if (request->core != NOT_GIVEN) {
        selection.cores = (struct core_set){0};
        if (core_set_has(&scope->model->rows, request->core))
            core_set_add(&selection.cores, request->core);
    }
    asked.selection = &selection;
    asked.tracks = tracks;
    asked.threads = &thread;
    asked.thread_count = thread != 0;
    if (thread)
        asked.lanes = LANES_OF_THREADS;
    asked.first_lane = 0;
    asked.most_lanes = thread || request->core != NOT_GIVEN;
    asked.columns = asked.most_hovers = 1;
    AUTO_CHART struct chart chart;
    TRY(chart_build(&asked, &chart));
    const char *text = "";
    find_hover(&chart.header, request, &text);
    find_hover(&chart.lanes, request, &text);
    card_of_tooltip(card, text);
    return NULL;
}

// An overview may draw a brief stretch or slice in the column beside its own.
static struct ccviz_error *of_band(const struct scope *scope, cJSON *card,
                                   struct ccviz_error *(*describe)(const struct scope *scope, cJSON *card))
{
    TRY(describe(scope, card));
    const struct thread_overview *overview = scope->viewer->overviews[scope->request->trace];
    int64_t column_ns = scope->axis.end_ns - scope->axis.start_ns;
    if (!overview || column_ns < overview->plan.block_ns ||
        *cJSON_GetObjectItemCaseSensitive(card, "title")->valuestring)
        return NULL;
    struct scope wider = *scope;
    wider.selection.start_ns = MAX(scope->selection.start_ns - column_ns, 0);
    wider.selection.end_ns = MIN(scope->selection.end_ns + column_ns, scope->model->end_ns + 1);
    cJSON_DeleteItemFromObject(card, "title");
    cJSON_DeleteItemFromObject(card, "lines");
    return describe(&wider, card);
}

struct ccviz_error *answer_detail(const struct scope *scope, cJSON *answer)
{
    const char *view = scope->request->view;
    if (*scope->request->track)
        return of_track(scope, answer);
    if (strcmp(view, "cores") == 0)
        return of_band(scope, answer, of_core);
    if (strcmp(view, "threads") == 0)
        return of_band(scope, answer, stretch_card);
    return strcmp(view, "functions") == 0 ? of_function(scope, answer)
                                          : error_usage("there is no such detail");
}
