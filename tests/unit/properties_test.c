// What must hold for any trace, on seeded random ones: sound, and with every kind of damage. The fast paths
// are checked against the plain way.
#include "analyzer/cores/occupancy.h"
#include "analyzer/model/tally.h"
#include "analyzer/threads/states.h"
#include "formats/merge.h"
#include "tests/unit/story.h"

enum {
    CORES = 4,
    MOST_TIDS = 60,
};

struct chance {
    uint64_t seed;
    unsigned events, tids;
    bool damaged;
    uint32_t switches[MOST_TIDS + 1], cross_core[MOST_TIDS + 1]; // by tid, counted the plain way
};

static struct event random_damage(struct chance *chance, struct event event)
{
    static const uint8_t kinds[] = {EVENT_SWITCH, EVENT_SWITCH, EVENT_WAKE,    EVENT_FORK,
                                    EVENT_EXEC,   EVENT_EXIT,   EVENT_LOST,    EVENT_PAUSE,
                                    EVENT_RESUME, EVENT_RESUME, EVENT_RUNNING, EVENT_PROCESS};
    event.kind = kinds[test_random(&chance->seed, COUNT_OF(kinds))];
    event.detail = test_random(&chance->seed, event.kind == EVENT_SWITCH ? LEFT_UNSEEN : 3);
    event.tid = (int32_t)test_random(&chance->seed, chance->tids + 2) - 1;
    event.other_tid = (int32_t)test_random(&chance->seed, chance->tids + 2) - 1;
    if ((event.kind == EVENT_PAUSE || event.kind == EVENT_RESUME) && test_random(&chance->seed, 2))
        event.core = NO_CORE;
    return event;
}

static struct ccviz_error *tell_at_random(void *context, struct event_sink *sink)
{
    struct chance *chance = context;
    int32_t running[CORES] = {0}, left_core[MOST_TIDS + 1] = {0};
    int64_t now_ns = 5000;
    sink->facts->recorded_throughout = chance->seed % 2;
    for (unsigned i = 0; i < chance->events; i++) {
        unsigned core = test_random(&chance->seed, CORES);
        struct event event = {now_ns += test_random(&chance->seed, 4) * 50, EVENT_SWITCH,
                              test_random(&chance->seed, LEFT_DEAD), core, running[core]};
        int32_t next = (int32_t)test_random(&chance->seed, chance->tids + 1);
        for (int other = 0; other < CORES; other++)
            next = running[other] == next ? TID_IDLE : next;
        facts_note_time(sink->facts, core, now_ns);
        if (chance->damaged && !test_random(&chance->seed, 6)) {
            event = random_damage(chance, event);
        } else {
            chance->switches[running[core]]++;
            chance->cross_core[next] += left_core[next] && left_core[next] != (int32_t)core + 1;
            left_core[running[core]] = (int32_t)core + 1;
            event.other_tid = running[core] = next;
        }
        sink_emit(sink, &event);
    }
    return NULL;
}

static struct model *random_model(struct chance *chance)
{
    struct model *model = NULL;
    EXPECT_OK(model_build("chance", tell_at_random, chance, &model));
    return model;
}

static struct tally *tally_between(const struct model *model, int64_t start_ns, int64_t end_ns)
{
    return tally_threads(model, &(struct selection){start_ns, end_ns, .cores = model->rows});
}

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
    for (unsigned a = 0; a < CORES; a++)
        for (unsigned b = 0; b < a; b++)
            if (model_slice_at(model, a, time_ns)->occupant >= FIRST_THREAD &&
                model_slice_at(model, a, time_ns)->occupant == model_slice_at(model, b, time_ns)->occupant)
                return true;
    return false;
}

