// The Threads View's figures, on stories worked out on paper and on random ones.
#include "analyzer/model/tally.h"
#include "analyzer/threads/threads_view.h"
#include "base/buffer.h"
#include "tests/unit/story.h"

#define WAKES(ms, waker_tid, letter)                                              \
    {                                                                             \
        MS(ms), EVENT_WAKE, WAKE_WAKING, 0, TID(letter), .other_tid = (waker_tid) \
    }

static struct result *threads_of(const struct model *model, struct selection_request request)
{
    AUTO_SELECTION struct selection selection = select_from(model, request);
    return threads_query(model, &selection);
}

static int64_t figure(const struct result *result, const char *name, const char *key)
{
    struct cell cell = cell_of(result->tables.items[0], name, key);
    return cell.known ? cell.integer : -1;
}

// A is preempted at 1, blocks on a disk at 4 until B wakes it at 5, sleeps from 8 until an interrupt at 8.5,
// and is stopped at 10.
static struct model *busy_day(void)
{
    return model_from_story((struct story){"core 0: A+ B B A! B B B A . A~ B B\n",
                                           STORY_EVENTS(WAKES(5, TID('B'), 'A'), WAKES(8.5, TID_IDLE, 'A'))});
}

TEST(each_state_gets_its_time)
{
    AUTO_MODEL struct model *model = busy_day();
    AUTO_RESULT struct result *result = threads_of(model, (struct selection_request){0});
    EXPECT_INT(figure(result, "A", "run_ns"), MS(4));
    EXPECT_INT(figure(result, "A", "preempted_ns"), MS(2));
    EXPECT_INT(figure(result, "A", "woken_ns"), MS(2.5));
    EXPECT_INT(figure(result, "A", "uninterruptible_ns"), MS(1));
    EXPECT_INT(figure(result, "A", "sleeping_ns"), MS(0.5));
    EXPECT_INT(figure(result, "A", "stopped_ns"), MS(2));
    EXPECT_INT(figure(result, "A", "life_ns"), MS(12));
    EXPECT_INT(figure(result, "B", "unknown_ns"), MS(1));
    EXPECT_INT(figure(result, "A", "voluntary_switches"), 3);
    EXPECT_INT(figure(result, "A", "involuntary_switches"), 1);
    EXPECT_INT(figure(result, "A", "latency.count"), 3);
    EXPECT_INT(figure(result, "A", "latency.max_at_ns"), MS(1)); // the earlier of two that took 2 ms
    EXPECT_INT(figure(result, "A", "woken_by.tid"), TID('B'));
    EXPECT_INT(figure(result, "A", "preempted_by.tid"), TID('B'));
    EXPECT_INT(figure(result, "B", "latency.median_ns"), -1);
}

TEST(a_range_clips_states_but_takes_a_wait_whole_where_it_ends)
{
    AUTO_MODEL struct model *model = busy_day();
    AUTO_RESULT struct result *early = threads_of(model, (struct selection_request){.zoom = "5.5-6ms"});
    EXPECT_INT(figure(early, "A", "woken_ns"), MS(0.5)); // it only waited, and is listed
    EXPECT_INT(figure(early, "A", "latency.count"), 0);
    AUTO_RESULT struct result *late = threads_of(model, (struct selection_request){.zoom = "6-8.75ms"});
    EXPECT_INT(figure(late, "A", "woken_ns"), MS(1.25));
    EXPECT_INT(figure(late, "A", "latency.max_ns"), MS(2));
    EXPECT_TEXT(cell_of(late->tables.items[0], "A", "woken_by.name").text, "(interrupt)");
}

