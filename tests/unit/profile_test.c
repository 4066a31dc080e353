// The flat views of samples, on cases worked out on paper.
#include "analyzer/profile/functions.h"
#include "analyzer/profile/hottest.h"
#include "analyzer/profile/source.h"
#include "base/file.h"
#include "tests/unit/profile_story.h"

#include <unistd.h>

#define CHAIN SAMPLES({10, "main"}, {40, "main;foo"}, {50, "main;foo;bar"})

static void expect_functions(const struct told_samples *samples, struct selection_request request,
                             const char *rows)
{
    AUTO_STORY_PROFILE struct story_profile *story =
        story_profile_of(model_of_samples(samples), request, PROFILE_CPU);
    AUTO_RESULT struct result *result = functions_query(&story->profile, NULL);
    EXPECT_ROWS(result->tables.items[0], rows);
}

TEST(a_function_includes_the_samples_of_what_it_calls)
{
    AUTO_STORY_PROFILE struct story_profile *story = story_profile(CHAIN);
    AUTO_RESULT struct result *result = functions_query(&story->profile, NULL);
    const struct table *functions = result_table(result, "functions");
    EXPECT_ROWS(functions, "main 100 10\nfoo 90 40\nbar 50 50\n");
    EXPECT_INT(result_get(result, "total_samples").integer, 100);
    EXPECT_NEAR(cell_of(functions, "foo", "total_cpu_percent").real, 90, 1e-9);
    EXPECT_NEAR(cell_of(functions, "foo", "self_cpu_ms").real, 40, 1e-9);
    EXPECT_INT(result->warnings.count, 0);
}

TEST(recursion_counts_once)
{
    expect_functions(SAMPLES({3, "main;f;f;f"}, {2, "main;f;g;f;g"}, {1, "main;g"}),
                     (struct selection_request){0}, "main 6 0\nf 5 3\ng 3 3\n");
}

TEST(functions_obey_the_selection)
{
    const struct told_samples *samples =
        SAMPLES({4, "main;a"}, {2, "main;b", 'B'}, {3, "main;c", 'A', .core = 1});
    expect_functions(samples, (struct selection_request){.zoom = "3-5ms"}, "main 2 0\na 1 1\nb 1 1\n");
    expect_functions(samples, (struct selection_request){.threads = {(const char *[]){"B"}, 1}},
                     "b 2 2\nmain 2 0\n");
    expect_functions(samples, (struct selection_request){.cores = "1"}, "c 3 3\nmain 3 0\n");
}

TEST(shares_follow_periods_and_only_a_clock_gives_time)
{
    AUTO_STORY_PROFILE struct story_profile *story =
        story_profile(SAMPLES({3, "often", .amount = 100}, {1, "seldom", .amount = 700}));
    AUTO_RESULT struct result *result = functions_query(&story->profile, NULL);
    EXPECT_ROWS(result->tables.items[0], "seldom 1 1\noften 3 3\n");
    EXPECT_NEAR(cell_of(result->tables.items[0], "often", "exclusive_percent").real, 30, 1e-9);
    CU_ASSERT_FALSE(cell_of(result->tables.items[0], "often", "self_cpu_ms").known);
}

TEST(weights_that_overflow_are_refused)
{
    AUTO_MODEL struct model *model = model_of_samples(SAMPLES({3, "f", .amount = INT64_MAX / 2}));
    AUTO_SELECTION struct selection selection = select_from(model, (struct selection_request){0});
    AUTO_PROFILE struct profile profile = {0};
    EXPECT_ERROR(profile_open(&profile, model, &selection, PROFILE_CPU), "63 bits");
}

TEST(a_module_counts_a_sample_once)
{
    AUTO_STORY_PROFILE struct story_profile *story =
        story_profile(SAMPLES({5, "main;libc.so.6!qsort;compare"},
                              {3, "main;libc.so.6!qsort;compare;libc.so.6!strcmp"}, {1, NULL}));
    AUTO_RESULT struct result *result = modules_query(&story->profile, NULL);
    EXPECT_ROWS(result->tables.items[0], "server 8 5\n compare 8 5\n main 8 0\n"
                                         "libc.so.6 8 3\n qsort 8 0\n strcmp 3 3\n"
                                         "[unknown module] 1 1\n [no stack] 1 1\n");
}

