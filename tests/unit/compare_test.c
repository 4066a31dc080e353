// Comparisons of stories whose figures can be worked out by eye.
#include "analyzer/compare/comparison.h"
#include "analyzer/compare/gate.h"
#include "tests/unit/story.h"
#include "views/pictures/comparison.h"

#include <math.h>

// Two threads trade cores every 2 ms and never wait.
#define TRADING                 \
    "core 0: A . B . A . B .\n" \
    "core 1: B . A . B . A .\n"

// They never cross, and one of them is always waiting.
#define QUEUEING                   \
    "core 0: A A+ B B+ A A+ B B\n" \
    "core 1: . . . . . . . .\n"

#define APART                   \
    "core 0: A A A A A A A A\n" \
    "core 1: B B B B B B B B\n"

static void two_sockets(struct event_sink *sink)
{
    for (int core = 0; core < 2; core++)
        *topology_add(&sink->facts->topology, core) = (struct core_place){true, core, core, core, core};
}

static struct run *add_story(run_list *runs, struct story story)
{
    AUTO_MODEL struct model *model = model_from_story(story);
    AUTO_SELECTION struct selection selection = select_from(model, (struct selection_request){0});
    return runs_add_trace(runs, (struct compared_trace){model, &selection});
}

static struct verdict judge_stories(struct story before, struct story after, const struct judging *judging)
{
    AUTO_RUNS run_list runs_before = {0}, runs_after = {0};
    add_story(&runs_before, before);
    add_story(&runs_after, after);
    return verdict_reach(&runs_before, &runs_after, judging);
}

struct values {
    double of[3];
    size_t count;
};

#define VALUES(...) ((struct values){{__VA_ARGS__}, COUNT_OF(((double[]){__VA_ARGS__}))})

static struct verdict judge_values(enum figure figure, struct values before, struct values after)
{
    AUTO_RUNS run_list runs_before = {0}, runs_after = {0};
    for (size_t i = 0; i < before.count; i++)
        runs_add(&runs_before, "before")->figures[figure] = before.of[i];
    for (size_t i = 0; i < after.count; i++)
        runs_add(&runs_after, "after")->figures[figure] = after.of[i];
    return verdict_reach(&runs_before, &runs_after, &default_judging);
}

static enum ruling ruling_on_walls(struct values before, struct values after)
{
    return judge_values(FIGURE_WALL, before, after).finding.ruling;
}

TEST(queueing_for_one_core_is_worse_though_nothing_crosses)
{
    struct verdict verdict =
        judge_stories((struct story){TRADING}, (struct story){QUEUEING}, &default_judging);
    EXPECT_NEAR(verdict.changes[FIGURE_CROSSINGS].before, 6 / 0.008, 0.01);
    EXPECT_NEAR(verdict.changes[FIGURE_CROSSINGS].after, 0, 0);
    EXPECT_NEAR(verdict.changes[FIGURE_RUNNING].before, 1000, 0.01);
    EXPECT_NEAR(verdict.changes[FIGURE_RUNNING].after, 1000, 0.01);
    EXPECT_NEAR(verdict.changes[FIGURE_WAIT_COST].after, 6 / 0.008, 0.01); // B is first seen at 2 ms
    EXPECT_NEAR(verdict.changes[FIGURE_IMBALANCE].before, 0, 0.01);
    EXPECT_NEAR(verdict.changes[FIGURE_IMBALANCE].after, 100, 0.01);
    EXPECT_TEXT(verdict_word(&verdict), "worse");
    EXPECT_TEXT(verdict_basis(&verdict), "scheduler_cost");
}

TEST(a_crossing_costs_what_the_user_says_for_its_distance)
{
    struct judging judging = default_judging;
    EXPECT_OK(judging_set_costs(&judging, "remote=0.4ms,unknown=8us,smt=0"));
    struct story trading = {TRADING, .prepare = two_sockets}, apart = {APART, .prepare = two_sockets};
    struct verdict verdict = judge_stories(trading, apart, &judging);
    EXPECT_NEAR(verdict.changes[FIGURE_COST].before, 6 * 0.4 / 0.008, 0.01);
    EXPECT_NEAR(verdict.finding.effect_percent, -100 * 300.0 / 1300, 0.01);
    EXPECT_TEXT(verdict_word(&verdict), "better");

    // Where one side has no topology, neither side's distances count.
    verdict = judge_stories(trading, (struct story){APART}, &judging);
    EXPECT_NEAR(verdict.changes[FIGURE_COST].before, 6 * 0.008 / 0.008, 0.01);
    EXPECT_INT(verdict.finding.ruling, RULING_TOO_SMALL);

    EXPECT_ERROR(judging_set_costs(&judging, "remote=5"), "not a list of costs");
    EXPECT_ERROR(judging_set_costs(&judging, "far=5us"), "not a list of costs");
}

