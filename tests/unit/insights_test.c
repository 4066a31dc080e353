// Each rule of Top Insights, on a story just past its threshold and on one short of it.
#include "analyzer/insights/insights.h"
#include "base/buffer.h"
#include "tests/unit/story.h"

// A story too long to write by the millisecond: each core's pattern is repeated.
struct scene {
    const char *cores[4]; // 0 and 1 are one physical core; 2 and 3 are another, in another socket
    unsigned repeats;
    unsigned column_ms;   // 1 unless given
    const char *masks[4]; // of A to D
    const char *targets;  // letters
    bool rally;           // in each column, the thread that runs wakes the other of A and B
    const char *function; // main calls it in the first `samples_in_it` of `samples`
    unsigned samples, samples_in_it;
    struct machine_counters counters;
    bool no_topology;
};

static uint32_t push(struct trace_facts *facts, uint32_t caller, const char *name)
{
    uint32_t module = stacks_module(&facts->stacks, (struct module){0});
    uint32_t function =
        stacks_function(&facts->stacks, (struct function){strings_intern(&facts->strings, name), module});
    return stacks_push(&facts->stacks, caller,
                       stacks_frame(&facts->stacks, (struct frame){.function = function}));
}

static void set_stage(const struct scene *scene, struct event_sink *sink)
{
    struct trace_facts *facts = sink->facts;
    facts->counters = scene->counters;
    facts->has_target = facts->recorded_throughout = facts->sampling.amount_is_ns = true;
    for (int i = 0; i < 4; i++) {
        if (!scene->no_topology)
            *topology_add(&facts->topology, i) = (struct core_place){true, i / 2, i / 2, i / 2, i / 2};
        if (scene->masks[i])
            sink_emit(sink, &(struct event){0, EVENT_AFFINITY, .core = NO_CORE, .tid = TID('A') + i,
                                            .name = strings_intern(&facts->strings, scene->masks[i])});
    }
    for (const char *letter = scene->targets ?: "ABCDEFGH"; *letter; letter++)
        sink_emit(sink, &(struct event){0, EVENT_TARGET, .core = NO_CORE, .tid = TID(*letter)});
    uint32_t outer = push(facts, NO_STACK, "main"),
             inner = push(facts, push(facts, outer, scene->function ?: ""), "helper");
    for (unsigned i = 0; i < scene->samples; i++)
        sink_emit(sink, &(struct event){0, EVENT_SAMPLE, .tid = TID('A'),
                                        .stack = i < scene->samples_in_it ? inner : outer, .amount = MS(1)});
}

// A capital leaves preempted, a small letter asleep.
static int32_t tid_at(const char *pattern, size_t column)
{
    char who = pattern[column % strlen(pattern)];
    return who == '.' ? TID_IDLE : TID(who & ~0x20);
}

static void play_column(const struct scene *scene, unsigned core, size_t column, struct event_sink *sink)
{
    const char *pattern = scene->cores[core];
    int64_t time_ns = MS(column * MAX(scene->column_ms, 1));
    int32_t before = column ? tid_at(pattern, column - 1) : TID_IDLE, now = tid_at(pattern, column);
    bool sleeps = column && pattern[(column - 1) % strlen(pattern)] >= 'a';
    string_id name = strings_intern(&sink->facts->strings, (char[]){'A' + now - TID('A'), '\0'});
    if (before != now)
        sink_emit(sink, &(struct event){time_ns, EVENT_SWITCH, sleeps ? LEFT_SLEEPING : LEFT_PREEMPTED, core,
                                        before, .other_tid = now, .other_name = name});
}

static struct ccviz_error *play(void *context, struct event_sink *sink)
{
    const struct scene *scene = context;
    size_t columns = strlen(scene->cores[0]) * MAX(scene->repeats, 1);
    int64_t column_ns = MS(MAX(scene->column_ms, 1));
    for (unsigned core = 0; core < 4 && scene->cores[core]; core++) {
        facts_note_time(sink->facts, core, 0);
        facts_note_time(sink->facts, core, columns * column_ns);
    }
    set_stage(scene, sink);
    for (size_t column = 0; column < columns; column++) {
        for (unsigned core = 0; core < 4 && scene->cores[core]; core++)
            play_column(scene, core, column, sink);
        if (scene->rally)
            sink_emit(sink,
                      &(struct event){column * column_ns + column_ns / 2, EVENT_WAKE,
                                      .tid = TID('B') - column % 2, .other_tid = TID('A') + column % 2});
    }
    return NULL;
}

