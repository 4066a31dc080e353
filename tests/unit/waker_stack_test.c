// Which of a waker's stacks belongs to a wake-up, where a hypervisor has put time between the two.
#include "analyzer/threads/block_causes.h"
#include "tests/unit/story.h"

static void make_two_stacks(struct event_sink *sink)
{
    struct stacks *stacks = &sink->facts->stacks;
    uint32_t function =
        stacks_function(stacks, (struct function){.module = stacks_module(stacks, (struct module){0})});
    for (uint64_t address = 0; address < 2; address++)
        stacks_push(stacks, NO_STACK, stacks_frame(stacks, (struct frame){address, function}));
}

TEST(a_stack_from_after_the_wakee_ran_is_of_a_later_wake_up_however_near)
{
    AUTO_MODEL struct model *model = model_from_story((struct story){
        "core 0: A . . . . A . . A\n"
        "core 1: B B B B B B B B B\n",
        STORY_EVENTS({MS(1.5), EVENT_WAKE_STACK, 0, 1, TID('B'), .stack = 0, .amount = TID('A')},
                     {MS(4.9), EVENT_WAKE, WAKE_WAKING, 1, TID('A'), .other_tid = TID('B')},
                     {MS(6.5), EVENT_WAKE_STACK, 0, 1, TID('B'), .stack = 1, .amount = TID('A')},
                     {MS(6.6), EVENT_WAKE, WAKE_WAKING, 1, TID('A'), .other_tid = TID('B')}),
        .prepare = make_two_stacks});
    uint32_t thread = thread_with_tid(model, TID('A')), blocks = 0;
    struct stretch stretch;
    for (struct state_walk walk = state_walk(model, thread, 0, MS(8)); state_next(&walk, &stretch);)
        if (stretch.state == STATE_SLEEPING) {
            EXPECT_INT(block_waker_stack(model, thread, &stretch), blocks);
            blocks++;
        }
    EXPECT_INT(blocks, 2);
}