TEST(percentiles_are_by_nearest_rank_and_pooled_over_threads)
{
    // A waits 1, 2 and 6 ms; B waits 1 ms twice.
    AUTO_MODEL struct model *model = model_from("core 0: A+ B+ A+ B B+ A+ B B B B B B A\n");
    AUTO_RESULT struct result *result = threads_of(model, (struct selection_request){0});
    EXPECT_INT(figure(result, "A", "latency.median_ns"), MS(2));
    EXPECT_INT(figure(result, "A", "latency.p99_ns"), MS(6));
    EXPECT_INT(result_get(result, "latency.count").integer, 5);
    EXPECT_INT(result_get(result, "latency.median_ns").integer, MS(1));
    EXPECT_INT(result_get(result, "latency.max_at_ns").integer, MS(6));
    EXPECT_INT(figure(result, "A", "woken_ns"), -1); // the trace has no wake-ups
}

static void allow_a_on_0_and_1(struct event_sink *sink)
{
    sink_emit(sink, &(struct event){0, EVENT_AFFINITY, .core = NO_CORE, .tid = TID('A'),
                                    .name = strings_intern(&sink->facts->strings, "0-1")});
}

TEST(waiting_beside_an_idle_core_tells_allowed_cores_from_others)
{
    AUTO_MODEL struct model *model = model_from_story((struct story){"core 0: A+ B B B B+ A A\n"
                                                                     "core 1: C  . C C C  C C\n"
                                                                     "core 2: D  . . . D  D D\n",
                                                                     .prepare = allow_a_on_0_and_1});
    AUTO_RESULT struct result *result = threads_of(model, (struct selection_request){0});
    EXPECT_INT(figure(result, "A", "beside_idle_ns"), MS(3));
    EXPECT_INT(figure(result, "A", "beside_allowed_idle_ns"), MS(1));
    EXPECT_INT(figure(result, "B", "beside_idle_ns"), 0);
    EXPECT_INT(figure(result, "B", "beside_allowed_idle_ns"), -1);
    EXPECT_TEXT(cell_of(result_table(result, "threads"), "A", "affinity").text, "0-1");
    EXPECT_INT(figure(result, "B", "affinity"), -1);
}

TEST(a_wait_counts_as_beside_an_idle_core_only_while_its_own_queue_is_busy)
{
    // A queues behind B from 2, is moved to the idle core 1 at 4, and takes until 5 to start there.
    AUTO_MODEL struct model *model = model_from_story(
        (struct story){"core 0: A B B B B B\n"
                       "core 1: C . . . . A\n"
                       "core 2: D . . . . D\n",
                       STORY_EVENTS(WAKES(2, TID('B'), 'A'),
                                    {MS(4), EVENT_MIGRATE, .tid = TID('A'), .from_core = 0, .to_core = 1})});
    AUTO_RESULT struct result *result = threads_of(model, (struct selection_request){0});
    EXPECT_INT(figure(result, "A", "waited_ns"), MS(3));
    EXPECT_INT(figure(result, "A", "beside_idle_ns"), MS(2));
}

static void watch_one_process(struct event_sink *sink)
{
    sink->facts->targets_only = true;
}

TEST(idle_time_is_null_where_the_trace_cannot_know_it)
{
    AUTO_MODEL struct model *model =
        model_from_story((struct story){"core 0: A+ B A\n", .prepare = watch_one_process});
    AUTO_RESULT struct result *result = threads_of(model, (struct selection_request){0});
    EXPECT_INT(figure(result, "A", "beside_idle_ns"), -1);
    CU_ASSERT_FALSE(result_get(result, "beside_idle_ns").known);
}

TEST(time_on_cores_that_are_not_selected_stands_apart)
{
    AUTO_MODEL struct model *model = model_from("core 0: A A+ B B B\n"
                                                "core 1: C C  C A A\n");
    AUTO_RESULT struct result *result = threads_of(model, (struct selection_request){.cores = "0"});
    EXPECT_INT(figure(result, "A", "run_ns"), MS(2));
    EXPECT_INT(figure(result, "A", "elsewhere_ns"), MS(3));
    EXPECT_INT(result->tables.items[0]->rows.count, 2);
}

