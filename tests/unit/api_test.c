// libccviz through its public header alone.
#include "tests/unit/test.h"

#include <ccviz/ccviz.h>
#include <string.h>

#define SWITCH(time, core, from, from_tid, to, to_tid)                                               \
    from "-" #from_tid " [00" #core "] d..2. " #time ": sched_switch: prev_comm=" from               \
         " prev_pid=" #from_tid " prev_prio=120 prev_state=S ==> next_comm=" to " next_pid=" #to_tid \
         " next_prio=120\n"

// core 0: a a . b b . a a
// core 1: . . . a a . . .
// clang-format off
static const char switches[] =
    SWITCH(5.000000, 0, "swapper", 0, "a\033", 11)
    SWITCH(5.002000, 0, "a\033", 11, "swapper", 0)
    SWITCH(5.003000, 0, "swapper", 0, "b", 12)
    SWITCH(5.003000, 1, "swapper", 0, "a\033", 11)
    SWITCH(5.005000, 0, "b", 12, "swapper", 0)
    SWITCH(5.005000, 1, "a\033", 11, "swapper", 0)
    SWITCH(5.006000, 0, "swapper", 0, "a\033", 11)
    SWITCH(5.008000, 0, "a\033", 11, "swapper", 0);
// clang-format on

typedef struct ccviz_error *query(struct ccviz_trace *, const struct ccviz_selection *,
                                  struct ccviz_result **);

// The trace is closed by the time the result is read.
static struct ccviz_result *ask(const char *text, query *run, const struct ccviz_selection *selection)
{
    struct ccviz_trace *trace;
    struct ccviz_result *result;
    EXPECT_OK(ccviz_trace_open(test_file(text, strlen(text)), &trace));
    EXPECT_OK(run(trace, selection, &result));
    ccviz_trace_close(trace);
    return result;
}

static int64_t integer(const struct ccviz_table *table, size_t row, const char *key)
{
    int64_t value = -1;
    CU_ASSERT_EQUAL(ccviz_table_integer(table, row, key, &value), value != -1);
    return value;
}

static int64_t top_row(const struct ccviz_selection *selection, const char *key)
{
    struct ccviz_result *legend = ask(switches, ccviz_query_legend, selection);
    int64_t value = integer(ccviz_result_table(legend, "threads"), 0, key);
    ccviz_result_free(legend);
    return value;
}

TEST(the_library_gives_the_legend_as_numbers_and_as_text)
{
    struct ccviz_result *legend = ask(switches, ccviz_query_legend, NULL);
    const struct ccviz_table *threads = ccviz_result_table(legend, "threads");
    double percent = 0, total = 0;
    EXPECT_INT(ccviz_table_row_count(threads), 2);
    EXPECT_INT(integer(threads, 0, "cross_core_switches"), 2);
    CU_ASSERT(ccviz_table_real(threads, 0, "cross_core_percent", &percent));
    CU_ASSERT(ccviz_table_real(threads, 0, "total_switches", &total));
    EXPECT_NEAR(percent, 200.0 / 3, 0.005);
    EXPECT_NEAR(total, 3, 0);
    EXPECT_TEXT(ccviz_table_text(threads, 0, "name"), "a\033");
    AUTO_FREE char *shown = ccviz_table_format(threads, 0, "name");
    EXPECT_TEXT(shown, "a\\x1b");
    EXPECT_INT(integer(ccviz_result_fields(legend), 0, "cores"), 2);
    CU_ASSERT(ccviz_result_is_complete(legend));
    CU_ASSERT_PTR_NULL(ccviz_result_warning(legend, 0));
    ccviz_result_free(legend);
}

TEST(a_cell_that_is_unknown_absent_or_of_another_kind_gives_no_value)
{
    struct ccviz_result *legend = ask(switches, ccviz_query_legend, NULL);
    const struct ccviz_table *threads = ccviz_result_table(legend, "threads");
    const char *const no_integers[] = {"migrations", "name", "cross_core_percent", "nonesuch", "TID"};
    for (size_t i = 0; i < COUNT_OF(no_integers); i++)
        EXPECT_INT(integer(threads, 0, no_integers[i]), -1);
    EXPECT_INT(integer(threads, 2, "tid"), -1);
    CU_ASSERT_FALSE(ccviz_table_real(threads, 0, "name", &(double){0}));
    CU_ASSERT_PTR_NULL(ccviz_table_text(threads, 0, "tid"));
    CU_ASSERT_PTR_NULL(ccviz_table_format(threads, 2, "tid"));
    CU_ASSERT_PTR_NULL(ccviz_result_table(legend, "functions"));
    size_t count = 0;
    for (const char *key; (key = ccviz_table_key(threads, count)); count++) {
        AUTO_FREE char *shown = ccviz_table_format(threads, 0, key);
        CU_ASSERT_PTR_NOT_NULL(shown);
    }
    CU_ASSERT(count >= 8);
    ccviz_result_free(legend);
}

