// The selected threads' moves from core to core.
#include "analyzer/cores/hops.h"

#include "analyzer/model/cursors.h"
#include "analyzer/model/tally.h"

enum {
    LARGE_TRACE_SWITCHES = 1 << 21,
    MOST_HOPS_A_COLUMN = 4, // in a large trace, more are not worth reading all of the range for
};

// One thread's search, which goes on from window to window.
struct search {
    uint32_t thread;
    int64_t column_ns; // where there are more stays than columns, only the first hop in each is kept
    int64_t next_column_ns;
    struct stay_cursor stays;
    struct slice left;
    struct hops found;
};

static void search_until(const struct model *model, const struct core_set *cores, struct search *search,
                         int64_t end_ns)
{
    struct slice *left = &search->left;
    for (const struct stay *stay; left->end_ns < end_ns && (stay = row_next(&search->stays));) {
        const struct slice *next = &stay->slice;
        // Where next_core is not the next stay's, a gap or a pause lies between.
        bool hopped = left->core != next->core && left->next_core == next->core &&
                      core_set_has(cores, left->core) && core_set_has(cores, next->core);
        if (hopped && left->end_ns < search->next_column_ns) {
            search->found.thinned = true;
            search->stays =
                thread_stays(model, search->thread, (struct interval){search->next_column_ns, INT64_MAX});
            left->next_core = NO_CORE;
            continue;
        }
        if (hopped) {
            array_push(&search->found.all,
                       {search->thread, left->core, next->core, left->end_ns, next->start_ns});
            search->next_column_ns = left->end_ns + search->column_ns;
        }
        *left = *next;
    }
}

void hops_query(const struct model *model, const struct selection *selection, size_t columns, bool is_hurried,
                struct hops *hops)
{
    *hops = (struct hops){0};
    size_t selected = 0;
    for (uint32_t thread = FIRST_THREAD; thread < model->threads.count; thread++)
        selected += selection->threads[thread];
    if (!selection->by_thread || selected > MOST_THREADS_WITH_HOPS)
        return;
    AUTO_FREE struct tally *tallies = tally_threads(model, selection);
    struct interval range = selection_range(selection);
    AUTO_ARRAY ARRAY(struct search) searches = {0};
    int64_t switches = 0;
    for (uint32_t thread = FIRST_THREAD; thread < model->threads.count; thread++)
        switches += tallies[thread].switches;
    for (uint32_t thread = FIRST_THREAD; thread < model->threads.count; thread++) {
        size_t count = selection->threads[thread] ? tally_cross_core(&tallies[thread]) : 0;
        if ((count > MOST_HOPS_A_COLUMN * columns && model->switch_count > LARGE_TRACE_SWITCHES) ||
            (count && is_hurried && switches > LARGE_TRACE_SWITCHES))
            hops->thinned = true;
        else if (count)
            array_push(&searches,
                       {thread,
                        tallies[thread].switches > (int64_t)columns
                            ? (range.end_ns - range.start_ns) / (int64_t)columns
                            : 0,
                        .stays = thread_stays(model, thread, (struct interval){range.start_ns, INT64_MAX}),
                        .left = {.core = NO_CORE, .next_core = NO_CORE}});
    }
    each_window (window, model, range)
        array_each (search, &searches)
            search_until(model, &selection->cores, search, window.end_ns);
    array_each (search, &searches) {
        hops->thinned |= search->found.thinned;
        array_each (hop, &search->found.all)
            array_push(&hops->all, *hop);
        hops_free(&search->found);
    }
}

void hops_free(struct hops *hops)
{
    array_free(&hops->all);
}
