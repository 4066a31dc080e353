// The insights on blocking, each on a story past its threshold and on its nearest healthy kin.
#include "analyzer/insights/insights.h"
#include "base/buffer.h"
#include "tests/unit/play.h"

#define MUTEX ON_FUTEX("Main;Update;libc.so.6!pthread_mutex_lock"), "shared"
#define BARRIER ON_FUTEX("Main;libc.so.6!pthread_barrier_wait")
#define CONDITION(caller) ON_FUTEX("Main;" caller ";libc.so.6!pthread_cond_wait")
#define SLEEP "Main;libc.so.6!usleep;kernel!do_nanosleep"

// That column of every insight, with spaces between.
static void expect_column(struct model *made, const char *key, const char *expected, int line)
{
    AUTO_MODEL struct model *model = made;
    AUTO_SELECTION struct selection selection = select_from(model, (struct selection_request){0});
    AUTO_RESULT struct result *result = result_new();
    const struct table *table = insights_add(result, model, &selection);
    AUTO_BUFFER struct buffer texts = {0};
    array_each (row, &table->rows)
        buffer_printf(&texts, "%s%s", texts.size ? " " : "",
                      table_get(table, row, table_find_column(table, key)).text);
    expect_text(buffer_string(&texts), expected, key, __FILE__, line);
}

#define EXPECT_SAYS(key, expected, ...) \
    expect_column(model_from_play((struct play){__VA_ARGS__}), key, expected, __LINE__)
#define EXPECT_RULES(expected, ...) EXPECT_SAYS("rule", expected, __VA_ARGS__)

TEST(one_long_wait_for_a_lock_is_a_stall_however_long_the_trace)
{
#define STALL(ms, ...)                                                                                    \
    CUES({1, 'B', .blocks_at = SLEEP}, {1, 'A', .blocks_at = __VA_ARGS__}, {1 + (ms), '.', .wakes = "B"}, \
         {1 + (ms), 'B', .wakes = "A"}),                                                                  \
        2, 1000000
    EXPECT_SAYS("evidence", "A waited 100.0 ms for `shared` in Update() ← B slept 100.0 ms in Main().",
                STALL(100, MUTEX));
    EXPECT_RULES("", STALL(99, MUTEX));
    EXPECT_RULES("", STALL(5000, CONDITION("Pop")));
    EXPECT_RULES("", STALL(5000, ""));
    EXPECT_RULES("stall", STALL(250, "", .uninterruptible = true));
}

TEST(a_span_ten_times_its_median_is_a_stall_with_no_stacks)
{
#define JOBS(ms)                                                                                        \
    CUES({0, 'A', .mark = "+job"}, {6, 'A', .mark = "-job"}, {6, 'A', .mark = "+job"},                  \
         {12, 'A', .mark = "-job"}, {12, 'A', .mark = "+job"}, {18, 'A', .mark = "-job"},               \
         {18, 'A', .mark = "+job"}, {24, 'A', .mark = "-job"}, {24, 'A', .mark = "+job"},               \
         {25, 'A', .blocks_at = ""}, {24 + (ms), 'B', .wakes = "A"}, {24 + (ms), 'A', .mark = "-job"}), \
        2, 100
    EXPECT_SAYS("command", "ccviz why play --zoom 'mark:job#5'", JOBS(60));
    EXPECT_RULES("", JOBS(59));
}

TEST(steady_waiting_for_a_lock_is_contention)
{
#define TURNS(ms, ...)                                                                                     \
    CUES({0, 'A', .blocks_at = __VA_ARGS__}, {ms, 'B', .wakes = "A"}, {10, 'B', .blocks_at = __VA_ARGS__}, \
         {10 + (ms), 'A', .wakes = "B"}),                                                                  \
        2, 20, 10
    EXPECT_SAYS("title", "Threads queue for `shared`", TURNS(4, MUTEX)); // 80 ms beside 320 of running
    EXPECT_RULES("", TURNS(3, MUTEX));
    EXPECT_RULES("", TURNS(5, CONDITION("Pop")));
}

TEST(work_between_two_barriers_is_serial_and_before_one_is_imbalance)
{
#define SERIAL(ms)                                                                                           \
    CUES({50, 'B', .blocks_at = BARRIER}, {50, 'C', .blocks_at = BARRIER}, {51, 'A', .wakes = "BC"},         \
         {52, 'B', .blocks_at = BARRIER}, {52, 'C', .blocks_at = BARRIER}, {52 + (ms), 'A', .wakes = "BC"}), \
        3, 52 + (ms), 20
    EXPECT_SAYS("title", "Serial sections take 20% of the time", SERIAL(13));
    EXPECT_RULES("", SERIAL(9));
#define UNEVEN(ms)                                                                                           \
    CUES({20, 'B', .blocks_at = BARRIER}, {20, 'C', .blocks_at = BARRIER}, {20 + (ms), 'A', .wakes = "BC"}), \
        3, 20 + (ms), 20
    EXPECT_SAYS("title", "Work is shared unevenly: threads spend 33% of their time waiting for A",
                UNEVEN(20));
    EXPECT_RULES("imbalance", UNEVEN(120));
    EXPECT_RULES("", UNEVEN(8));
}

