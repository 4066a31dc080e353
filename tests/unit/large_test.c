// Sums, percentiles and tables of sizes that a small trace never reaches.
#include "analyzer/cores/distances.h"
#include "analyzer/threads/threads_view.h"
#include "base/percentiles.h"
#include "base/spill.h"
#include "render/terminal/print.h"
#include "tests/unit/story.h"

#define DAY_NS (86400 * NS_PER_S)

static void tell(struct event_sink *sink, struct event event)
{
    facts_note_time(sink->facts, event.core, event.time_ns);
    sink_emit(sink, &event);
}

// 20,000 threads are woken at time zero, and tid 1 keeps the only core for a week.
static struct ccviz_error *tell_of_a_long_queue(void *context, struct event_sink *sink)
{
    (void)context;
    tell(sink, (struct event){0, EVENT_SWITCH, .other_tid = 1});
    for (int32_t tid = 2; tid < 20002; tid++)
        tell(sink, (struct event){0, EVENT_WAKE, .tid = tid});
    tell(sink, (struct event){7 * DAY_NS, EVENT_SWITCH, LEFT_SLEEPING, .tid = 1});
    return NULL;
}

TEST(a_week_of_waiting_by_20000_threads_adds_up)
{
    AUTO_MODEL struct model *model = NULL;
    EXPECT_OK(model_build("week", tell_of_a_long_queue, NULL, &model));
    AUTO_SELECTION struct selection selection = select_from(model, (struct selection_request){0});
    AUTO_RESULT struct result *result = threads_query(model, &selection);
    table_keep_rows(result->tables.items[0], 0, 0);
    AUTO_BUFFER struct buffer json = {0};
    print_json(&json, result);
    CU_ASSERT_PTR_NOT_NULL(strstr(json.bytes, "\"waited_ns\":12096000000000000000,")); // 20,000 × 604,800 s
}

// On each core, its own thread runs from time zero to the end.
static struct ccviz_error *tell_of_1024_cores(void *days, struct event_sink *sink)
{
    for (int core = 0; core < 1024; core++)
        tell(sink, (struct event){0, EVENT_SWITCH, .core = core, .other_tid = 1 + core});
    for (int core = 0; core < 1024; core++)
        tell(sink, (struct event){*(int *)days * DAY_NS, EVENT_SWITCH, .core = core, .tid = 1 + core});
    return NULL;
}

TEST(a_month_on_1024_cores_is_a_trace_and_its_tables_hold_only_what_is_not_zero)
{
    AUTO_MODEL struct model *model = NULL;
    EXPECT_ERROR(model_build("year", tell_of_1024_cores, &(int){365}, &model),
                 "on 1024 cores ccviz's limit is 104");
    EXPECT_OK(model_build("month", tell_of_1024_cores, &(int){31}, &model));
    AUTO_SELECTION struct selection selection = select_from(model, (struct selection_request){0});
    AUTO_RESULT struct result *result = residency_query(model, &selection);
    const struct table *table = result->tables.items[0];
    int column = table_find_column(table, "core.700");
    EXPECT_INT(table_get(table, &table->rows.items[700], table_find_column(table, "run_ns")).integer,
               31 * DAY_NS);
    EXPECT_NEAR(table_get(table, &table->rows.items[700], column).real, 100, 0);
    struct cell other = table_get(table, &table->rows.items[701], column);
    CU_ASSERT(other.known && other.real == 0);
    EXPECT_INT(table->columns.items[column].cells.count, 1);
}

TEST(a_histograms_percentiles_are_within_its_bound_of_the_exact_ones)
{
    for (uint64_t seed = 0, scale = 0; scale < 44; scale += 4) {
        AUTO_ARRAY duration_list exact = {0}, part = {0};
        AUTO(histogram_free) struct duration_histogram even = {0}, odd = {0};
        for (int i = 0; i < 1001; i++) {
            array_push(&exact, (int64_t)test_random(&seed, scale ? 50000 : 120) << scale);
            array_push(&part, *array_last(&exact));
            histogram_take(i % 2 ? &odd : &even, &part);
        }
        histogram_merge(&even, &odd);
        struct percentiles right = percentiles_of(&exact), near = histogram_percentiles(&even);
        EXPECT_NEAR(near.median_ns, right.median_ns,
                    scale ? right.median_ns * HISTOGRAM_ERROR_PERCENT / 100.0 : 0);
        EXPECT_NEAR(near.p99_ns, right.p99_ns, scale ? right.p99_ns * HISTOGRAM_ERROR_PERCENT / 100.0 : 0);
    }
}

static void expect_counting(void *next, const void *bytes, size_t size)
{
    for (const uint32_t *triple = bytes; size >= 12; size -= 12, triple += 3)
        *(uint32_t *)next += triple[0] == *(uint32_t *)next;
}

TEST(a_spill_gives_back_whole_units_in_order_from_its_file_and_from_memory)
{
    AUTO(spill_free) struct spill spill = {0};
    for (uint32_t i = 0; i < 250000; i++)
        spill_add(&spill, (uint32_t[3]){i}, 12);
    CU_ASSERT(spill.filed_bytes && spill.rest.size);
    uint32_t next = 0;
    CU_ASSERT(spill_replay(&spill, 12, expect_counting, &next));
    EXPECT_INT(next, 250000);
}
