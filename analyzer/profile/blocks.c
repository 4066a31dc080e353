// Pairs each blocked stretch of a thread with the wait stack taken at the switch that began it.
#include "analyzer/profile/blocks.h"

#include "analyzer/profile/names.h"
#include "analyzer/threads/states.h"
#include "base/text.h"

struct thread_waits {
    const struct wait_stack *items;
    size_t count;
};

static int by_thread_and_time(const void *left, const void *right)
{
    const struct wait_stack *a = left, *b = right;
    return COMPARE(a->thread, b->thread) ?: COMPARE(a->time_ns, b->time_ns) ?: COMPARE(a->stack, b->stack);
}

// A switch's stack is stamped a little before or after it: within the slice that it ends or, at the latest,
// before the thread runs again.
static uint32_t stack_of(struct thread_waits waits, const struct stretch *blocked, int64_t runs_again_ns)
{
    if (!blocked->has_slice)
        return NO_STACK;
    size_t at = first_at_least(waits.items, waits.count, time_ns, blocked->start_ns);
    const struct wait_stack *after = at < waits.count ? &waits.items[at] : NULL;
    const struct wait_stack *before = at ? &waits.items[at - 1] : NULL;
    if (after && after->time_ns >= runs_again_ns)
        after = NULL;
    if (before && before->time_ns < blocked->slice.start_ns)
        before = NULL;
    if (before && (!after || blocked->start_ns - before->time_ns < after->time_ns - blocked->start_ns))
        return before->stack;
    return after ? after->stack : NO_STACK;
}

// A stack taken at a tracepoint ends in the kernel's code for calling those.
static uint32_t without_tracing(const struct model *model, uint32_t stack)
{
    const char *name = function_describe(model, innermost_function(model, stack)).name;
    return starts_with(name, "__traceiter_") ? model->facts.stacks.stacks.items[stack].caller : stack;
}

static bool is_blocked(enum thread_state state)
{
    return state == STATE_SLEEPING || state == STATE_UNINTERRUPTIBLE || state == STATE_STOPPED;
}

// The recorder holds a program back, before its exec, until sampling is ready. Those waits are not its own.
static int64_t held_back_until_ns(const struct model *model, uint32_t thread, struct thread_waits waits)
{
    const struct thread *child = &model->threads.items[thread];
    if (!child->is_target || child->parent == NO_THREAD || model->threads.items[child->parent].is_target)
        return 0;
    return waits.count ? waits.items[0].time_ns : INT64_MAX;
}

static void add_blocks(block_array *blocks, const struct model *model, const struct selection *selection,
                       uint32_t thread, struct thread_waits waits)
{
    int64_t end_ns = MIN(selection->end_ns, model->end_ns);
    int64_t held_until_ns = held_back_until_ns(model, thread, waits);
    struct stretch stretch;
    for (struct state_walk walk = state_walk(model, thread, selection->start_ns, selection->end_ns);
         state_next(&walk, &stretch);) {
        int64_t ns = MIN(stretch.end_ns, end_ns) - MAX(stretch.start_ns, selection->start_ns);
        if (!is_blocked(stretch.state) || ns <= 0 || stretch.end_ns < held_until_ns ||
            (selection->by_core && !core_set_has(&selection->cores, stretch.core)))
            continue;
        struct state_walk ahead = walk;
        struct stretch next;
        bool is_woken = state_next(&ahead, &next) && next.state == STATE_WOKEN;
        array_push(blocks, {thread, stack_of(waits, &stretch, is_woken ? next.end_ns : stretch.end_ns), ns});
    }
}

block_array blocks_in(const struct model *model, const struct selection *selection)
{
    AUTO_ARRAY ARRAY(struct wait_stack) waits = {0};
    array_reserve(&waits, 1);
    array_each (wait, &model->wait_stacks)
        if (selection->threads[wait->thread])
            array_push(&waits, {wait->time_ns, wait->thread, without_tracing(model, wait->stack)});
    array_sort(&waits, by_thread_and_time);
    block_array blocks = {0};
    for (uint32_t thread = FIRST_THREAD; thread < model->threads.count; thread++) {
        if (!selection->threads[thread])
            continue;
        size_t first = first_at_least(waits.items, waits.count, thread, thread);
        size_t end = first_at_least(waits.items, waits.count, thread, thread + 1);
        add_blocks(&blocks, model, selection, thread,
                   (struct thread_waits){waits.items + first, end - first});
    }
    return blocks;
}