TEST(slices_run_forward_and_no_thread_is_on_two_cores_at_once)
{
    for (uint64_t seed = 0; seed < 400; seed++) {
        struct chance chance = {seed << 20 | seed, seed % 3 ? 200 : 30, 5, true};
        AUTO_MODEL struct model *model = random_model(&chance);
        size_t backward = 0, doubled = 0;
        array_each (core, &model->cores)
            array_each (slice, &core->slices)
                backward += slice_end_ns(slice) < slice->start_ns;
        for (int64_t time_ns = 25; time_ns < model->end_ns && core_set_count(&model->rows) == CORES;
             time_ns += 50)
            doubled += holds_two_cores(model, time_ns);
        EXPECT_INT(backward, 0);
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

TEST(checkpoints_give_what_a_plain_scan_gives)
{
    struct chance chance = {7, 3000, 12, true};
    AUTO_MODEL struct model *model = random_model(&chance);
    struct checkpoints *none_between = model->checkpoints, *many = checkpoints_new(model, 16);
    for (int turn = 0; turn < 200; turn++) {
        int64_t start_ns = test_random(&chance.seed, model->end_ns / 50) * 50,
                end_ns = start_ns + test_random(&chance.seed, 2000) * 50;
        model->checkpoints = many;
        AUTO_FREE struct tally *quick = tally_between(model, start_ns, end_ns);
        model->checkpoints = none_between;
        AUTO_FREE struct tally *plain = tally_between(model, start_ns, end_ns);
        CU_ASSERT(memcmp(quick, plain, model->threads.count * sizeof *plain) == 0);
    }
    checkpoints_free(many);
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

// With few threads every share is exact; with a crowd, idle time still is. A lane's columns must follow on
// one another, each ending within `leeway_ns` of its place.
static void expect_shares(const struct model *model, struct selection selection,
                          const struct occupancy *occupancy, size_t exact_occupants, int64_t leeway_ns)
{
    for (size_t column = 0; column < occupancy->columns; column++) {
        int64_t place_ns =
            column_start_ns(occupancy->start_ns, occupancy->end_ns, occupancy->columns, column + 1);
        selection.end_ns = selection.start_ns;
        for (uint32_t occupant = 0; occupant < model->threads.count; occupant++)
            selection.end_ns += time_in_column(occupancy->lanes.items, column, occupant);
        EXPECT_NEAR(selection.end_ns, MIN(place_ns, model->end_ns), leeway_ns);
        AUTO_FREE struct tally *tallies = tally_threads(model, &selection);
        for (uint32_t occupant = 0; occupant < exact_occupants; occupant++)
            EXPECT_INT(time_in_column(occupancy->lanes.items, column, occupant), tallies[occupant].run_ns);
        selection.start_ns = selection.end_ns;
    }
}

TEST(a_charts_columns_agree_with_the_tally_with_and_without_zoom_levels)
{
    for (int turn = 0; turn < 6; turn++) {
        bool has_levels = turn % 2, crowded = turn >= 2, picked = turn >= 4;
        struct chance chance = {11, 40000, crowded ? MOST_TIDS : 6};
        AUTO_MODEL struct model *model = random_model(&chance);
        if (has_levels)
            model_prepare(model);
        AUTO_SELECTION struct selection selection =
            select_from(model, (struct selection_request){.zoom = "1234ns-", .cores = "2"});
        for (size_t thread = FIRST_THREAD; picked && thread < model->threads.count; thread += 3)
            selection.threads[thread] = false;
        AUTO_OCCUPANCY struct occupancy occupancy;
        occupancy_query(model, &selection, 5, &occupancy);
        int64_t column_ns = (selection.end_ns - selection.start_ns) / 5;
        expect_shares(model, selection, &occupancy, crowded ? FIRST_THREAD : model->threads.count,
                      has_levels && !picked ? column_ns / 4 : 0);
        for (size_t column = 0; column < occupancy.columns; column++) {
            selection.start_ns =
                column_start_ns(occupancy.start_ns, occupancy.end_ns, occupancy.columns, column);
            selection.end_ns =
                column_start_ns(occupancy.start_ns, occupancy.end_ns, occupancy.columns, column + 1);
            AUTO_FREE struct tally *tallies = tally_threads(model, &selection);
            EXPECT_NEAR(occupancy.utilization[column], utilization_from(model, &selection, tallies), 1e-12);
        }
    }
}

enum {
    RUNS = 11,
    RUN_EVENTS = 40,
};

struct runs {
    struct event events[RUNS][RUN_EVENTS];
    size_t taken[RUNS];
    uint64_t seed;
};

static bool refill_a_few(void *context, size_t index, struct run *run)
{
    struct runs *runs = context;
    size_t left = (index % 4 ? RUN_EVENTS : 0) - runs->taken[index];
    run->at = runs->events[index] + runs->taken[index];
    runs->taken[index] += test_random(&runs->seed, left + 1);
    run->end = runs->events[index] + runs->taken[index];
    return left;
}

TEST(a_merge_orders_by_time_then_run_then_place)
{
    struct runs runs = {0};
    for (int run = 0; run < RUNS; run++)
        for (int i = 0; i < RUN_EVENTS; i++)
            runs.events[run][i] =
                (struct event){(i ? runs.events[run][i - 1].time_ns : -9) + test_random(&runs.seed, 2),
                               .tid = run * RUN_EVENTS + i};
    AUTO(merge_free) struct merge *merge = merge_start(RUNS, refill_a_few, &runs);
    struct event merged[RUNS * RUN_EVENTS + 7];
    size_t count = 0;
    for (size_t more; (more = merge_next(merge, merged + count, 7));)
        count += more;
    EXPECT_INT(count, 8 * RUN_EVENTS);
    for (size_t i = 1; i < count; i++)
        CU_ASSERT((COMPARE(merged[i - 1].time_ns, merged[i].time_ns)
                       ?: COMPARE(merged[i - 1].tid, merged[i].tid)) < 0);
}
