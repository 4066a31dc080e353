// Reasons, chains, locks, marks and throttling, on stories that can be worked out on paper.
#include "analyzer/marks/marks.h"
#include "analyzer/threads/blame.h"
#include "analyzer/waits/queries.h"
#include "tests/unit/play.h"

#define ON_MUTEX(caller) ON_FUTEX("Main;" caller ";libc.so.6!pthread_mutex_lock")

static struct cell cell_at(const struct result *result, const char *table_key, size_t row, const char *key)
{
    const struct table *table = result_table(result, table_key);
    CU_ASSERT_FATAL(table && row < table->rows.count && table_find_column(table, key) >= 0);
    return table_get(table, &table->rows.items[row], table_find_column(table, key));
}

TEST(a_stack_gives_the_kind_of_its_wait)
{
    static const char *const cases[][2] = {
        {"mutex", ON_FUTEX("Main;libc.so.6!pthread_mutex_lock")},
        {"condition", ON_FUTEX("Main;libc.so.6!pthread_cond_wait@@GLIBC_2.3.2")},
        {"mutex", ON_FUTEX("Main;take_gil;libc.so.6!pthread_cond_timedwait")},
        {"mutex", ON_FUTEX("Main;libc.so.6!pthread_barrier_wait;Callback;libc.so.6!pthread_rwlock_wrlock")},
        {"futex", ON_FUTEX("Main;libc.so.6!syscall")},
        {"join", ON_FUTEX("Main;libc.so.6!pthread_join")},
        {"kernel_lock", "Main;kernel!do_user_addr_fault;kernel!rwsem_down_read_slowpath;kernel!schedule"},
        {"kernel_lock",
         "Main;libc.so.6!write;kernel!ext4_file_write_iter;kernel!__mutex_lock.constprop.0;kernel!schedule"},
        {"memory", "Main;kernel!handle_mm_fault;kernel!filemap_fault;kernel!io_schedule"},
        {"disk", "Main;libc.so.6!read;kernel!filemap_read;kernel!folio_wait_bit_common;kernel!io_schedule"},
        {"network", "Main;libc.so.6!read;kernel!tcp_recvmsg;kernel!sk_wait_data;kernel!schedule_timeout"},
        {"poll", "Main;kernel!__arm64_sys_epoll_pwait;kernel!ep_poll;kernel!schedule_hrtimeout_range"},
        {"pipe", "Main;libc.so.6!write;kernel!anon_pipe_write;kernel!schedule"},
        {"file_lock", "Main;kernel!__do_sys_flock;kernel!locks_lock_inode_wait"},
        {"other", "Main;libc.so.6!read;kernel!n_tty_read;kernel!schedule_timeout"},
        {"timer", "Main;libc.so.6!usleep;libc.so.6!clock_nanosleep"}, // with no kernel frames, as an ordinary
                                                                      // user records
        {"unknown", "Main;libc.so.6!read;kernel![kernel]"},
    };
    AUTO_MODEL struct model *model = model_from("core 0: A\n");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        uint32_t stack = stack_from(&model->facts, cases[i][1]);
        AUTO_STACK_KINDS struct stack_kinds kinds = stack_kinds_new(model);
        EXPECT_TEXT(wait_traits[stack_wait_kind(&kinds, stack)].key, cases[i][0]);
    }
}

// D sleeps with the journal. C waits for that, holding the table, for which B and then A queue.
static struct model *convoy(void)
{
    return model_from_play(
        (struct play){CUES({5, 'D', .blocks_at = "Main;Flush;libc.so.6!usleep;kernel!do_nanosleep"},
                           {10, 'C', .blocks_at = ON_MUTEX("Reindex"), "journal"},
                           {15, 'B', .blocks_at = ON_MUTEX("Lookup"), "table"},
                           {20, 'A', .blocks_at = ON_MUTEX("Lookup"), "table"}, {80, '.', .wakes = "D"},
                           {82, 'D', .wakes = "C", "Main;Flush;libc.so.6!pthread_mutex_unlock"},
                           {85, 'C', .wakes = "B", "Main;Reindex;libc.so.6!pthread_mutex_unlock"},
                           {86, 'B', .wakes = "A", "Main;Lookup;libc.so.6!pthread_mutex_unlock"}),
                      4, 100});
}