static struct table *insights_of(struct scene scene, struct result **result)
{
    AUTO_MODEL struct model *model = NULL;
    EXPECT_OK(model_build("my trace.dat", play, &scene, &model));
    AUTO_SELECTION struct selection selection = select_from(model, (struct selection_request){0});
    *result = result_new();
    return insights_add(*result, model, &selection);
}

// That column of every insight, with spaces between.
static void expect_column(struct scene scene, const char *key, const char *expected, int line)
{
    AUTO_RESULT struct result *result = NULL;
    const struct table *table = insights_of(scene, &result);
    AUTO_BUFFER struct buffer texts = {0};
    array_each (row, &table->rows)
        buffer_printf(&texts, "%s%s", texts.size ? " " : "",
                      table_get(table, row, table_find_column(table, key)).text);
    expect_text(buffer_string(&texts), expected, key, __FILE__, line);
}

#define EXPECT_RULES(expected, ...) expect_column((struct scene){__VA_ARGS__}, "rule", expected, __LINE__)
#define EXPECT_SAYS(key, expected, ...) expect_column((struct scene){__VA_ARGS__}, key, expected, __LINE__)

TEST(threads_on_cores_of_their_own_give_no_insight)
{
    EXPECT_RULES("", {"A", ".", "B", "."}, 500, .masks = {"0", "2"});
    EXPECT_RULES("", {"A", "B", "C", "D"}, 500, .masks = {"0", "1", "2", "3"});
    EXPECT_RULES("", {"."}, 500);
}

TEST(idle_cores_needs_an_allowed_core_idle_for_a_quarter_of_the_running_time)
{
    EXPECT_RULES("idle_cores", {"ABABABABAB", "CCCCCCc...", "D"}, 1, 100, {"0-1", "0-1", "0-1"});
    EXPECT_RULES("", {"ABABABABAB", "CCCCCCCc..", "D"}, 1, 100, {"0-1", "0-1", "0-1"});
    EXPECT_RULES("", {"AB", "."}, 5, 1, {"0-1", "0-1"}); // 9 ms in all
    EXPECT_SAYS("command", "ccviz threads 'my trace.dat' --zoom 0.1s-0.5s --thread 101 --thread 102",
                {"ABABaBBBBB", "."}, 1, 100, {"0-1", "0-1"});
}

TEST(pinned_together_needs_threads_that_queue_while_a_core_is_free)
{
    EXPECT_SAYS("title", "3 busy threads are pinned onto core 0", {"ABC", "."}, 20, 4, {"0", "0", "0"});
    EXPECT_SAYS("title", "2 busy threads queue for core 0", {"AB", "."}, 20, 4);
    EXPECT_RULES("", {"ab", "."}, 20, 4, {"0", "0"}); // they take turns, and neither waits
    EXPECT_RULES("pinned_together", {"AAAbAAAb", "."}, 5, 10, {"0", "0"});
    EXPECT_RULES("", {"AAAAAAAb", "."}, 5, 10, {"0", "0"});
}

TEST(smt_siblings_needs_overlap_and_a_spare_physical_core)
{
    EXPECT_RULES("smt_siblings", {"AAAAAAAAAA", "BBBb......", ".", "."}, 10, 10, {"0", "1"});
    EXPECT_RULES("", {"AAAAAAAAAA", "Bb........", ".", "."}, 10, 10, {"0", "1"});
    EXPECT_RULES("", {"A", "B", "C", "."}, 100, 10, {"0", "1", "2"});
    EXPECT_RULES("", {"A", "B", ".", "."}, 100, 10, {"0-3", "0-3"}); // the kernel's choice, not the user's
    EXPECT_RULES("", {"A", "B", ".", "."}, 100, 10, {"0", "1"}, .no_topology = true);
}

TEST(bouncing_needs_fifty_far_crossings_a_second)
{
    EXPECT_SAYS("title", "A bounces between NUMA nodes", {"a...", ".", "..a.", "."}, 50, 9);
    EXPECT_RULES("", {"a...", ".", "..a.", "."}, 50, 11);
    EXPECT_RULES("", {"a...", "..a."}, 50, 1); // between siblings
}