TEST(a_caller_holds_the_samples_that_came_through_it)
{
    AUTO_STORY_PROFILE struct story_profile *story = story_profile(
        SAMPLES({5, "main;a;f"}, {3, "main;b;f;g"}, {1, "main;b;f;f;f"}, {7, "main;a"}, {9, "main;g"}));
    AUTO_RESULT struct result *result = callers_query(&story->profile, function_named(story, "f"), NULL);
    EXPECT_ROWS(result->tables.items[0], "a 5 5\nb 4 0\nf 1 1\n"
                                         "f 9 6 *\n"
                                         "g 3 3\nf 1 1\n");
    EXPECT_TEXT(cell_of(result->tables.items[0], "b", "role").text, "caller");
    EXPECT_TEXT(cell_of(result->tables.items[0], "g", "role").text, "callee");
    CU_ASSERT(warns_of(result, "its callers add up to 111% of its Total"));
}

TEST(the_top_of_the_stack_is_a_caller_so_that_callers_add_up)
{
    AUTO_STORY_PROFILE struct story_profile *story =
        story_profile(SAMPLES({5, "main;f"}, {2, "f"}, {1, "f;g"}));
    AUTO_RESULT struct result *result = callers_query(&story->profile, function_named(story, "f"), NULL);
    EXPECT_ROWS(result->tables.items[0], "main 5 5\n[Top of Stack] 3 2\nf 8 7 *\ng 1 1\n");
    CU_ASSERT_FALSE(warns_of(result, "recursive"));
}

TEST(a_function_is_found_by_name_part_or_module)
{
    AUTO_STORY_PROFILE struct story_profile *story =
        story_profile(SAMPLES({1, "parse"}, {2, "libx.so!parse"}, {4, "parse_all"}, {1, "Pool::take(int)"},
                              {1, "Pool::take_all()"}));
    EXPECT_TEXT(function_describe(story->model, function_named(story, "Pool::take")).name, "Pool::take(int)");
    EXPECT_TEXT(function_describe(story->model, function_named(story, "SE_a")).name, "parse_all");
    EXPECT_TEXT(function_describe(story->model, function_named(story, "server!parse")).module, "server");
    uint32_t function;
    AUTO_FREE char *warning = NULL;
    EXPECT_OK(function_find(&story->profile, "parse", &function, &warning));
    EXPECT_TEXT(function_describe(story->model, function).module, "libx.so");
    CU_ASSERT(warning && strstr(warning, "server!parse"));
    EXPECT_ERROR(function_find(&story->profile, "all", &function, &warning), "could mean");
    EXPECT_ERROR(function_find(&story->profile, "prase_all", &function, &warning),
                 "did you mean 'parse_all'");
}

TEST(what_makes_a_profile_incomplete_is_said)
{
    AUTO_STORY_PROFILE struct story_profile *story =
        story_profile(SAMPLES({4, "main"}, {3, "[truncated];f"}, {2, "main;libz.so![libz.so]"}, {1, NULL}));
    story->model->facts.sampling.lost = 17;
    AUTO_RESULT struct result *result = profile_result(&story->profile);
    EXPECT_NEAR(result_get(result, "truncated_percent").real, 30, 1e-9);
    EXPECT_NEAR(result_get(result, "no_symbol_percent").real, 20, 1e-9);
    EXPECT_NEAR(result_get(result, "no_stack_percent").real, 10, 1e-9);
    CU_ASSERT(warns_of(result, "30.0% of the stacks") && warns_of(result, "[libz.so]") &&
              warns_of(result, "17 samples"));
    CU_ASSERT_FALSE(result_get(result, "complete").integer);
}

TEST(samples_on_go_s_system_stack_are_said_to_lack_their_goroutine)
{
    AUTO_STORY_PROFILE struct story_profile *story = story_profile(SAMPLES(
        {3, "runtime.goexit;main.work;runtime.systemstack"}, {1, "runtime.systemstack;runtime.gcDrain"}));
    AUTO_RESULT struct result *result = profile_result(&story->profile);
    CU_ASSERT(warns_of(result, "25.0% of the profile is on Go's system stack"));
}