TEST(an_instant_tells_its_stretch_and_who_ended_it)
{
    AUTO_MODEL struct model *model = busy_day();
    AUTO_RESULT struct result *blocked = stretch_query(model, thread_with_tid(model, TID('A')), MS(4));
    EXPECT_TEXT(result_get(blocked, "state").text, "uninterruptible");
    EXPECT_INT(result_get(blocked, "end_ns").integer, MS(5));
    EXPECT_TEXT(result_get(blocked, "woken_by.name").text, "B");
    AUTO_RESULT struct result *after = stretch_query(model, thread_with_tid(model, TID('A')), MS(13));
    CU_ASSERT_FALSE(result_get(after, "state").known);
}

static void block_in_read(struct event_sink *sink)
{
    struct trace_facts *facts = sink->facts;
    uint32_t module = stacks_module(&facts->stacks, (struct module){0});
    uint32_t function =
        stacks_function(&facts->stacks, (struct function){strings_intern(&facts->strings, "read"), module});
    stacks_push(&facts->stacks, NO_STACK, stacks_frame(&facts->stacks, (struct frame){.function = function}));
}

TEST(a_wait_after_a_wake_up_has_the_stack_of_the_block_before_it)
{
    AUTO_MODEL struct model *model = model_from_story((struct story){
        "core 0: A B B B A\n",
        STORY_EVENTS({MS(1), EVENT_WAIT_STACK, .tid = TID('A')}, WAKES(2, TID('B'), 'A')), block_in_read});
    for (int ms = 0; ms < 5; ms++) {
        AUTO_RESULT struct result *result = stretch_query(model, thread_with_tid(model, TID('A')), MS(ms));
        EXPECT_INT(result_table(result, "stack")->rows.count, ms >= 1 && ms <= 3);
    }
}

enum {
    CORES = 3,
    THREADS = 5,
    COLUMNS = 60,
};

// Who runs where in each millisecond, with what each thread's figures must then be.
struct random_story {
    char who[CORES][COLUMNS];
    struct buffer text;
    int64_t preempted_ms[THREADS], beside_idle_ms[THREADS];
};

static int core_holding(const struct random_story *story, char letter, int column)
{
    for (int core = 0; core < CORES; core++)
        if (story->who[core][column] == letter)
            return core;
    return -1;
}

// Every thread is always preempted, and stays queued on the core that it left.
static void count_on_paper(struct random_story *story)
{
    for (int thread = 0; thread < THREADS; thread++) {
        for (int column = 0, queue = -1; column < COLUMNS; column++) {
            int core = core_holding(story, 'A' + thread, column);
            bool waits = core < 0 && queue >= 0;
            queue = core < 0 ? queue : core;
            story->preempted_ms[thread] += waits;
            story->beside_idle_ms[thread] +=
                waits && story->who[queue][column] != '.' && core_holding(story, '.', column) >= 0;
        }
    }
}

static struct random_story random_story(uint64_t seed)
{
    struct random_story story = {0};
    for (int column = 0; column < COLUMNS; column++) {
        for (int core = 0; core < CORES; core++) {
            char letter = 'A' + test_random(&seed, THREADS);
            int before = column ? core_holding(&story, letter, column - 1) : -1;
            bool is_free = core_holding(&story, letter, column) < 0 && (before < 0 || before == core);
            story.who[core][column] = is_free ? letter : '.';
        }
    }
    for (int core = 0; core < CORES; core++) {
        buffer_text(&story.text, "\ncore:");
        for (int column = 0; column < COLUMNS; column++)
            buffer_printf(&story.text, " %c+", story.who[core][column]);
    }
    count_on_paper(&story);
    return story;
}

static void recorded_throughout(struct event_sink *sink)
{
    sink->facts->recorded_throughout = true;
}

