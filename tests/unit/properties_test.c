// What must hold for any trace, on seeded random ones: sound, and with every kind of damage. The fast paths
// are checked against the plain way.
#include "analyzer/cores/occupancy.h"
#include "analyzer/model/store/overview.h"
#include "analyzer/threads/states.h"
#include "tests/unit/chance.h"

TEST(a_sound_trace_gives_the_counts_that_its_maker_kept)
{
    for (uint64_t seed = 0; seed < 50; seed++) {
        struct chance chance = {seed << 20 | seed, 400, 9};
        AUTO_MODEL struct model *model = random_model(&chance);
        AUTO_FREE struct tally *tallies = tally_between(model, 0, model->end_ns + 1);
        EXPECT_INT(model->gaps.count, 0);
        for (uint32_t thread = FIRST_THREAD; thread < model->threads.count; thread++) {
            EXPECT_INT(tallies[thread].switches, chance.switches[model->threads.items[thread].tid]);
            EXPECT_INT(tally_cross_core(&tallies[thread]),
                       chance.cross_core[model->threads.items[thread].tid]);
        }
    }
}

TEST(adjacent_ranges_add_up_and_cross_core_never_exceeds_total)
{
    for (uint64_t seed = 0; seed < 200; seed++) {
        struct chance chance = {seed << 20 | seed, 300, 6, seed % 4};
        AUTO_MODEL struct model *model = random_model(&chance);
        int64_t middle_ns = test_random(&chance.seed, model->end_ns / 50) * 50; // often on an event
        AUTO_FREE struct tally *whole = tally_between(model, 0, model->end_ns + 1),
                               *first = tally_between(model, 0, middle_ns),
                               *second = tally_between(model, middle_ns, model->end_ns + 1);
        int64_t all_ns = 0;
        for (size_t thread = 0; thread < model->threads.count; thread++) {
            CU_ASSERT(tally_cross_core(&first[thread]) <= first[thread].switches);
            tally_add(&first[thread], &second[thread]);
            EXPECT_INT(first[thread].run_ns, whole[thread].run_ns);
            EXPECT_INT(first[thread].switches, whole[thread].switches);
            EXPECT_INT(tally_cross_core(&first[thread]), tally_cross_core(&whole[thread]));
            all_ns += whole[thread].run_ns;
        }
        EXPECT_INT(all_ns, model->end_ns * core_set_count(&model->rows));
    }
}

static bool holds_two_cores(const struct model *model, int64_t time_ns)
{
    for (unsigned a = 0; a < CHANCE_CORES; a++)
        for (unsigned b = 0; b < a; b++)
            if (core_occupant_at(model, a, time_ns) >= FIRST_THREAD &&
                core_occupant_at(model, a, time_ns) == core_occupant_at(model, b, time_ns))
                return true;
    return false;
}

TEST(no_thread_is_on_two_cores_at_once)
{
    for (uint64_t seed = 0; seed < 400; seed++) {
        struct chance chance = {seed << 20 | seed, seed % 3 ? 200 : 30, 5, true};
        AUTO_MODEL struct model *model = random_model(&chance);
        size_t doubled = 0;
        for (int64_t time_ns = 25; time_ns < model->end_ns && core_set_count(&model->rows) == CHANCE_CORES;
             time_ns += 50)
            doubled += holds_two_cores(model, time_ns);
        EXPECT_INT(doubled, 0);
    }
}