TEST(oversubscribed_needs_half_again_as_many_runnable_threads_as_cores)
{
    EXPECT_RULES("oversubscribed", {"AB", "CD"}, 50, 4);
    EXPECT_RULES("oversubscribed", {"AB", "C"}, 50, 4);
    EXPECT_RULES("", {"AB", "C", "D"}, 50, 4);
}

TEST(far_wakers_needs_a_pair_in_different_sockets_that_wake_each_other_often)
{
    EXPECT_RULES("far_wakers", {"a.", ".", ".b", "."}, 60, 9, .rally = true);
    EXPECT_RULES("", {"a.", ".", ".b", "."}, 60, 11, .rally = true);
    EXPECT_RULES("", {"a.", ".", ".b", "."}, 40, 1, .rally = true);
    EXPECT_RULES("", {"a.", ".b", ".", "."}, 60, 1, .rally = true);
}

TEST(noisy_neighbour_needs_another_program_in_the_way)
{
    EXPECT_SAYS("command", "ccviz cores 'my trace.dat' --zoom 0.028s- --core 0 --all", {"AAAN", "."}, 10, 10,
                {"0"}, "A");
    EXPECT_RULES("noisy_neighbour", {"AAAAAAAAN", "."}, 10, 10, {"0"}, "A");
    EXPECT_RULES("", {"AAAAAAAAAAAN", "."}, 10, 10, {"0"}, "A");
    EXPECT_RULES("", {"AaN", "N"}, 10, 10, {"0"}, "A"); // A does not wait for it
}

#define QUOTA(throttled) .counters = {{true, 100}, {true, throttled}, {true, MS(200)}}

TEST(throttling_takes_the_place_of_idle_cores)
{
    EXPECT_RULES("throttled", {"AB", "."}, 5, 100, {"0-1", "0-1"}, QUOTA(5));
    EXPECT_RULES("idle_cores", {"AB", "."}, 5, 100, {"0-1", "0-1"}, QUOTA(4));
}

TEST(steal_and_interrupt_time_need_a_fifth_of_a_core)
{
    EXPECT_RULES("steal_time", {"A"}, 1000, .counters.steal_ns = {true, MS(200)});
    EXPECT_RULES("", {"A"}, 1000, .counters.steal_ns = {true, MS(190)});
    EXPECT_RULES("interrupt_time", {"A", "B"}, 1000, .counters.interrupt_ns = {true, MS(300)});
    EXPECT_RULES("", {"A", "B"}, 1000, .counters.interrupt_ns = {true, MS(290)}); // under 15% of 2 s
}

TEST(serial_phase_needs_one_thread_alone_in_a_program_that_is_parallel_elsewhere)
{
    EXPECT_SAYS("command", "ccviz cores 'my trace.dat' --zoom 0.4s-0.7s --thread 101",
                {"AAAAAAAAAA", "BBBb...BBB"}, 1, 100);
    EXPECT_RULES("", {"AAAAAAAAAA", "BBBb.BBBBB"}, 1, 100);
    EXPECT_RULES("", {"A", "."}, 1000);
}

#define SAMPLED(name, in_it, all) {"A"}, 200, .function = (name), .samples_in_it = (in_it), .samples = (all)

TEST(lock_allocator_and_spin_time_need_a_fifth_of_a_hundred_samples)
{
    EXPECT_RULES("lock_time", SAMPLED("___pthread_mutex_lock", 20, 100));
    EXPECT_RULES("allocator_time", SAMPLED("__GI___libc_malloc", 20, 100));
    EXPECT_RULES("spin_time", SAMPLED("native_queued_spin_lock_slowpath", 20, 100));
    EXPECT_RULES("", SAMPLED("malloc", 19, 100));
    EXPECT_RULES("", SAMPLED("malloc", 99, 99));
    EXPECT_RULES("", SAMPLED("free_port_number", 100, 100));
    EXPECT_RULES("", SAMPLED("_raw_spin_unlock_irqrestore", 100, 100)); // where a timer's samples pile up
    EXPECT_SAYS("function", "operator new(unsigned long)", SAMPLED("operator new(unsigned long)", 50, 100));
}