TEST(a_busy_stage_is_a_bottleneck_and_a_pools_feeder_is_none)
{
#define STAGES(ms)                                                                            \
    CUES({ms, 'A', .blocks_at = CONDITION("Push")}, {ms, 'C', .blocks_at = CONDITION("Pop")}, \
         {100, 'B', .wakes = "AC"}),                                                          \
        3, 100, 12
    EXPECT_SAYS("title", "B is the bottleneck: the threads around it wait for it", STAGES(30));
    EXPECT_RULES("", STAGES(85));
    EXPECT_RULES("", STAGES(2));
    EXPECT_RULES("",
                 CUES({2, 'A', .blocks_at = CONDITION("Pop")}, {2, 'C', .blocks_at = CONDITION("Pop")},
                      {100, 'B', .wakes = "AC"}),
                 3, 100, 12);
    EXPECT_RULES("",
                 CUES({1, 'B', .blocks_at = SLEEP}, {30, 'A', .blocks_at = CONDITION("Pop")},
                      {30, 'C', .blocks_at = CONDITION("Pop")}, {99, '.', .wakes = "B"},
                      {100, 'B', .wakes = "AC"}),
                 3, 100, 12);
}

TEST(a_stage_of_two_threads_is_one_bottleneck)
{
    // Neither B nor C ends 10 waits of A or of D.
    EXPECT_SAYS("evidence",
                "B (102) and C (103) were busy for 100% of the time. A (101) and D (104) spent 1.120 s "
                "waiting for them to take work or to hand it on.",
                CUES({15, 'A', .blocks_at = CONDITION("Push")}, {15, 'D', .blocks_at = CONDITION("Pop")},
                     {50, 'B', .wakes = "AD"}, {65, 'A', .blocks_at = CONDITION("Push")},
                     {65, 'D', .blocks_at = CONDITION("Pop")}, {100, 'C', .wakes = "AD"}),
                4, 100, 8);
}

// A runs alone for 600 ms, starts B, and then waits for it for 70 ms of each 100.
static struct ccviz_error *late_stage(void *context, struct event_sink *sink)
{
    (void)context;
    sink->facts->has_target = sink->facts->recorded_throughout = true;
    for (unsigned core = 0; core < 2; core++) {
        facts_note_time(sink->facts, core, 0);
        facts_note_time(sink->facts, core, MS(1800));
    }
    sink_emit(sink, &(struct event){0, EVENT_TARGET, .core = NO_CORE, .tid = 1});
    sink_emit(sink, &(struct event){0, EVENT_SWITCH, .other_tid = 1});
    sink_emit(sink, &(struct event){MS(600), EVENT_FORK, FORK_THREAD, .tid = 2, .other_tid = 1});
    sink_emit(sink, &(struct event){MS(600), EVENT_SWITCH, .core = 1, .other_tid = 2});
    for (int ms = 600; ms < 1800; ms += 100) {
        sink_emit(sink, &(struct event){MS(ms + 30), EVENT_SWITCH, LEFT_SLEEPING, .tid = 1});
        sink_emit(sink, &(struct event){MS(ms + 100), EVENT_WAKE, .core = 1, .tid = 1, .other_tid = 2});
        sink_emit(sink, &(struct event){MS(ms + 100), EVENT_SWITCH, .other_tid = 1});
    }
    return NULL;
}

TEST(a_stage_that_starts_late_is_judged_by_its_own_life)
{
    struct model *model = NULL;
    EXPECT_OK(model_build("late", late_stage, NULL, &model));
    expect_column(model, "rule", "bottleneck serial_phase", __LINE__); // the set-up is serial
}

TEST(a_stage_may_be_slow_on_the_disk)
{
    EXPECT_RULES("bottleneck",
                 CUES({5, 'B', .blocks_at = "", .uninterruptible = true},
                      {30, 'A', .blocks_at = CONDITION("Push")}, {99, '.', .wakes = "B"},
                      {100, 'B', .wakes = "A"}),
                 2, 100, 12);
}

TEST(without_stacks_threads_that_take_turns_are_at_a_lock_and_those_released_together_are_not)
{
    EXPECT_SAYS("title", "Threads take turns, probably at a lock",
                CUES({1, 'B', .blocks_at = ""}, {2, 'C', .blocks_at = ""}, {10, 'A', .wakes = "B"},
                     {11, 'A', .blocks_at = ""}, {20, 'B', .wakes = "C"}, {21, 'B', .blocks_at = ""},
                     {30, 'C', .wakes = "A"}, {31, 'C', .blocks_at = ""}, {40, 'A', .wakes = "B"},
                     {41, 'A', .blocks_at = ""}, {50, 'B', .wakes = "C"}, {51, 'C', .wakes = "A"}),
                3, 52, 10);
#define LAST(ms, last, one, other, both) \
    {(ms) + 2, one, .blocks_at = ""}, {(ms) + 2, other, .blocks_at = ""}, {(ms) + 20, last, .wakes = (both)}
    EXPECT_RULES(
        "", CUES(LAST(0, 'A', 'B', 'C', "BC"), LAST(20, 'B', 'A', 'C', "AC"), LAST(40, 'C', 'A', 'B', "AB")),
        3, 60, 20);
}

