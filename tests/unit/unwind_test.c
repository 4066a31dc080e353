// Unwinding and naming, on this program's own stack.
#include "base/file.h"
#include "base/text.h"
#include "tests/guest/workloads/burn.h"
#include "tests/unit/own_stack.h"
#include "tests/unit/test.h"

#include <signal.h>
#include <unistd.h>

static struct own_stack sample;
static int line_of_the_call;

struct recording {
    struct trace_facts facts;
    struct followed_processes processes;
};

static void start(struct recording *recording)
{
    *recording = (struct recording){0};
    recording->processes.symbols = symbols_new(&recording->facts, &(struct symbols_options){.live = true});
    processes_adopt(&recording->processes, getpid());
}

static void end(struct recording *recording)
{
    processes_free(&recording->processes);
    facts_free(&recording->facts);
}

static const char *sampled_stack(void)
{
    AUTO(end) struct recording recording;
    start(&recording);
    return stack_text(&recording.facts, symbols_stack(recording.processes.symbols, &sample.raw));
}

static inline __attribute__((always_inline)) void inner(void)
{
    own_stack_take(&sample);
    line_of_the_call = __LINE__ - 1;
}

static APART int compare_and_sample(const void *left, const void *right)
{
    inner();
    return left != right;
}

static APART void sort_pair(void)
{
    int pair[] = {2, 1};
    qsort(pair, 2, sizeof *pair, compare_and_sample);
    NO_TAIL_CALL();
}

TEST(a_stack_is_whole_through_libc)
{
    sort_pair();
    const char *text = sampled_stack();
    CU_ASSERT(starts_with(text, "_start > "));
    CU_ASSERT_PTR_NOT_NULL(strstr(text, " > main > "));
    CU_ASSERT_PTR_NOT_NULL(strstr(text, " > a_stack_is_whole_through_libc > sort_pair > "));
    CU_ASSERT(ends_with(text, " > compare_and_sample > own_stack_take"));
}

TEST(refining_adds_inlined_frames_and_lines)
{
    unsetenv("DEBUGINFOD_URLS");
    AUTO(end) struct recording recording;
    start(&recording);
    sort_pair();
    uint32_t stack = symbols_stack(recording.processes.symbols, &sample.raw);
    EXPECT_INT(symbols_stack(recording.processes.symbols, &sample.raw), stack);
    AUTO_FREE uint32_t *new_ids = symbols_refine(recording.processes.symbols);
    CU_ASSERT(ends_with(stack_text(&recording.facts, new_ids[stack]),
                        "compare_and_sample > inner* > own_stack_take"));
    const struct stacks *stacks = &recording.facts.stacks;
    const struct stack *caller = &stacks->stacks.items[stacks->stacks.items[new_ids[stack]].caller];
    const struct frame *frame = &stacks->frames.items[caller->frame];
    EXPECT_INT(frame->line, line_of_the_call);
    EXPECT_INT(stacks->functions.items[frame->function].line, line_of_the_call - 2);
    CU_ASSERT(ends_with(strings_text(&recording.facts.strings, frame->file), __FILE__));

    symbols_finish(recording.processes.symbols);
    AUTO_FREE char *source = file_text("%s", __FILE__);
    size_t stamps = 0;
    array_each (stamp, &stacks->sources)
        stamps += stamp->file == frame->file;
    EXPECT_INT(stamps, source != NULL); // it is at hand when the tests run from the project's root
}

static APART void handle(int signal)
{
    (void)signal;
    own_stack_take(&sample);
    NO_TAIL_CALL();
}

TEST(a_stack_is_whole_through_a_signal_handler)
{
    struct sigaction old;
    sigaction(SIGUSR2, &(struct sigaction){.sa_handler = handle}, &old);
    raise(SIGUSR2);
    sigaction(SIGUSR2, &old, NULL);
    const char *text = sampled_stack();
    CU_ASSERT(starts_with(text, "_start > "));
    CU_ASSERT_PTR_NOT_NULL(strstr(text, " > a_stack_is_whole_through_a_signal_handler > "));
    CU_ASSERT(ends_with(text, " > handle > own_stack_take"));
}

TEST(a_copy_that_is_too_short_gives_a_truncated_stack)
{
    sort_pair();
    sample.raw.memory_bytes = 0;
    const char *text = sampled_stack();
    CU_ASSERT(starts_with(text, TRUNCATED_FUNCTION " > ") && ends_with(text, "own_stack_take"));
}

TEST(a_stack_within_exec_is_whole_though_it_has_no_user_part)
{
    sort_pair();
    sample.raw.memory_bytes = 0;
    sample.raw.in_kernel = true;
    sample.raw.pid++; // nothing is mapped there
    EXPECT_TEXT(sampled_stack(), "[kernel]");
}

TEST(noise_on_the_stack_never_changes_the_innermost_frame)
{
    AUTO(end) struct recording recording;
    start(&recording);
    uint64_t seed = 1;
    for (int round = 0; round < 300; round++) {
        sort_pair();
        uint64_t words[256];
        memcpy(words, sample.memory, sizeof words);
        for (int swap = 0; swap < 40; swap++)
            words[test_random(&seed, COUNT_OF(words))] = words[test_random(&seed, COUNT_OF(words))];
        memcpy(sample.memory, words, sizeof words);
        uint32_t stack = symbols_stack(recording.processes.symbols, &sample.raw);
        CU_ASSERT(ends_with(stack_text(&recording.facts, stack), "own_stack_take"));
    }
}