TEST(a_counted_function_has_its_calls_even_with_no_samples)
{
    AUTO_STORY_PROFILE struct story_profile *story = story_profile(CHAIN);
    struct trace_facts *facts = &story->model->facts;
    string_id server = strings_intern(&facts->strings, "server");
    array_push(&facts->call_counts, {strings_intern(&facts->strings, "foo"), server, 7});
    array_push(&facts->call_counts, {strings_intern(&facts->strings, "tiny"), server, 9000});
    AUTO_RESULT struct result *result = functions_query(&story->profile, NULL);
    EXPECT_INT(cell_of(result->tables.items[0], "foo", "call_count").integer, 7);
    EXPECT_INT(cell_of(result->tables.items[0], "tiny", "call_count").integer, 9000);
    CU_ASSERT_FALSE(cell_of(result->tables.items[0], "bar", "call_count").known);
}

TEST(the_hottest_function_has_most_samples_of_its_own)
{
    AUTO_MODEL struct model *model =
        model_of_samples(SAMPLES({2, "main;a"}, {3, "main;b"}, {9, "main;c", 'B'}));
    uint32_t thread = thread_with_tid(model, TID('A'));
    EXPECT_TEXT(hottest_function(model, thread, 0, MS(20)), "b");
    EXPECT_TEXT(hottest_function(model, thread, 0, MS(3)), "a");
    CU_ASSERT_PTR_NULL(hottest_function(model, thread, MS(5), MS(20)));
}

#define KERNEL_HEAVY                                                                                 \
    SAMPLES({4, "main;compute"},                                                                     \
            {5, "main;reply;libc.so.6!write;kernel!tcp_sendmsg;kernel!_raw_spin_unlock_irqrestore"}, \
            {1, "main;reply"}, {3, "kernel!kthread;kernel!flush;kernel!finish_task_switch", 'B'})

TEST(libraries_and_the_kernel_are_charged_to_the_hottest_function)
{
    AUTO_STORY_PROFILE struct story_profile *story = story_profile(KERNEL_HEAVY);
    EXPECT_TEXT(hottest_function(story->model, thread_with_tid(story->model, TID('A')), 0, MS(20)), "reply");
    EXPECT_TEXT(hottest_function(story->model, thread_with_tid(story->model, TID('B')), 0, MS(20)), "flush");
    AUTO_RESULT struct result *result = result_new();
    hottest_describe(&story->profile, NULL, result);
    EXPECT_NEAR(result_get(result, "hottest_percent").real, 100.0 * 6 / 13, 1e-9);
    EXPECT_NEAR(result_get(result, "kernel_percent").real, 100.0 * 8 / 13, 1e-9);
}

TEST(a_leading_function_that_enables_interrupts_is_explained)
{
    AUTO_STORY_PROFILE struct story_profile *story = story_profile(KERNEL_HEAVY),
                                            *plain = story_profile(CHAIN);
    AUTO_RESULT struct result *explained = functions_query(&story->profile, NULL);
    AUTO_RESULT struct result *unexplained = functions_query(&plain->profile, NULL);
    CU_ASSERT(warns_of(explained, "_raw_spin_unlock_irqrestore is not slow itself"));
    EXPECT_INT(unexplained->warnings.count, 0);
}

static const char source_text[] =
    "// a comment\nint f(int n)\n{\n\tif (n)\n\t\tf(n - 1);\n\treturn g();\n}\n\nint other;\n";

static struct result *source_of_f(struct source_access access, uint64_t recorded_hash,
                                  uint32_t definition_line)
{
    AUTO_FREE char *path = string_format("%s/ccviz-source-XXXXXX", getenv("TMPDIR") ?: "/tmp");
    AUTO_CLOSE int file = mkstemp(path);
    CU_ASSERT_FATAL(write_fully(file, source_text, strlen(source_text)));
    story_source_file = path;
    AUTO_STORY_PROFILE struct story_profile *story =
        story_profile(SAMPLES({2, "f:4"}, {3, "f:5;f:5;f:4"}, {4, "f:6;g:20"}));
    story_source_file = NULL;
    struct stacks *stacks = &story->model->facts.stacks;
    struct function *function = &stacks->functions.items[function_named(story, "f")];
    function->line = definition_line;
    if (recorded_hash)
        array_push(&stacks->sources, {function->file, recorded_hash});
    struct result *result = NULL;
    EXPECT_OK(source_query(&story->profile, function_named(story, "f"), &access, &result));
    unlink(path);
    return result;
}