TEST(a_chain_is_told_without_the_other_waiters_of_a_lock)
{
    AUTO_MODEL struct model *model = convoy();
    AUTO_SELECTION struct selection selection =
        select_from(model, (struct selection_request){.threads = {(const char *[]){"A"}, 1}});
    AUTO_RESULT struct result *result = NULL;
    EXPECT_OK(why_query(model, &selection, (struct segment_limits){3}, &result));
    EXPECT_TEXT(result_get(result, "explanation").text,
                "A waited 66.0 ms for `table` in Lookup() ← C waited 62.0 ms for `journal` in Reindex() ← D "
                "slept 60.0 ms in Flush()");
    EXPECT_TEXT(cell_at(result, "chain", 0, "waker_function").text, "Reindex");
    EXPECT_INT(cell_at(result, "causes", 0, "time_ns").integer, MS(60));
    EXPECT_INT(result_table(result, "segments")->rows_left_out, 3); // of A, D asleep, D, C, B and A
}

TEST(namesakes_in_a_chain_have_their_tids)
{
    AUTO_MODEL struct model *model = convoy();
    model->threads.items[thread_with_tid(model, TID('D'))].name = strings_intern(&model->facts.strings, "C");
    AUTO_SELECTION struct selection selection =
        select_from(model, (struct selection_request){.threads = {(const char *[]){"103"}, 1}});
    AUTO_RESULT struct result *result = NULL;
    EXPECT_OK(why_query(model, &selection, (struct segment_limits){0}, &result));
    EXPECT_TEXT(result_get(result, "explanation").text,
                "C (103) waited 72.0 ms for `journal` in Reindex() ← C (104) slept 70.0 ms in Flush()");
}

TEST(a_chain_says_where_its_heaviest_branch_is_not_most_of_the_wait)
{
    AUTO_MODEL struct model *model = model_from_play(
        (struct play){CUES({10, 'A', .blocks_at = ""}, {20, 'B', .blocks_at = ""}, {45, 'C', .wakes = "B"},
                           {50, 'B', .blocks_at = ""}, {80, '.', .wakes = "B"}, {85, 'B', .wakes = "A"}),
                      3, 90});
    AUTO_SELECTION struct selection selection =
        select_from(model, (struct selection_request){.threads = {(const char *[]){"A"}, 1}});
    AUTO_RESULT struct result *result = NULL;
    EXPECT_OK(why_query(model, &selection, (struct segment_limits){0}, &result));
    EXPECT_TEXT(
        result_get(result, "explanation").text,
        "A was blocked for 75.0 ms ← B was blocked for 30.0 ms, until an interrupt, among other causes");
}

TEST(with_no_fork_in_the_trace_the_first_wake_up_names_the_parent)
{
    AUTO_MODEL struct model *model = model_from_story(
        (struct story){"core 0: A A A A A A\ncore 1: . . . . B B\n",
                       STORY_EVENTS({MS(4), EVENT_WAKE, WAKE_NEW, .tid = TID('B'), .other_tid = TID('A')})});
    model->facts.recorded_throughout = false;
    AUTO_SELECTION struct selection selection =
        select_from(model, (struct selection_request){.threads = {(const char *[]){"B"}, 1}});
    AUTO_RESULT struct result *result = NULL;
    EXPECT_OK(why_query(model, &selection, (struct segment_limits){0}, &result));
    EXPECT_TEXT(result_get(result, "explanation").text, "B waited 4.00 ms to be started ← A ran 4.00 ms");
}

TEST(why_follows_one_thread)
{
    AUTO_MODEL struct model *model = convoy();
    AUTO_SELECTION struct selection selection = select_from(model, (struct selection_request){0});
    EXPECT_ERROR(why_query(model, &selection, (struct segment_limits){0}, &(struct result *){NULL}),
                 "4 threads are selected");
}

TEST(threads_that_wake_each_other_while_blocked_give_unknown_and_no_loop)
{
    AUTO_MODEL struct model *model =
        model_from_play((struct play){CUES({1, 'A', .blocks_at = ""}, {1, 'B', .blocks_at = ""},
                                           {5, 'A', .wakes = "B"}, {5, 'B', .wakes = "A"}),
                                      2, 6});
    AUTO_SELECTION struct selection selection =
        select_from(model, (struct selection_request){.threads = {(const char *[]){"A"}, 1}});
    AUTO_RESULT struct result *why = NULL, *path = NULL;
    EXPECT_OK(why_query(model, &selection, (struct segment_limits){0}, &why));
    EXPECT_OK(path_query(model, &selection, (struct segment_limits){0}, 1, &path));
    EXPECT_INT(result_get(why, "unknown_ns").integer, MS(4));
    EXPECT_INT(result_get(path, "unknown_ns").integer, MS(4));
}

TEST(the_path_of_a_whole_machine_says_that_its_start_is_arbitrary)
{
    AUTO_MODEL struct model *model = model_from("core 0: A B\n");
    AUTO_SELECTION struct selection selection = select_from(model, (struct selection_request){0});
    AUTO_RESULT struct result *path = NULL;
    EXPECT_OK(path_query(model, &selection, (struct segment_limits){0}, 1, &path));
    CU_ASSERT(strstr(*array_last(&path->warnings), "starts from B, which happened to run last") != NULL);
}

