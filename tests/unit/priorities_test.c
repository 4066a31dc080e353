// A thread's policy, from what the recorder saw and the priority in its switches.
#include "analyzer/threads/priorities.h"
#include "analyzer/threads/threads_view.h"
#include "tests/unit/story.h"

static void tell_policies(struct event_sink *sink)
{
    static const char *const policies[] = {"round-robin", "fifo", "batch"};
    for (int i = 0; i < 3; i++)
        sink_emit(sink, &(struct event){0, EVENT_POLICY, .core = NO_CORE, .tid = TID('A') + i,
                                        .name = strings_intern(&sink->facts->strings, policies[i])});
}

TEST(a_policy_that_was_seen_counts_unless_the_priority_contradicts_it)
{
    AUTO_MODEL struct model *model =
        model_from_story((struct story){"core 0: A B C D .\n", .prepare = tell_policies});
    model->threads.items[thread_with_tid(model, TID('A'))].priority = priority_of(92);
    model->threads.items[thread_with_tid(model, TID('B'))].priority = priority_of(120);
    AUTO_SELECTION struct selection selection = select_from(model, (struct selection_request){0});
    AUTO_RESULT struct result *result = threads_query(model, &selection);
    struct table *table = result_table(result, "threads");
    add_priority_columns(model, table);
    EXPECT_TEXT(cell_of(table, "A", "policy").text, "round-robin");
    EXPECT_INT(cell_of(table, "A", "rt_priority").integer, 7);
    EXPECT_TEXT(cell_of(table, "B", "policy").text, "normal");
    EXPECT_TEXT(cell_of(table, "C", "policy").text, "batch");
    CU_ASSERT_FALSE(cell_of(table, "D", "policy").known);
}
