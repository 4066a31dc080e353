// A program's marks, summed by name.
#include "analyzer/marks/marks.h"

#include "analyzer/model/cursors.h"
#include "base/percentiles.h"
#include "base/units.h"

struct tallied_name {
    struct mark_summary summary;
    duration_list durations;
    size_t seen; // in the selection or not
};

static void add_mark(struct tallied_name *tally, const struct model *model, const struct mark *mark)
{
    struct mark_summary *summary = &tally->summary;
    int64_t ns = mark->end_ns - mark->start_ns;
    if (!summary->count++ || ns > summary->longest.end_ns - summary->longest.start_ns) {
        summary->longest = *mark;
        summary->longest_nth = tally->seen;
    }
    if (!mark->is_span)
        return;
    summary->total_ns += MIN(ns, INT64_MAX - summary->total_ns);
    summary->unfinished += mark->end_ns == model->end_ns;
    array_push(&tally->durations, ns);
}

static int by_total_time(const void *left, const void *right)
{
    const struct mark_summary *a = left, *b = right;
    return COMPARE(b->total_ns, a->total_ns) ?: COMPARE(b->count, a->count) ?: COMPARE(a->longest.start_ns, b->longest.start_ns);
}

mark_summaries marks_summarize(const struct model *model, const struct selection *selection)
{
    AUTO_ARRAY ARRAY(struct tallied_name) tallies = {0};
    AUTO(map_free) struct map places = {0};
    array_reserve(&tallies, 1);
    // From the trace's start, since a span's number counts from there.
    each_row (mark, marks_in(model, (struct interval){0, selection->end_ns})) {
        uint32_t place = map_get(&places, map_key(mark->name, mark->is_span));
        if (place == MAP_ABSENT) {
            place = tallies.count;
            map_put(&places, map_key(mark->name, mark->is_span), place);
            array_push(&tallies, {{mark->name, mark->is_span}});
        }
        tallies.items[place].seen++;
        if (mark->start_ns >= selection->start_ns && selection->threads[mark->thread])
            add_mark(&tallies.items[place], model, mark);
    }
    double seconds = (double)model_recorded_ns(model, selection->start_ns, selection->end_ns) / NS_PER_S;
    mark_summaries summaries = {0};
    array_each (tally, &tallies) {
        struct percentiles percentiles = percentiles_of(&tally->durations);
        tally->summary.median_ns = percentiles.median_ns;
        tally->summary.p99_ns = percentiles.p99_ns;
        tally->summary.per_s = (double)tally->summary.count / seconds;
        if (tally->summary.count)
            array_push(&summaries, tally->summary);
        array_free(&tally->durations);
    }
    array_sort(&summaries, by_total_time);
    return summaries;
}

static void put_mark(struct row_writer *out, const struct model *model, const struct mark_summary *marks)
{
    const struct mark *longest = &marks->longest;
    bool timed = marks->is_span, named = timed && longest->thread >= FIRST_THREAD;
    PUT(out, cell_text(model_text(model, marks->name)), "name", "Mark", COLUMN_TEXT);
    PUT(out, cell_text(timed ? "span" : "moment"), "kind", "Kind", COLUMN_TEXT, NULL, COLUMN_DETAIL);
    PUT(out, cell_int((int64_t)marks->count), "count", "Count", COLUMN_COUNT, "that began in the range");
    PUT(out, cell_real(marks->per_s), "per_s", "Per Second", COLUMN_REAL);
    PUT(out, cell_int_if(timed, marks->total_ns), "total_ns", "Total", COLUMN_DURATION);
    PUT(out, cell_int_if(timed, marks->median_ns), "median_ns", "Median", COLUMN_DURATION);
    PUT(out, cell_int_if(timed, marks->p99_ns), "p99_ns", "p99", COLUMN_DURATION);
    PUT(out, cell_int_if(timed, longest->end_ns - longest->start_ns), "max_ns", "Longest", COLUMN_DURATION);
    PUT(out, cell_int_if(timed, longest->start_ns), "max_at_ns", "Longest At", COLUMN_TIME, "when it began");
    PUT(out, cell_int_if(timed, (int64_t)marks->longest_nth), "max_number", "Number", COLUMN_ID,
        "the longest is mark:NAME#NUMBER", COLUMN_DETAIL);
    PUT(out, named ? cell_thread(longest->thread, cell_text(thread_name(model, longest->thread))) : CELL_NULL,
        "max_thread.name", "On Thread", COLUMN_TEXT, "that of the longest");
    PUT(out, named ? cell_int(model->threads.items[longest->thread].tid) : CELL_NULL, "max_thread.tid", "TID",
        COLUMN_ID, NULL, COLUMN_DETAIL);
}

struct result *marks_query(const struct model *model, const struct selection *selection)
{
    AUTO_ARRAY mark_summaries summaries = marks_summarize(model, selection);
    struct result *result = selection_result(model, selection);
    struct table *table = result_add_table(result, table_new("marks", NULL, NULL, 0));
    put_mark(HEADING_OF(table), model, &(struct mark_summary){0});
    array_each (marks, &summaries) {
        put_mark(NEW_ROW_OF(table, 0), model, marks);
        if (marks->unfinished)
            result_warn(result, "%s of the spans '%s' reach the trace's end, and may have lasted longer",
                        format_count((int64_t)marks->unfinished).text, model_text(model, marks->name));
    }
    if (!model->mark_count)
        result->closing = string_copy("The trace has no marks. A program notes them with <ccviz/marks.h>.");
    else if (summaries.count && summaries.items[0].is_span)
        result->closing = string_copy("`ccviz why --zoom mark:NAME#slowest` explains the longest of a name.");
    return result;
}
