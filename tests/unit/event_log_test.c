// The cursor over every event of a recording, held to the model and to a plain walk.
#include "events/log/cursor.h"
#include "tests/unit/story.h"

static struct model *recording(void)
{
    struct model *model = NULL;
    EXPECT_OK(model_open("tests/fixtures/server-free.dat", &(struct read_options){0}, &model));
    return model;
}

static uint64_t count_events(const struct model *model, struct event_range range)
{
    AUTO_EVENT_CURSOR struct event_cursor *cursor = event_cursor_open(facts_log(&model->facts), &range);
    uint64_t count = 0;
    while (event_cursor_next(cursor))
        count++;
    return count;
}

TEST(the_log_holds_each_switch_and_is_not_read_until_asked)
{
    AUTO_MODEL struct model *model = recording();
    CU_ASSERT_FALSE(model->facts.log->opened);
    AUTO_FREE bool *types = event_log_match(facts_log(&model->facts), "sched:sched_sw*");
    EXPECT_INT(count_events(model, (struct event_range){0, INT64_MAX, types}), model->switch_count);
}

TEST(a_range_of_the_log_is_what_a_walk_of_it_all_finds_there)
{
    AUTO_MODEL struct model *model = recording();
    uint64_t seed = 1;
    for (int round = 0; round < 12; round++) {
        AUTO_FREE bool *types =
            event_log_match(facts_log(&model->facts), round % 2 ? "sched_waking" : "task_*,*_exit");
        int64_t start_ns = model->end_ns / 100 * test_random(&seed, 100),
                end_ns = start_ns + model->end_ns / 4;
        uint64_t sought = count_events(model, (struct event_range){start_ns, end_ns, types}), walked = 0;
        AUTO_EVENT_CURSOR struct event_cursor *cursor =
            event_cursor_open(facts_log(&model->facts), &(struct event_range){0, INT64_MAX});
        int64_t last_ns = 0, backwards = 0;
        for (const struct kernel_event *event; (event = event_cursor_next(cursor));
             last_ns = event->time_ns) {
            backwards += event->time_ns < last_ns;
            walked += event->time_ns >= start_ns && event->time_ns < end_ns && types[event->type->index];
        }
        EXPECT_INT(sought, walked);
        EXPECT_INT(backwards, 0);
    }
}