TEST(waits_after_a_wake_up_count_only_where_both_sides_have_them)
{
    struct story woken = {"core 0: A . . A\n"
                          "core 1: . . . .\n",
                          STORY_EVENTS({MS(2), EVENT_WAKE, WAKE_WAKING, .core = 1, .tid = TID('A')})};
    struct verdict verdict = judge_stories(woken, woken, &default_judging);
    EXPECT_NEAR(verdict.changes[FIGURE_WAIT_COST].before, 1 / 0.002, 0.01);
    EXPECT_NEAR(verdict.changes[FIGURE_WAIT_P99].before, 1000, 0);

    verdict = judge_stories(woken, (struct story){woken.cores}, &default_judging);
    EXPECT_NEAR(verdict.changes[FIGURE_WAIT_COST].before, 0, 0);
    CU_ASSERT(isnan(verdict.changes[FIGURE_WAIT].after));
    EXPECT_TEXT(verdict_word(&verdict), "unclear");
}

TEST(the_metric_outranks_wall_time_which_outranks_the_scheduler)
{
    AUTO_RUNS run_list before = {0}, after = {0};
    struct run *first = add_story(&before, (struct story){APART});
    struct run *second = add_story(&after, (struct story){QUEUEING});
    struct judging judging = default_judging;
    first->figures[FIGURE_WALL] = 2;
    EXPECT_INT(verdict_reach(&before, &after, &judging).finding.basis, FIGURE_COST);
    second->figures[FIGURE_WALL] = 1;
    EXPECT_INT(verdict_reach(&before, &after, &judging).finding.basis, FIGURE_WALL);
    first->figures[FIGURE_METRIC] = 10;
    second->figures[FIGURE_METRIC] = 20;
    EXPECT_INT(verdict_reach(&before, &after, &judging).finding.ruling, RULING_WORSE);
    judging.higher_is_better = true;
    EXPECT_INT(verdict_reach(&before, &after, &judging).finding.ruling, RULING_BETTER);
    judging.by_scheduler = true;
    EXPECT_INT(verdict_reach(&before, &after, &judging).finding.ruling, RULING_WORSE);
}

// Three threads queue for two cores; then they take turns at a lock, and none ever waits for a core.
#define CROWDED                        \
    "core 0: A+ C+ A+ C+ A+ C+ A+ C\n" \
    "core 1: B B B B B B B B\n"

#define TAKING_TURNS            \
    "core 0: A . C . A . C .\n" \
    "core 1: . B . B . B . B\n"

TEST(less_queueing_is_not_better_where_the_threads_run_less)
{
    struct verdict verdict =
        judge_stories((struct story){CROWDED}, (struct story){TAKING_TURNS}, &default_judging);
    CU_ASSERT(verdict.finding.effect_percent < -20);
    EXPECT_TEXT(verdict_word(&verdict), "unclear");
    struct gate gate;
    char *reason;
    EXPECT_OK(gate_parse(&gate, "verdict=worse"));
    EXPECT_ERROR(gate_check(&gate, &verdict, &reason), "running time fell by 50%");

    verdict = judge_stories((struct story){CROWDED}, (struct story){APART}, &default_judging);
    EXPECT_TEXT(verdict_word(&verdict), "better");
}

TEST(running_time_may_fall_by_what_the_crossings_cost)
{
    struct story trading = {TRADING}, settled = {"core 0: A . A . A . A .\n"
                                                 "core 1: B . B . B . . .\n"};
    struct judging judging = default_judging; // it runs 1 ms less, and saves six crossings
    EXPECT_OK(judging_set_costs(&judging, "unknown=170us"));
    EXPECT_INT(judge_stories(trading, settled, &judging).finding.ruling, RULING_BETTER);
    EXPECT_OK(judging_set_costs(&judging, "unknown=160us"));
    EXPECT_INT(judge_stories(trading, settled, &judging).finding.ruling, RULING_RAN_LESS);
}

TEST(one_wall_time_does_not_stand_against_the_schedulers_cost)
{
    AUTO_RUNS run_list before = {0}, after = {0};
    add_story(&before, (struct story){APART})->figures[FIGURE_WALL] = 2;
    add_story(&after, (struct story){QUEUEING})->figures[FIGURE_WALL] = 1;
    EXPECT_INT(verdict_reach(&before, &after, &default_judging).finding.ruling, RULING_CONTRADICTED);
    add_story(&after, (struct story){QUEUEING})->figures[FIGURE_WALL] = 1.01;
    EXPECT_INT(verdict_reach(&before, &after, &default_judging).finding.ruling, RULING_BETTER);
}