static struct cell line_cell(const struct result *result, size_t row, const char *key)
{
    const struct table *lines = result_table(result, "lines");
    CU_ASSERT_FATAL(row < lines->rows.count);
    return table_get(lines, &lines->rows.items[row], table_find_column(lines, key));
}

TEST(source_runs_from_the_definition_to_its_closing_brace)
{
    AUTO_RESULT struct result *result =
        source_of_f((struct source_access){0}, source_hash(source_text, strlen(source_text)), 2);
    EXPECT_INT(result->tables.items[0]->rows.count, 6);
    EXPECT_INT(line_cell(result, 0, "line").integer, 2);
    CU_ASSERT_FALSE(line_cell(result, 0, "inclusive_samples").known);
    EXPECT_TEXT(line_cell(result, 2, "text").text, "    if (n)");
    EXPECT_INT(line_cell(result, 2, "exclusive_samples").integer, 5);
    EXPECT_INT(line_cell(result, 3, "inclusive_samples").integer, 3);
    EXPECT_INT(line_cell(result, 4, "inclusive_samples").integer, 4);
    EXPECT_INT(line_cell(result, 4, "exclusive_samples").integer, 0);
    EXPECT_INT(result->warnings.count, 0);
}

TEST(a_changed_source_file_gets_a_warning)
{
    AUTO_RESULT struct result *result = source_of_f((struct source_access){0}, 1, 2);
    CU_ASSERT(warns_of(result, "has changed since"));
}

TEST(a_file_with_no_stamp_gets_a_warning_where_the_definition_has_moved)
{
    AUTO_RESULT struct result *same = source_of_f((struct source_access){0}, 0, 2);
    AUTO_RESULT struct result *moved = source_of_f((struct source_access){0}, 0, 1);
    EXPECT_INT(same->warnings.count, 0);
    CU_ASSERT(warns_of(moved, "may have changed"));
}

static bool refuse(void *asked, const char *path)
{
    *(bool *)asked = *path == '/';
    return false;
}

TEST(a_source_file_that_may_not_be_read_gives_just_line_numbers)
{
    bool asked = false;
    AUTO_RESULT struct result *result =
        source_of_f((struct source_access){.may_read = refuse, .context = &asked}, 1, 2);
    CU_ASSERT(asked && warns_of(result, "--source-dir"));
    EXPECT_INT(result->tables.items[0]->rows.count, 3);
    CU_ASSERT_FALSE(line_cell(result, 0, "text").known);
}

enum {
    AT_LOCK = 1, // the stacks that add_wait_stacks makes
    AT_DISK = 3,
};

static void add_wait_stacks(struct event_sink *sink)
{
    EXPECT_INT(stack_from(sink->facts, "main;lock"), AT_LOCK);
    EXPECT_INT(stack_from(sink->facts, "main;disk;__traceiter_sched_switch"), AT_DISK);
}

// Blocked for 2 ms and then woken; preempted; blocked for 4 ms; and blocked for 1 ms with its stack lost.
static void expect_waits(struct selection_request request, const char *rows)
{
    struct model *model = model_from_story(
        (struct story){"core 0: A . . . A+ B A! . . . . A . A\n", .prepare = add_wait_stacks,
                       STORY_EVENTS({MS(1) - 5, EVENT_WAIT_STACK, .tid = TID('A'), .stack = AT_LOCK},
                                    {MS(3), EVENT_WAKE, .tid = TID('A')},
                                    {MS(7) + 5, EVENT_WAIT_STACK, .tid = TID('A'), .stack = AT_DISK})});
    request.threads = (struct text_list){(const char *[]){"A"}, 1};
    AUTO_STORY_PROFILE struct story_profile *story = story_profile_of(model, request, PROFILE_OFF_CPU);
    AUTO_RESULT struct result *result = functions_query(&story->profile, NULL);
    EXPECT_ROWS(result->tables.items[0], rows);
}

TEST(waits_weigh_as_long_as_the_thread_was_blocked)
{
    expect_waits((struct selection_request){0}, "main 6 0\ndisk 4 4\nlock 2 2\n[no stack] 1 1\n");
    expect_waits((struct selection_request){.zoom = "2-10ms"}, "main 4 0\ndisk 3 3\nlock 1 1\n");
}