TEST(each_setter_narrows_a_selection)
{
    struct ccviz_selection *selection = ccviz_selection_new();
    ccviz_selection_set_range(selection, 2000000, 5000000);
    EXPECT_INT(top_row(selection, "total_switches"), 1);
    ccviz_selection_set_range(selection, INT64_MIN, INT64_MAX);
    EXPECT_INT(top_row(selection, "total_switches"), 3);
    ccviz_selection_set_zoom(selection, "4ms-");
    EXPECT_INT(top_row(selection, "total_switches"), 2);
    ccviz_selection_set_zoom(selection, NULL);
    ccviz_selection_set_cores(selection, "1");
    EXPECT_INT(top_row(selection, "run_ns"), 2000000);
    ccviz_selection_set_cores(selection, NULL);
    ccviz_selection_add_thread(selection, "b*");
    EXPECT_INT(top_row(selection, "tid"), 12);
    ccviz_selection_add_thread(selection, "11");
    EXPECT_INT(top_row(selection, "tid"), 11);
    ccviz_selection_add_process(selection, "12");
    EXPECT_INT(top_row(selection, "tid"), 12);
    ccviz_selection_free(selection);
}

TEST(the_library_gives_states_and_functions)
{
    struct ccviz_result *states = ask(switches, ccviz_query_threads, NULL);
    EXPECT_INT(integer(ccviz_result_table(states, "threads"), 0, "run_ns"), 6000000);
    ccviz_result_free(states);

    struct ccviz_result *profile = ask("main;work 3\nmain 1\n", ccviz_query_functions, NULL);
    const struct ccviz_table *functions = ccviz_result_table(profile, "functions");
    EXPECT_TEXT(ccviz_table_text(functions, 0, "name"), "main");
    EXPECT_INT(integer(functions, 0, "inclusive_samples"), 4);
    EXPECT_INT(integer(functions, 0, "exclusive_samples"), 1);
    AUTO_FREE char *json = ccviz_result_json(profile);
    CU_ASSERT_PTR_NOT_NULL(strstr(json, "\"total_samples\":4"));
    ccviz_result_free(profile);
}

TEST(a_gap_makes_a_result_incomplete_and_is_warned_of)
{
    AUTO_FREE char *broken = string_format("%s%s", switches, SWITCH(5.009000, 0, "c", 13, "swapper", 0));
    struct ccviz_result *legend = ask(broken, ccviz_query_legend, NULL);
    CU_ASSERT_FALSE(ccviz_result_is_complete(legend));
    CU_ASSERT_PTR_NOT_NULL(strstr(ccviz_result_warning(legend, 0) ?: "", "1 gap"));
    ccviz_result_free(legend);
}

TEST(after_an_error_there_is_nothing_to_free)
{
    struct ccviz_trace *trace = (void *)1;
    struct ccviz_result *result = (void *)1;
    EXPECT_ERROR(ccviz_trace_open("/nonesuch/trace.dat", &trace), "/nonesuch/trace.dat");
    CU_ASSERT_PTR_NULL(trace);
    EXPECT_OK(ccviz_trace_open(test_file(switches, strlen(switches)), &trace));
    EXPECT_ERROR(ccviz_query_functions(trace, NULL, &result), "no CPU samples");
    CU_ASSERT_PTR_NULL(result);
    struct ccviz_selection *selection = ccviz_selection_new();
    ccviz_selection_set_range(selection, 5, 5);
    EXPECT_ERROR(ccviz_query_legend(trace, selection, &result), "end must come after");
    ccviz_selection_set_zoom(selection, NULL);
    ccviz_selection_set_cores(selection, "one");
    EXPECT_ERROR(ccviz_query_threads(trace, selection, &result), "one");
    ccviz_selection_free(selection);
    ccviz_trace_close(trace);
}
