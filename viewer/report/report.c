// Shares a report's room among its parts, and tells the page what it holds.
#include "viewer/report/report.h"

#include "viewer/report/detail.h"
#include "viewer/report/parts.h"
#include "viewer/report/report_page.h"
#include "viewer/report/summaries.h"
#include "viewer/server/json.h"
#include "viewer/server/page_files.h"

enum {
    SUMMARY_PIECES = 8,
    CONTENTS_BYTES = 16 << 10,
};

static bool is_covered(const window_list *windows, struct interval range)
{
    array_each (window, windows)
        if (window->start_ns <= range.start_ns && range.end_ns <= window->end_ns)
            return true;
    return false;
}

// The range that the report opens on comes first, and so gets the most room.
static window_list ranges_to_sum_up(const struct viewer *viewer, const struct interests *interests,
                                    const window_list *windows)
{
    window_list ranges = {0};
    struct interval given = interests->given, whole = interests->whole;
    if (given.end_ns - given.start_ns < whole.end_ns && !is_covered(windows, given))
        array_push(&ranges, given);
    array_push(&ranges, whole);
    int64_t unit_ns = 1;
    while (unit_ns <= whole.end_ns / SUMMARY_PIECES / 100)
        unit_ns *= 10;
    int64_t piece_ns = (whole.end_ns / SUMMARY_PIECES / unit_ns + 1) * unit_ns;
    for (int64_t start_ns = 0; start_ns < whole.end_ns && !viewer->traces[0].model->facts.sampling.untimed;
         start_ns += piece_ns) {
        struct interval piece = {start_ns, MIN(start_ns + piece_ns, whole.end_ns)};
        if (!is_covered(windows, piece))
            array_push(&ranges, piece);
    }
    return ranges;
}

static void add_ranges(cJSON *list, const window_list *ranges)
{
    array_each (range, ranges) {
        cJSON *span = json_object(list, NULL);
        json_integer(span, "start", range->start_ns);
        json_integer(span, "end", range->end_ns);
    }
}

static void add_names(cJSON *list, const name_list *names)
{
    enum {
        MOST_NAMES = 64
    };
    for (size_t i = 0; i < MIN(names->count, MOST_NAMES); i++)
        json_format(list, NULL, "%.80s", names->items[i]);
}

static void add_contents(struct buffer *parts, const struct detail_plan *plan, const window_list *summaries)
{
    AUTO_JSON cJSON *contents = json_new();
    add_ranges(json_array(contents, "windows"), &plan->windows);
    add_ranges(json_array(contents, "summaries"), summaries);
    add_names(json_array(contents, "withheld"), &plan->withheld);
    add_names(json_array(contents, "left_out"), &plan->left_out);
    AUTO_BUFFER struct buffer text = {0};
    json_print(&text, contents);
    add_part(parts, "contents", "", &text);
}

struct ccviz_error *report_write(struct viewer *viewer, const struct trace_source *sources, size_t most_bytes,
                                 struct buffer *html, bool *is_whole)
{
    AUTO_BUFFER struct buffer parts = {0}, bare_page = {0}, answer = {0};
    add_part(&parts, "engine", "", &(struct buffer){(char *)report_engine, report_engine_size});
    TRY(ask_route(viewer, &answer, "api/trace"));
    add_part(&parts, "trace", "", &answer);
    TRY(ask_route(viewer, &answer, "api/views"));
    add_part(&parts, "views", "", &answer);
    report_page_write(&bare_page, "");
    size_t taken = bare_page.size + parts.size + CONTENTS_BYTES;
    if (taken >= most_bytes)
        return error_usage("a report cannot be so small: its page and engine alone take %zu bytes", taken);
    size_t room = most_bytes - taken;

    AUTO_DETAIL_PLAN struct detail_plan plan = {0};
    AUTO_ARRAY window_list summaries = {0};
    TRY(plan_whole(&plan, viewer, sources, room));
    *is_whole = plan.windows.count && !plan.withheld.count;
    if (!plan.windows.count) {
        struct interests interests = interests_find(viewer);
        AUTO_ARRAY window_list insights = interests.insights;
        TRY(plan_windows(&plan, viewer, sources, &interests, room / 2));
        summaries = ranges_to_sum_up(viewer, &interests, &plan.windows);
        TRY(add_summaries(viewer, &summaries, room - plan.part.size, &parts));
    }
    buffer_text(&parts, buffer_string(&plan.part));
    add_contents(&parts, &plan, &summaries);
    report_page_write(html, buffer_string(&parts));
    return NULL;
}