TEST(a_threads_states_follow_one_another_and_hold_all_its_running_time)
{
    for (uint64_t seed = 0; seed < 300; seed++) {
        struct chance chance = {seed << 20 | seed, 200, 5, seed % 4};
        AUTO_MODEL struct model *model = random_model(&chance);
        for (uint32_t thread = FIRST_THREAD; thread < model->threads.count; thread++) {
            int64_t reached_ns = -1, run_ns = 0, breaks = 0;
            struct stretch stretch;
            for (struct state_walk walk = state_walk(model, thread, 0, model->end_ns + 1);
                 state_next(&walk, &stretch);) {
                breaks += reached_ns >= 0 && stretch.start_ns != reached_ns;
                reached_ns = stretch.end_ns;
                run_ns += stretch.state == STATE_RUNNING ? stretch.end_ns - stretch.start_ns : 0;
            }
            EXPECT_INT(breaks, 0);
            EXPECT_INT(run_ns, model->threads.items[thread].run_ns);
        }
    }
}

static int64_t time_in_column(const struct lane *lane, size_t column, uint32_t occupant)
{
    struct column_shares shares = lane_column(lane, column);
    int64_t ns = 0;
    for (size_t i = 0; i < shares.count; i++)
        ns += shares.items[i].occupant == occupant ? shares.items[i].ns : 0;
    return ns;
}

static double utilization_from(const struct model *model, const struct selection *selection,
                               const struct tally *tallies)
{
    int64_t observed_ns = tallies[OCCUPANT_IDLE].run_ns, selected_ns = 0;
    for (size_t thread = FIRST_THREAD; thread < model->threads.count; thread++) {
        observed_ns += tallies[thread].run_ns;
        selected_ns += selection->threads[thread] * tallies[thread].run_ns;
    }
    return (double)selected_ns / (double)observed_ns;
}

// With few threads every share is exact; with a crowd, idle time still is.
static void expect_column(const struct model *model, struct selection selection,
                          const struct occupancy *occupancy, size_t column, size_t exact_occupants,
                          double margin_ns)
{
    selection.start_ns = column_start_ns(occupancy->start_ns, occupancy->end_ns, occupancy->columns, column);
    selection.end_ns =
        column_start_ns(occupancy->start_ns, occupancy->end_ns, occupancy->columns, column + 1);
    AUTO_FREE struct tally *tallies = tally_threads(model, &selection);
    for (uint32_t occupant = 0; occupant < exact_occupants; occupant++)
        EXPECT_NEAR(time_in_column(occupancy->lanes.items, column, occupant), tallies[occupant].run_ns,
                    margin_ns);
    EXPECT_NEAR(occupancy->utilization[column], utilization_from(model, &selection, tallies),
                1e-12 + margin_ns / (double)(selection.end_ns - selection.start_ns));
}

TEST(a_charts_columns_agree_with_the_tally_with_and_without_an_overview)
{
    for (int turn = 0; turn < 4; turn++) {
        bool has_overview = turn % 2, crowded = turn >= 2;
        struct chance chance = {11, has_overview ? OVERVIEW_LEAST_SLICES : 4000, crowded ? MOST_TIDS : 6};
        AUTO_MODEL struct model *model = random_model(&chance);
        EXPECT_INT(model->store->cores.items[2].overview[3].count, has_overview);
        AUTO_SELECTION struct selection selection =
            select_from(model, (struct selection_request){.zoom = "1234ns-", .cores = "2"});
        for (int picked = 0; picked < 2; picked++) {
            selection.threads[FIRST_THREAD] = !picked;
            AUTO_OCCUPANCY struct occupancy exact, drawn;
            occupancy_query(model, &selection, 20, &exact);
            occupancy_query_lanes(model, &selection, 20, &selection.cores, NULL, &drawn);
            size_t occupants = crowded ? FIRST_THREAD : model->threads.count;
            // Dividing blocks between columns may misplace a fiftieth of a column, and loses nothing.
            double margin_ns = has_overview && !picked ? (double)model->end_ns / 20 / 50 : 0;
            for (size_t column = 0; column < exact.columns; column++) {
                expect_column(model, selection, &exact, column, occupants, 0);
                expect_column(model, selection, &drawn, column, occupants, margin_ns);
            }
            EXPECT_NEAR(drawn.lanes.items->utilization, exact.lanes.items->utilization, 0);
        }
    }
}
