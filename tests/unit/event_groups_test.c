// What -e picks from a kernel's list of events.
#include "base/buffer.h"
#include "collector/ftrace/event_groups.h"
#include "tests/unit/test.h"

static const char available[] =
    "sched:sched_switch\nsched:sched_waking\nsched:sched_wakeup\nsched:sched_stat_wait\n"
    "irq:irq_handler_entry\nirq:softirq_raise\nirq:softirq_exit\n"
    "irq_vectors:local_timer_entry\nirq_vectors:irq_work_entry\n"
    "block:block_rq_issue\nblock:block_rq_insert\n";

#define REQUESTS(...) (struct event_request[]){__VA_ARGS__}, COUNT_OF(((struct event_request[]){__VA_ARGS__}))

// The groups after the scheduler's, or the error.
static void expect_choice(const struct event_request *requests, size_t count, const char *expected)
{
    AUTO(event_groups_free) event_group_array groups = {0};
    AUTO_ERROR struct ccviz_error *error = event_groups_choose(requests, count, available, &groups);
    AUTO_BUFFER struct buffer text = {0};
    for (size_t i = 1; i < groups.count; i++) {
        array_each (name, &groups.items[i].events)
            buffer_printf(&text, "%s ", name->event);
        buffer_text(&text, "|");
    }
    if (error)
        EXPECT_ERROR(STEAL(error), expected);
    else
        EXPECT_TEXT(buffer_string(&text), expected);
}

TEST(words_systems_events_and_globs_pick_events)
{
    expect_choice(REQUESTS({"irq"}, {"disk"}),
                  "irq_handler_entry softirq_exit local_timer_entry |block_rq_issue |");
    expect_choice(REQUESTS({"irq:*"}), "irq_handler_entry softirq_raise softirq_exit |");
    expect_choice(REQUESTS({"block"}, {"*_stat_*"}), "block_rq_issue block_rq_insert |sched_stat_wait |");
}

TEST(no_event_is_recorded_twice)
{
    expect_choice(REQUESTS({"sched_switch"}, {"sched"}), "sched_wakeup sched_stat_wait |");
    expect_choice(REQUESTS({"softirq_exit"}, {"irq", .is_implied = true}),
                  "softirq_exit |irq_handler_entry local_timer_entry |");
    expect_choice(REQUESTS({"sched_switch", "prev_pid == 1"}), "cannot take the filter");
}

TEST(an_unknown_event_gets_the_nearest)
{
    expect_choice(REQUESTS({"sched:sched_wakup"}), "the nearest: sched:sched_wakeup, sched:sched_waking");
    expect_choice(REQUESTS({"irq:local_timer_entry"}), "the nearest: irq_vectors:local_timer_entry");
    expect_choice(REQUESTS({"syscall"}), "the nearest: syscalls");
    expect_choice(REQUESTS({"blok:*"}), "the nearest: 'block:*'");
    expect_choice(REQUESTS({"zebra"}), "-e takes irq, disk");
    expect_choice(REQUESTS({"faults"}), "which this kernel lacks");
    expect_choice(REQUESTS({"faults", .is_implied = true}), "");
}