TEST(locks_have_their_waits_and_both_sites)
{
    AUTO_MODEL struct model *model = convoy();
    AUTO_SELECTION struct selection selection = select_from(model, (struct selection_request){0});
    AUTO_RESULT struct result *result = locks_query(model, &selection, 0);
    EXPECT_INT(result_table(result, "locks")->rows.count, 2);
    EXPECT_TEXT(cell_at(result, "locks", 0, "name").text, "table");
    EXPECT_INT(cell_at(result, "locks", 0, "waits").integer, 2);
    EXPECT_INT(cell_at(result, "locks", 0, "waited_ns").integer, MS(70 + 66));
    EXPECT_INT(cell_at(result, "locks", 0, "max_ns").integer, MS(70));
    EXPECT_TEXT(cell_at(result, "locks", 0, "waiter_function").text, "Lookup");
    EXPECT_TEXT(cell_at(result, "locks", 0, "releaser_function").text, "Reindex");

    AUTO_RESULT struct result *blocks = blocks_query(model, &selection, 1 << REASON_LOCK, 1);
    EXPECT_INT(result_table(blocks, "blocks")->rows.count, 1);
    EXPECT_INT(cell_at(blocks, "blocks", 0, "time_ns").integer, MS(72));
    EXPECT_TEXT(cell_at(blocks, "blocks", 0, "waker.name").text, "D");
}

TEST(a_bare_futex_is_a_lock_only_where_threads_take_turns_at_it)
{
    AUTO_MODEL struct model *model = model_from_play((struct play){
        CUES({1, 'A', .blocks_at = ON_FUTEX("Take"), "own"}, {1, 'C', .blocks_at = ON_FUTEX("Park"), "idle"},
             {1, 'D', .blocks_at = ON_FUTEX("Pop;libc.so.6!pthread_cond_wait"), "jobs"},
             {3, 'B', .wakes = "A"}, {4, 'B', .blocks_at = ON_FUTEX("Take"), "own"}, {7, 'A', .wakes = "BC"},
             {9, 'A', .wakes = "D"}),
        4, 10});
    AUTO_SELECTION struct selection selection = select_from(model, (struct selection_request){0});
    AUTO_RESULT struct result *result = locks_query(model, &selection, 0);
    EXPECT_INT(result_table(result, "locks")->rows.count, 1);
    EXPECT_INT(cell_of(result_table(result, "locks"), "own", "waited_ns").integer, MS(5));
    EXPECT_INT(result_get(result, "untold_ns").integer, MS(6));
    EXPECT_INT(result_get(result, "parked_ns").integer, MS(8));
}

TEST(a_bare_futex_is_a_join_where_its_wakers_exit_ends_it)
{
    static const char *const cases[][2] = {
        {"join", "libc.so.6!clone3;libc.so.6!start_thread;kernel!do_exit"},
        {"futex", "libc.so.6!start_thread;Work;libc.so.6!sem_post"},
        {"join", NULL},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        AUTO_MODEL struct model *model = model_from_play((struct play){
            CUES({1, 'A', .blocks_at = ON_FUTEX("Main")}, {5, 'B', .wakes = "A", cases[i][1]}), 2, 6});
        model->threads.items[thread_with_tid(model, TID('B'))].died_ns = MS(6);
        AUTO_SELECTION struct selection selection = select_from(model, (struct selection_request){0});
        AUTO_RESULT struct result *blocks = blocks_query(model, &selection, (1 << REASON_COUNT) - 1, 1);
        EXPECT_TEXT(cell_at(blocks, "blocks", 0, "kind").text, cases[i][0]);
    }
}

TEST(marks_count_where_they_begin_and_know_their_slowest)
{
    AUTO_MODEL struct model *model = model_from_play(
        (struct play){CUES({0, 'A', .mark = "+job"}, {1, 'A', .mark = "-job"}, {2, 'A', .mark = "+job"},
                           {3, 'B', .mark = "+job"}, {4, 'A', .mark = "-job"}, {5, 'A', .mark = "+job"},
                           {8, 'A', .mark = "-job"}, {9, 'B', .mark = "-job"}),
                      2, 10});
    AUTO_SELECTION struct selection selection = select_from(model, (struct selection_request){"2-6ms"});
    AUTO_RESULT struct result *result = marks_query(model, &selection);
    EXPECT_INT(cell_at(result, "marks", 0, "count").integer, 3);
    EXPECT_INT(cell_at(result, "marks", 0, "median_ns").integer, MS(3));
    EXPECT_INT(cell_at(result, "marks", 0, "p99_ns").integer, MS(6));
    EXPECT_INT(cell_at(result, "marks", 0, "max_at_ns").integer, MS(3));
    EXPECT_INT(cell_at(result, "marks", 0, "max_number").integer, 3);

    AUTO_SELECTION struct selection slowest =
        select_from(model, (struct selection_request){"mark:job#slowest"});
    AUTO_RESULT struct result *why = NULL;
    EXPECT_OK(why_query(model, &slowest, (struct segment_limits){0}, &why));
    EXPECT_TEXT(result_get(why, "thread.name").text, "B");
    AUTO_SELECTION struct selection first = select_from(model, (struct selection_request){"mark:job"});
    AUTO_RESULT struct result *told = selection_result(model, &first);
    CU_ASSERT(told->warnings.count == 1 && strstr(told->warnings.items[0], "the first of 4 spans"));
}

