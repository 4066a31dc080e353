// ccviz threads: each thread's states, its waits for a core, and who caused them.
#include "analyzer/events/interrupt_times.h"
#include "analyzer/threads/priorities.h"
#include "analyzer/threads/threads_view.h"
#include "views/pictures/timelines.h"

static struct ccviz_error *run(const struct question *question, struct result **result)
{
    TRY(tracks_check(question, LANES_OF_THREADS));
    *result = threads_query_keeping(question->model, question->selection, question->kept_sums);
    interrupts_split_running(question->model, question->selection, (*result)->tables.items[0]);
    add_priority_columns(question->model, (*result)->tables.items[0]);
    return NULL;
}

// The table is too wide for a terminal, so it is printed in parts.
static void lay_out(const struct question *question, struct result *result, struct buffer *above)
{
    (void)above;
    if (flag_given(question->arguments, "columns"))
        return;
    struct table *whole = result->tables.items[0];
    for (enum threads_part which = 0; which < THREADS_PARTS; which++) {
        struct table *part = threads_table_part(whole, which);
        if (part)
            result_add_table(result, part);
    }
    result_remove_table(result, whole);
}

static const struct flag flags[] = {TRACKS_FLAG, {0}};

const struct view threads_view = {
    .name = "threads",
    .title = "Threads",
    .group = "Waits",
    .summary = "the Threads View: states, waits for a core, wakers",
    .details =
        "Draws a row for each thread, to threads.svg unless -o says otherwise. The table gives its time in "
        "each state, how long it waited for a core and behind whom, and why and by whom it was blocked.",
    .examples = {"ccviz threads trace.dat --thread 'worker-*' --zoom 2.0-3.5s -o threads.png",
                 "ccviz threads trace.dat --sort p99 --top 10 --format json"},
    .needs = NEEDS_SWITCHES,
    .flags = {flags},
    .run = run,
    .draw = draw_threads_view,
    .lay_out = lay_out,
};
