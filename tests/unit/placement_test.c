// Placements on a machine of 2 sockets × 2 cores × 2 threads, where cores n and n + 4 are SMT siblings.
#include "base/buffer.h"
#include "collector/placement.h"
#include "tests/unit/test.h"

static struct ccviz_error *parse(struct placement *placement, const char *rules, const char *allowed_list)
{
    AUTO(topology_free) struct topology topology = {0};
    for (int core = 0; core < 8; core++) {
        int socket = core % 4 / 2;
        *topology_add(&topology, core) = (struct core_place){true, core % 4, socket, socket, socket};
    }
    struct core_set allowed = {0};
    TRY(core_set_parse(&allowed, allowed_list));
    return placement_parse_for(placement, rules, &topology, &allowed);
}

// A set of cores as the kernel writes it; seats in their order, with spaces.
static void expect_place(const char *rules, const char *allowed, const char *thread, const char *expected)
{
    AUTO_PLACEMENT struct placement placement = {0};
    EXPECT_OK(parse(&placement, rules, allowed));
    const struct placement_rule *rule = placement_rule_for(&placement, thread);
    AUTO_FREE char *cores = rule ? core_set_format(&rule->cores) : string_copy("left alone");
    AUTO_BUFFER struct buffer seats = {0};
    for (size_t i = 0; rule && i < rule->seats.count; i++)
        buffer_printf(&seats, "%s%d", i ? " " : "", rule->seats.items[i]);
    EXPECT_TEXT(seats.size ? seats.bytes : cores, expected);
}

TEST(the_first_rule_that_matches_holds)
{
    expect_place("worker-1=0; worker-*=2-5;7", "0-7", "worker-1", "0");
    expect_place("worker-1=0; worker-*=2-5;7", "0-7", "worker-2", "2-5");
    expect_place("worker-1=0; worker-*=2-5;7", "0-7", "main", "7");
    expect_place("worker-*=2-5", "0-7", "main", "left alone");
    expect_place("a=b c=1,3", "0-7", "a=b c", "1,3");
}

TEST(compact_fills_siblings_first_and_spread_fills_them_last)
{
    expect_place("compact", "0-7", "any", "0 4 1 5 2 6 3 7");
    expect_place("spread", "0-7", "any", "0 2 1 3 4 6 5 7");
    expect_place("spread:0-1,4-5", "0-7", "any", "0 1 4 5");
}

TEST(words_stay_within_the_given_cores)
{
    expect_place("all", "1-3", "any", "1-3");
    expect_place("spread", "1-3", "any", "1 2 3");
    expect_place("cache", "0-7", "any", "0-1,4-5");
    expect_place("node", "1-3,6", "any", "2-3,6");
}

TEST(a_wrong_rule_is_explained)
{
    static const char *const cases[][2] = {
        {"w=4", "core 4 is not among those that ccviz was given, 0-3"},
        {"spread:2-9", "core 4 is not among"},
        {"worker", "'worker' is no place"},
        {"w=", "is no place"},
        {"", "is no place"},
        {"=1", "names its threads"},
        {"w=3-1", "not a list of cores"},
        {"cache:", "not a list of cores"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        AUTO_PLACEMENT struct placement placement = {0};
        EXPECT_ERROR(parse(&placement, cases[i][0], "0-3"), cases[i][1]);
    }
}