static void target_a(struct event_sink *sink)
{
    sink->facts->has_target = true;
    sink_emit(sink, &(struct event){0, EVENT_TARGET, .core = NO_CORE, .tid = TID('A')});
}

static void target_a_with_quota(struct event_sink *sink)
{
    target_a(sink);
    sink->facts->counters.throttled_periods = (struct counter){true, 1};
}

static struct thread_blame blame_of_a(struct story story, const char *zoom)
{
    AUTO_MODEL struct model *model = model_from_story(story);
    AUTO_SELECTION struct selection selection = select_from(model, (struct selection_request){zoom});
    AUTO_SELECTION_TIMES struct selection_times times = {0};
    AUTO_FREE struct thread_blame *blames = blame_threads(model, &selection, &times);
    return blames[thread_with_tid(model, TID('A'))];
}

TEST(a_runnable_thread_on_an_idle_core_is_throttled)
{
    EXPECT_INT(blame_of_a((struct story){"core 0: A A+ . . . . A\n"}, NULL).throttled_ns, MS(4));
    EXPECT_INT(blame_of_a((struct story){"core 0: A A+ B B B B A\n"}, NULL).throttled_ns, 0);

    // Another program that runs meanwhile is not to blame, whatever part is asked about.
    struct story visited = {"core 0: A A+ . B B . A\n", .prepare = target_a_with_quota};
    EXPECT_INT(blame_of_a(visited, NULL).throttled_ns, MS(4));
    EXPECT_INT(blame_of_a(visited, NULL).waited_behind.ns, 0);
    EXPECT_INT(blame_of_a(visited, "4-5ms").throttled_ns, MS(1));

    // A slow wake-up is throttling only where the quota is known to have run out.
    struct story woken = {"core 0: A . . . . . A\n", STORY_EVENTS({MS(2), EVENT_WAKE, .tid = TID('A')}),
                          target_a};
    EXPECT_INT(blame_of_a(woken, NULL).throttled_ns, 0);
    woken.prepare = target_a_with_quota;
    EXPECT_INT(blame_of_a(woken, NULL).throttled_ns, MS(4));
}

TEST(a_thread_that_is_soon_back_or_is_woken_had_blocked_and_was_not_throttled)
{
    struct story woken = {"core 0: A A+ . . . . A\n", STORY_EVENTS({MS(5), EVENT_WAKE, .tid = TID('A')})};
    EXPECT_INT(blame_of_a(woken, NULL).throttled_ns, 0);
    struct story brief = {"core 0: A A+ . . . . .\n",
                          STORY_EVENTS({MS(2) + 200000, EVENT_SWITCH, .other_tid = TID('A')})};
    EXPECT_INT(blame_of_a(brief, NULL).throttled_ns, 0);
}

TEST(a_kernel_worker_is_never_throttled)
{
    AUTO_MODEL struct model *model = model_from("core 0: A A+ . . . .\n");
    model->threads.items[thread_with_tid(model, TID('A'))].name =
        strings_intern(&model->facts.strings, "kworker/0:1");
    AUTO_SELECTION struct selection selection = select_from(model, (struct selection_request){0});
    AUTO_RESULT struct result *why = NULL;
    EXPECT_OK(why_query(model, &selection, (struct segment_limits){0}, &why));
    EXPECT_TEXT(result_get(why, "explanation").text,
                "kworker/0:1 waited 4.00 ms for an idle core to wake up");
}

TEST(a_timed_refill_ends_a_throttle_on_a_busy_core)
{
    struct thread_blame blame = blame_of_a((struct story){"core 0: A A+ B B B B B B A\n",
                                                          STORY_EVENTS({MS(6), EVENT_REFILL, .core = NO_CORE,
                                                                        .window_us = 1000, .amount = MS(4)}),
                                                          target_a},
                                           NULL);
    EXPECT_INT(blame.throttled_ns, MS(4));
    EXPECT_INT(blame.waited_behind.ns, MS(2));
}
