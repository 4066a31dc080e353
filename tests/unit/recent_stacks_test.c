// The cache of unwound stacks, against unwinding each time.
#include "tests/unit/own_stack.h"
#include "tests/unit/test.h"

#include <unistd.h>

#define APART __attribute__((noinline))

static struct own_stack sample;

static void descend(unsigned path, unsigned depth);

// These two have frames of one size, so every path of a depth ends with the same registers.
static APART void go_left(unsigned path, unsigned depth)
{
    descend(path, depth);
    __asm__ volatile("nop" ::: "memory");
}

static APART void go_right(unsigned path, unsigned depth)
{
    descend(path, depth);
    __asm__ volatile("nop; nop" ::: "memory");
}

static APART void descend(unsigned path, unsigned depth)
{
    if (depth)
        (path & 1 ? go_left : go_right)(path >> 1, depth - 1);
    else
        own_stack_take(&sample);
    __asm__ volatile("" ::: "memory");
}

TEST(a_remembered_stack_is_the_one_that_unwinding_gives)
{
    AUTO(facts_free) struct trace_facts facts = {0};
    AUTO(processes_free)
    struct followed_processes processes = {symbols_new(&facts, &(struct symbols_options){.live = true})};
    AUTO(map_free) struct map distinct = {0};
    processes_adopt(&processes, getpid());
    uint64_t seed = 1;
    for (int round = 0; round < 300; round++) {
        descend(test_random(&seed, 16), 4);
        uint32_t unwound = symbols_stack(processes.symbols, &sample.raw);
        sample.raw.may_repeat = true;
        EXPECT_INT(symbols_stack(processes.symbols, &sample.raw), unwound);
        map_put(&distinct, unwound, true);
    }
    EXPECT_INT(distinct.count, 16);
}
