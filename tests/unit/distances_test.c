// The core-to-core matrix, residency and groups, on stories worked out on paper.
#include "analyzer/cores/distances.h"
#include "tests/unit/story.h"

// Cores 0 and 1 are one physical core, and 2 is a smaller one in another socket and node.
static void three_cores(struct event_sink *sink)
{
    for (unsigned core = 0; core < 3; core++) {
        int32_t side = core / 2;
        *topology_add(&sink->facts->topology, core) =
            (struct core_place){true, side, side, side, side, side ? 400 : 1024};
    }
}

static struct model *travels(void)
{
    return model_from_story((struct story){"core 0: A . A . . . . . A\n"
                                           "core 1: B A B A . B . . .\n"
                                           "core 2: . . . . A A A B B\n",
                                           .prepare = three_cores});
}

static struct cell cell_at(const struct result *result, const char *table_key, size_t row, const char *key)
{
    const struct table *table = result_table(result, table_key);
    int column = table_find_column(table, key);
    CU_ASSERT_FATAL(column >= 0 && row < table->rows.count);
    return table_get(table, &table->rows.items[row], column);
}

TEST(the_matrix_counts_switches_by_the_core_left_and_the_core_reached)
{
    AUTO_MODEL struct model *model = travels();
    AUTO_SELECTION struct selection selection = select_from(model, (struct selection_request){0});
    AUTO_RESULT struct result *result = matrix_query(model, &selection);
    static const int expected[3][3] = {{0, 2, 0}, {1, 0, 2}, {1, 0, 0}};
    static const char *const keys[] = {"to.0", "to.1", "to.2"};
    for (size_t from = 0; from < 3; from++)
        for (size_t to = 0; to < 3; to++)
            EXPECT_INT(cell_at(result, "matrix", from, keys[to]).integer, expected[from][to]);
    EXPECT_INT(cell_at(result, "distances", DISTANCE_SMT, "cross_core_switches").integer, 3);
    EXPECT_INT(cell_at(result, "distances", DISTANCE_REMOTE, "cross_core_switches").integer, 3);
    EXPECT_INT(result_get(result, "cross_node_switches").integer, 3);
    EXPECT_TEXT(cell_at(result, "matrix", 2, "kind").text, "capacity 400");
}

TEST(the_matrix_follows_the_selection)
{
    AUTO_MODEL struct model *model = travels();
    AUTO_SELECTION struct selection selection = select_from(
        model,
        (struct selection_request){.zoom = "2-6ms", .threads = {(const char *[]){"A"}, 1}, .cores = "1"});
    AUTO_RESULT struct result *result = matrix_query(model, &selection);
    EXPECT_INT(result_table(result, "matrix")->rows.count, 1);
    EXPECT_INT(cell_at(result, "matrix", 0, "to.0").integer, 1); // at 2 ms, the range's first instant
    EXPECT_INT(cell_at(result, "matrix", 0, "to.2").integer, 1);
}

TEST(residency_shares_out_a_threads_running_time)
{
    AUTO_MODEL struct model *model = travels();
    AUTO_SELECTION struct selection selection =
        select_from(model, (struct selection_request){.zoom = "2.5-6.5ms"});
    AUTO_RESULT struct result *result = residency_query(model, &selection);
    const struct table *table = result_table(result, "residency");
    EXPECT_NEAR(cell_of(table, "A", "core.0").real, 12.5, 1e-9);
    EXPECT_NEAR(cell_of(table, "A", "core.2").real, 62.5, 1e-9);
    EXPECT_INT(cell_of(table, "A", "top_core").integer, 2);
    EXPECT_INT(cell_of(table, "B", "cores_used").integer, 1);
    EXPECT_NEAR(cell_of(table, "B", "core.1").real, 100, 1e-9);
}

static void name_a_pool(struct event_sink *sink)
{
    static const char *const names[] = {"worker-1", "worker-12", "md5"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        EXPECT_INT(strings_intern(&sink->facts->strings, names[i]), i + 1);
}

#define JOINS(letter, leader)                                                           \
    {                                                                                   \
        0, EVENT_PROCESS, .core = NO_CORE, .tid = TID(letter), .other_tid = TID(leader) \
    }
#define RENAMED(letter, id)                                                    \
    {                                                                          \
        MS(5), EVENT_RENAME, .core = NO_CORE, .tid = TID(letter), .name = (id) \
    }

TEST(groups_sum_a_pool_or_a_process)
{
    AUTO_MODEL struct model *model = model_from_story((struct story){
        "core 0: A B . C .\n"
        "core 1: C . A A .\n",
        STORY_EVENTS(JOINS('A', 'C'), JOINS('B', 'B'), RENAMED('A', 1), RENAMED('B', 2), RENAMED('C', 3)),
        name_a_pool});
    AUTO_SELECTION struct selection selection = select_from(model, (struct selection_request){0});
    AUTO_RESULT struct result *by_name = groups_query(model, &selection, GROUP_BY_NAME, NULL);
    const struct table *pools = result_table(by_name, "groups");
    EXPECT_INT(cell_of(pools, "worker-*", "threads").integer, 2);
    EXPECT_INT(cell_of(pools, "worker-*", "total_switches").integer, 3);
    EXPECT_NEAR(cell_of(pools, "worker-*", "cross_core_percent").real, 100.0 / 3, 1e-9);
    EXPECT_INT(cell_of(pools, "md5", "threads").integer, 1); // alone, it keeps its digits

    AUTO_RESULT struct result *by_process = groups_query(model, &selection, GROUP_BY_PROCESS, NULL);
    EXPECT_INT(cell_of(result_table(by_process, "groups"), "md5", "pid").integer, TID('C'));
    EXPECT_INT(cell_of(result_table(by_process, "groups"), "md5", "run_ns").integer, MS(5));
}