TEST(random_waits_agree_with_a_count_by_the_millisecond)
{
    for (uint64_t seed = 1; seed <= 50; seed++) {
        struct random_story story = random_story(seed);
        AUTO_MODEL struct model *model =
            model_from_story((struct story){story.text.bytes, .prepare = recorded_throughout});
        AUTO_RESULT struct result *result = threads_of(model, (struct selection_request){0});
        for (int thread = 0; thread < THREADS; thread++) {
            const char name[] = {'A' + thread, '\0'};
            EXPECT_INT(figure(result, name, "preempted_ns"), MS(story.preempted_ms[thread]));
            EXPECT_INT(figure(result, name, "beside_idle_ns"), MS(story.beside_idle_ms[thread]));
        }
        buffer_free(&story.text);
    }
}

// The random story, with threads that leave in every way, stray wake-ups, lost events and pauses.
static struct model *troubled_model(uint64_t seed)
{
    static const uint8_t kinds[] = {EVENT_WAKE, EVENT_WAKE,  EVENT_WAKE,   EVENT_WAKE,  EVENT_WAKE,
                                    EVENT_LOST, EVENT_PAUSE, EVENT_RESUME, EVENT_RESUME};
    struct random_story story = random_story(seed);
    for (char *sign = story.text.bytes; (sign = strchr(sign + 1, '+'));)
        *sign = "+++----!~$"[test_random(&seed, 10)];
    struct event events[COLUMNS / 2];
    for (size_t i = 0; i < COUNT_OF(events); i++) {
        uint8_t kind = kinds[test_random(&seed, COUNT_OF(kinds))];
        events[i] = (struct event){MS(2 * i + 0.5), kind,
                                   .core = kind >= EVENT_PAUSE ? NO_CORE : test_random(&seed, CORES),
                                   .tid = TID('A') + test_random(&seed, THREADS), .other_tid = TID_RUNNING};
    }
    struct model *model = model_from_story((struct story){story.text.bytes, events, COUNT_OF(events)});
    buffer_free(&story.text);
    return model;
}

static void expect_whole_lives(const struct model *model, const struct selection *selection)
{
    AUTO_SELECTION_TIMES struct selection_times all = {0};
    selection_times_query(model, selection, &all);
    AUTO_FREE struct tally *tallies = tally_threads(model, selection);
    for (uint32_t thread = FIRST_THREAD; thread < model->threads.count; thread++) {
        const struct thread_times *times = &all.threads[thread];
        const struct thread *life = &model->threads.items[thread];
        EXPECT_INT(times->state_ns[STATE_RUNNING], tallies[thread].run_ns);
        if (!times->listed)
            continue;
        EXPECT_INT(life_ns(times), MIN(MIN(life->died_ns, model->end_ns), selection->end_ns) -
                                       MAX(life->born_ns, selection->start_ns));
        CU_ASSERT(times->beside_idle_ns >= 0 && times->beside_idle_ns <= waited_ns(times));
        AUTO_FREE struct state_column *columns = state_columns_query(model, selection, &thread, 1, 7);
        for (unsigned state = 0; state < SHOWN_STATES; state++) {
            int64_t sum_ns = 0;
            for (size_t column = 0; column < 7; column++)
                sum_ns += columns[column].ns[state];
            EXPECT_INT(sum_ns, times->state_ns[state]);
        }
    }
}

TEST(states_add_up_to_the_life_within_any_range)
{
    for (uint64_t seed = 1; seed <= 200; seed++) {
        AUTO_MODEL struct model *model = troubled_model(seed);
        AUTO_SELECTION struct selection selection =
            select_from(model, (struct selection_request){.cores = seed % 4 ? NULL : "1"});
        expect_whole_lives(model, &selection);
        uint64_t random = seed;
        selection.start_ns = MS(test_random(&random, COLUMNS) / 2.0);
        selection.end_ns = selection.start_ns + MS((1 + test_random(&random, COLUMNS)) / 2.0);
        expect_whole_lives(model, &selection);
    }
}
