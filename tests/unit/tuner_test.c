// The tuner's metric, its order of trials and its choice of a winner.
#include "tests/unit/story.h"
#include "tuner/ranking.h"

#include <math.h>

static double find(const char *pattern, const char *text)
{
    AUTO(metric_free) struct metric metric = {0};
    EXPECT_OK(metric_compile(&metric, pattern));
    return metric_find(&metric, text);
}

TEST(the_metric_is_the_number_in_the_last_match)
{
    EXPECT_NEAR(find("p99: ([0-9.]+)", "p99: 1.5 ms\np99: 2.25 ms\n"), 2.25, 0);
    EXPECT_NEAR(find("([\\d,.]+) req/s", "8 threads: 1,234,567.5 req/s"), 1234567.5, 0);
    EXPECT_NEAR(find("^took \\d+", "took 12\nmistook 99\n"), 12, 0);
    EXPECT_NEAR(find("score=.*", "score=-1.5e3,4"), -1500, 0);
    EXPECT_NEAR(find("run-.*", "run-7"), 7, 0);
    EXPECT_NEAR(find("[0-9]*", "a 42 b"), 42, 0);
    CU_ASSERT(isnan(find("rate: (.*)", "rate: none\n3")));
    EXPECT_ERROR(metric_compile(&(struct metric){0}, "a("), "not a regular expression");
}

TEST(each_round_has_every_placement_once_and_two_rounds_cancel_a_drift)
{
    enum {
        COUNT = 5
    };
    for (size_t round = 0; round < 12; round += 2) {
        size_t turn_sums[COUNT] = {0};
        unsigned seen = 0;
        for (size_t turn = 0; turn < COUNT; turn++) {
            seen |= 1U << turn_taker(COUNT, round, turn);
            turn_sums[turn_taker(COUNT, round, turn)] += turn;
            turn_sums[turn_taker(COUNT, round + 1, turn)] += turn;
        }
        EXPECT_INT(seen, (1 << COUNT) - 1);
        for (size_t candidate = 0; candidate < COUNT; candidate++)
            EXPECT_INT(turn_sums[candidate], COUNT - 1);
    }
}

// Three runs: the mean, and one a spread to either side of it.
static struct candidate *try_out(struct experiment *experiment, const char *name, double mean_s,
                                 double spread_s)
{
    array_push(&experiment->candidates, {string_copy(name)});
    for (int step = -1; step <= 1; step++)
        runs_add(&array_last(&experiment->candidates)->runs, name)->figures[FIGURE_WALL] =
            mean_s + step * spread_s;
    return array_last(&experiment->candidates);
}

static void expect_winner(const struct experiment *experiment, const char *name)
{
    AUTO_RESULT struct result *result = ranking_result(experiment, &default_judging);
    EXPECT_TEXT(result_get(result, "winner").text, name);
}

TEST(a_lucky_or_failing_placement_does_not_win)
{
    AUTO(experiment_free) struct experiment experiment = {0};
    try_out(&experiment, AS_IS, 10, 0.1);
    try_out(&experiment, "erratic", 6, 5);
    try_out(&experiment, "crashing", 1, 0.1)->failure = error_new("it crashed");
    expect_winner(&experiment, AS_IS);
    try_out(&experiment, "steady", 8, 0.1);
    expect_winner(&experiment, "steady");
}

TEST(the_more_placements_are_tried_the_clearer_a_win_must_be)
{
    // With 4 degrees, a gain of 3 is beyond the 95% margin of 2.27 and within the 99% margin of 3.76.
    AUTO(experiment_free) struct experiment experiment = {0};
    try_out(&experiment, AS_IS, 10, 1);
    try_out(&experiment, "close", 7, 1);
    expect_winner(&experiment, "close");
    for (int i = 0; i < 4; i++)
        try_out(&experiment, "other", 10, 1);
    expect_winner(&experiment, AS_IS);
}
