// Merging sources by time, against the plain way: take the earliest first event, again and again.
#include "formats/merge.h"
#include "tests/unit/test.h"

enum {
    SOURCES = 11,
    SOURCE_EVENTS = 4000, // for several batches
};

struct sources {
    struct event events[SOURCES][SOURCE_EVENTS];
    size_t given[SOURCES], checked[SOURCES], wrong;
    uint64_t seed;
};

static size_t count_of_source(size_t source)
{
    return source % 4 ? SOURCE_EVENTS : 0;
}

static bool trade_a_few(void *context, size_t source, struct event_block *block)
{
    struct sources *sources = context;
    size_t left = count_of_source(source) - sources->given[source];
    size_t count = test_random(&sources->seed, MIN(left, 300) + 1);
    array_append(&block->events, sources->events[source] + sources->given[source], count);
    event_block_measure(block);
    sources->given[source] += count;
    return left;
}

static const struct event *take_plainly(struct sources *sources)
{
    const struct event *earliest = NULL;
    for (size_t source = 0; source < SOURCES; source++) {
        const struct event *next = &sources->events[source][sources->checked[source]];
        if (sources->checked[source] < count_of_source(source) &&
            (!earliest || next->time_ns < earliest->time_ns))
            earliest = next;
    }
    if (earliest)
        sources->checked[earliest->core]++;
    return earliest;
}

static struct ccviz_error *check_order(void *context, const struct event *events, size_t count)
{
    struct sources *sources = context;
    for (size_t i = 0; i < count; i++) {
        const struct event *expected = take_plainly(sources);
        sources->wrong += !expected || expected->core != events[i].core || expected->tid != events[i].tid;
    }
    return NULL;
}

static void expect_merged(int64_t first_ns, int64_t step_ns, bool steps_back)
{
    AUTO_FREE struct sources *sources = allocate(1, sizeof *sources);
    for (int source = 0; source < SOURCES; source++) {
        int64_t time_ns = first_ns;
        for (int i = 0; i < SOURCE_EVENTS; i++) {
            time_ns += step_ns * test_random(&sources->seed, 3);
            int64_t back_ns =
                steps_back && !test_random(&sources->seed, 40) ? step_ns * test_random(&sources->seed, 9) : 0;
            sources->events[source][i] = (struct event){time_ns - back_ns, .core = source, .tid = i};
        }
    }
    AUTO_FREE struct event_sink *sink = allocate(1, sizeof *sink);
    *sink = (struct event_sink){NULL, check_order, sources};
    struct pool *pool = pool_start(3);
    AUTO(merge_free) struct merge *merge = merge_start(pool, SOURCES, trade_a_few, sources);
    size_t batches = 0;
    while (merge_some(merge, sink))
        batches++;
    pool_stop(&pool);
    CU_ASSERT(batches > 2);
    EXPECT_INT(sources->wrong, 0);
    CU_ASSERT_PTR_NULL(take_plainly(sources));
}

TEST(a_merge_orders_by_time_then_source_then_place)
{
    expect_merged(-9, 1, false);
    expect_merged(5, 0, false);
}

TEST(a_merge_keeps_an_event_that_is_stamped_early_behind_its_predecessor)
{
    expect_merged(0, 1, true);
    expect_merged(0, 12345, true);
}

TEST(a_merge_orders_times_that_span_nearly_all_that_a_number_holds)
{
    expect_merged(INT64_MIN, INT64_MAX / (SOURCE_EVENTS * 2 / 3), false);
}