TEST(a_change_must_clear_both_the_noise_and_the_least_effect)
{
    // Each side's variance is 1, so the margin is 2.776 × √(2/3) = 2.27.
    EXPECT_INT(ruling_on_walls(VALUES(9, 10, 11), VALUES(11.2, 12.2, 13.2)), RULING_WITHIN_NOISE);
    EXPECT_INT(ruling_on_walls(VALUES(9, 10, 11), VALUES(11.3, 12.3, 13.3)), RULING_WORSE);
    EXPECT_INT(ruling_on_walls(VALUES(999, 1000, 1001), VALUES(990, 991, 992)), RULING_TOO_SMALL);
    EXPECT_INT(ruling_on_walls(VALUES(999, 1000, 1001), VALUES(988, 989, 990)), RULING_BETTER);
    EXPECT_INT(ruling_on_walls(VALUES(100), VALUES(96)), RULING_TOO_SMALL);
    EXPECT_INT(ruling_on_walls(VALUES(100), VALUES(94)), RULING_BETTER);
}

// Of a figure that goes from 20 to 26.
static bool is_met(const char *condition)
{
    struct verdict verdict = judge_values(FIGURE_CROSS_CORE_PERCENT, VALUES(20), VALUES(26));
    struct gate gate;
    AUTO_FREE char *reason = NULL;
    EXPECT_OK(gate_parse(&gate, condition));
    EXPECT_OK(gate_check(&gate, &verdict, &reason));
    return reason;
}

TEST(a_gate_tells_a_rise_from_a_share_and_a_level)
{
    CU_ASSERT(is_met("cross_core_percent>+5") && !is_met("cross_core_percent>+6"));
    CU_ASSERT(is_met("cross_core_percent >= +6"));
    CU_ASSERT(is_met("cross_core_percent>+29%") && !is_met("cross_core_percent>+31%"));
    CU_ASSERT(is_met("cross_core_percent>25") && !is_met("cross_core_percent>27"));
    CU_ASSERT(is_met("cross_core_p<27") && !is_met("cross_core_percent<-1"));
}

TEST(a_gate_never_passes_for_want_of_data)
{
    struct verdict verdict = judge_values(FIGURE_WALL, VALUES(1), VALUES(2));
    struct gate gate;
    char *reason;
    EXPECT_OK(gate_parse(&gate, "migrations>+1"));
    EXPECT_ERROR(gate_check(&gate, &verdict, &reason), "not every trace gives migrations_per_s");
    EXPECT_ERROR(gate_parse(&gate, "cross>+1"), "not one of the figures");
    static const char *const wrong[] = {"wall_s",     "wall_s>",    "wall_s>5%",
                                        "wall_s>nan", "wall_s>+5x", "verdict=bad"};
    for (size_t i = 0; i < COUNT_OF(wrong); i++)
        EXPECT_ERROR(gate_parse(&gate, wrong[i]), "not a condition");
}

// Gives these threads one name, and forks them in this order.
static struct model *pool_forked_as(const char *cores, const char *letters)
{
    AUTO_MODEL struct model *model = model_from(cores);
    string_id name = strings_intern(&model->facts.strings, "pool");
    for (const char *letter = letters; *letter; letter++) {
        struct thread *thread = &model->threads.items[thread_with_tid(model, TID(*letter))];
        thread->name = name;
        thread->born_ns = letter - letters;
    }
    return STEAL(model);
}

TEST(namesakes_match_by_order_of_creation_and_share_a_colour)
{
    AUTO_MODEL struct model *before = pool_forked_as("core 0: . A A A B X\n", "AB");
    AUTO_MODEL struct model *after = pool_forked_as("core 0: . C D D D E\n", "DCE");
    AUTO_SELECTION struct selection first = select_from(before, (struct selection_request){0});
    AUTO_SELECTION struct selection second = select_from(after, (struct selection_request){0});
    const struct compared_trace traces[SIDES] = {{before, &first}, {after, &second}};

    AUTO_RESULT struct result *result = comparison_of_traces(traces[BEFORE], traces[AFTER]);
    const struct table *matched = result_table(result, "threads"),
                       *unmatched = result_table(result, "unmatched");
    EXPECT_INT(matched->rows.count, 2);
    EXPECT_INT(cell_of(matched, "pool", "before.tid").integer, TID('A'));
    EXPECT_INT(cell_of(matched, "pool", "after.tid").integer, TID('D'));
    EXPECT_TEXT(cell_of(unmatched, "X", "side").text, "before");
    EXPECT_INT(cell_of(unmatched, "pool", "tid").integer, TID('E'));

    struct palette palettes[SIDES];
    palettes_init_matched(palettes, traces, theme_get(false));
    const rgb *old = palettes[BEFORE].colors, *new = palettes[AFTER].colors;
    EXPECT_INT(new[thread_with_tid(after, TID('D'))], old[thread_with_tid(before, TID('A'))]);
    EXPECT_INT(new[thread_with_tid(after, TID('C'))], old[thread_with_tid(before, TID('B'))]);
    for (uint32_t thread = FIRST_THREAD; thread < before->threads.count; thread++)
        CU_ASSERT_NOT_EQUAL(new[thread_with_tid(after, TID('E'))], old[thread]);
    palette_free(&palettes[BEFORE]);
    palette_free(&palettes[AFTER]);
}