// A is woken by a timer each 10 ms, but once waits 400 ms for B.
static struct model *interrupted_rhythm(bool b_waits_too)
{
    AUTO_ARRAY ARRAY(struct cue) cues = {0};
    for (int ms = 0; ms < 700; ms += 10) {
        array_push(&cues, {ms + 1, 'A', .blocks_at = ""});
        if (ms != 150) {
            array_push(&cues, {ms + 10, '.', .wakes = "A"});
            continue;
        }
        if (b_waits_too) {
            array_push(&cues, {ms + 2, 'B', .blocks_at = ""});
            array_push(&cues, {ms + 400, 'C', .wakes = "B"});
        }
        ms += 400;
        array_push(&cues, {ms + 1, 'B', .wakes = "A"});
    }
    return model_from_play((struct play){cues.items, cues.count, 4, 700});
}

TEST(without_stacks_a_convoy_that_breaks_a_threads_rhythm_is_a_stall)
{
    expect_column(interrupted_rhythm(true), "title", "A stalled for 400.0 ms, waiting for what may be a lock",
                  __LINE__);
    expect_column(interrupted_rhythm(false), "title", "", __LINE__);
}

// Each 50 ms, A works alone for 20, and then two new threads work for 30.
static struct ccviz_error *fork_and_join(void *context, struct event_sink *sink)
{
    int64_t end_ns = *(const int64_t *)context;
    sink->facts->has_target = sink->facts->recorded_throughout = true;
    for (unsigned core = 0; core < 3; core++) {
        facts_note_time(sink->facts, core, 0);
        facts_note_time(sink->facts, core, end_ns);
    }
    sink_emit(sink, &(struct event){0, EVENT_TARGET, .core = NO_CORE, .tid = 1});
    for (int round = 0; round < 10; round++) {
        int64_t start_ns = MS(50) * round;
        sink_emit(sink, &(struct event){start_ns, EVENT_WAKE, .tid = 1});
        sink_emit(sink, &(struct event){start_ns, EVENT_SWITCH, .other_tid = 1});
        for (int core = 1; core < 3; core++) {
            sink_emit(sink, &(struct event){start_ns + MS(20), EVENT_FORK, .tid = 10 * round + 1 + core,
                                            .other_tid = 1});
            sink_emit(sink, &(struct event){start_ns + MS(20), EVENT_SWITCH, .core = core,
                                            .other_tid = 10 * round + 1 + core});
        }
        sink_emit(sink, &(struct event){start_ns + MS(20), EVENT_SWITCH, LEFT_SLEEPING, .tid = 1});
        for (int core = 1; core < 3; core++)
            sink_emit(sink, &(struct event){start_ns + MS(50), EVENT_SWITCH, LEFT_DEAD, core,
                                            10 * round + 1 + core});
    }
    return NULL;
}

TEST(work_between_teams_that_are_made_anew_is_serial_however_long_the_trace_goes_on)
{
    for (int64_t end_ns = MS(500); end_ns <= MS(5000); end_ns *= 10) {
        struct model *model = NULL;
        EXPECT_OK(model_build("forks", fork_and_join, &end_ns, &model));
        // The first has no team before it.
        expect_column(model, "title", "Serial sections take 36% of the time", __LINE__);
    }
}

static void record_a_with_b(struct event_sink *sink)
{
    sink->facts->has_target = true;
    sink_emit(sink, &(struct event){0, EVENT_TARGET, .core = NO_CORE, .tid = TID('A')});
}

TEST(the_recorder_is_no_noisy_neighbour)
{
    const char *cores = "core 0: A+ BBBBB BBBBB BBBBB BBBBB BBBBB AAAAA AAAAA AAAAA AAAAA AAAAA AAAAA\n";
    expect_column(model_from_story((struct story){cores, .prepare = record_a_with_b}), "rule",
                  "noisy_neighbour", __LINE__);
    struct model *model = model_from_story((struct story){cores, .prepare = record_a_with_b});
    model->threads.items[thread_with_tid(model, TID('B'))].name =
        strings_intern(&model->facts.strings, "ccviz-pages");
    expect_column(model, "rule", "recorder_overhead", __LINE__);
}

TEST(an_all_clear_says_what_it_could_not_see)
{
    AUTO_MODEL struct model *model = model_from("core 0: A . A\n");
    AUTO_SELECTION struct selection selection = select_from(model, (struct selection_request){0});
    AUTO_RESULT struct result *result = result_new();
    insights_add(result, model, &selection);
    CU_ASSERT(strstr(result->closing, "Looked at: waits for a core") &&
              strstr(result->closing, "no wake-ups"));
    CU_ASSERT(strstr(result_get(result, "not_seen").text, "contended locks") &&
              !strstr(result_get(result, "looked_at").text, "locks"));
}
