// Entries paired with exits, in a trace that can be checked by eye.
#include "analyzer/events/interrupts.h"
#include "analyzer/events/spans.h"
#include "tests/unit/story.h"

static const char trace[] = "# arch : aarch64\n"
                            "a-1 [000] 5.000000: sys_enter: NR 98 (1, 2, 3, 4, 5, 6)\n"
                            "b-2 [001] 5.001000: block_rq_issue: 8,0 R 4096 () 100 + 8 [b]\n"
                            "b-2 [001] 5.002000: block_rq_issue: 8,0 W 4096 () 200 + 8 [b]\n"
                            "b-2 [001] 5.003000: irq_handler_entry: irq=40 name=nvme0q1\n"
                            "b-2 [001] 5.003000: block_rq_complete: 8,0 W () 200 + 8 [0]\n"
                            "b-2 [001] 5.004000: block_rq_complete: 8,0 R () 100 + 8 [0]\n"
                            "b-2 [001] 5.004000: irq_handler_exit: irq=40 ret=handled\n"
                            "a-1 [001] 5.005000: sys_exit: NR 98 = 0\n"
                            "a-1 [001] 5.006000: tracing_mark_write: C|1|a|b|7\n"
                            "a-1 [001] 5.007000: tracing_mark_write: S|1|load|3\n"
                            "b-2 [000] 5.008000: tracing_mark_write: F|1|load|3\n"
                            "a-1 [001] 5.009000: tracing_mark_write: C|1|a|b|-2\n";

static void expect_span(const struct span_set *set, size_t lane, const char *label, int start_ms, int end_ms)
{
    CU_ASSERT_FATAL(lane < set->lanes.count);
    const struct span *span = set->lanes.items[lane].spans.items;
    EXPECT_TEXT(strings_text(&set->labels, span->label), label);
    EXPECT_INT(span->start_ns, MS(start_ms));
    EXPECT_INT(span->end_ns, MS(end_ms));
}

TEST(spans_follow_their_thread_key_or_name)
{
    AUTO_MODEL struct model *model = NULL;
    EXPECT_OK(model_open(test_file(trace, strlen(trace)), &(struct read_options){0}, &model));
    expect_span(event_spans(model, &system_call_spans), 0, "futex", 0, 5);
    expect_span(event_spans(model, &disk_spans), 0, "W", 2, 3);
    expect_span(event_spans(model, &disk_spans), 1, "R", 1, 4);
    expect_span(event_spans(model, &atrace_async_spans), 0, "load", 7, 8);
    const struct span_set *counters = event_spans(model, &atrace_counter_steps);
    expect_span(counters, 0, "a|b", 6, 9);
    EXPECT_INT(array_last(&counters->lanes.items[0].spans)->value, -2);
    EXPECT_TEXT(interrupt_at(model, 1, MS(3.5)), "nvme0q1");
    CU_ASSERT_PTR_NULL(interrupt_at(model, 0, MS(3.5)));
}
