// A chart from a thread overview, against the same columns summed stretch by stretch.
#include "analyzer/cores/occupancy.h"
#include "analyzer/model/store/overview.h"
#include "analyzer/model/store/store.h"
#include "analyzer/threads/detailed_states.h"
#include "analyzer/threads/threads_view.h"
#include "tests/unit/chance.h"
#include "viewer/server/routes.h"
#include "views/tracks/tracks.h"

#include <unistd.h>

static void thread_overview_release(struct thread_overview **overview)
{
    thread_overview_free(*overview);
}

#define AUTO_OVERVIEW AUTO(thread_overview_release)

static struct detailed_column *plain_row(const struct stack_kinds *kinds, const struct model *model,
                                         const struct selection *selection, uint32_t thread,
                                         const struct column_grid *grid)
{
    struct detailed_column *row = allocate(grid->columns, sizeof *row);
    AUTO_ARRAY state_parts parts = {0};
    struct stretch stretch;
    for (struct state_walk walk = state_walk(model, thread, selection->start_ns, selection->end_ns);
         state_next(&walk, &stretch);) {
        stretch_detail(kinds, selection, thread, &stretch, &parts);
        array_each (part, &parts)
            each_column_part (share, grid, part->during.start_ns, part->during.end_ns)
                row[share.column].ns[part->state] += share.ns;
    }
    return row;
}

static void expect_plain_states(const struct stack_kinds *kinds, const struct model *model,
                                const struct selection *selection, const struct chart_columns *columns)
{
    static const unsigned runnable_states[] = {STATE_RUNNING, STATE_PREEMPTED, STATE_WOKEN, STATE_THROTTLED};
    size_t count = columns->grid.columns;
    AUTO(runnable_times_free)
    struct runnable_times runnable = runnable_query(kinds, model, selection, columns);
    AUTO_FREE struct detailed_column *totals = allocate(count, sizeof *totals);
    for (uint32_t thread = FIRST_THREAD; thread < model->threads.count; thread++) {
        AUTO_FREE struct detailed_column *plain = plain_row(kinds, model, selection, thread, &columns->grid);
        AUTO_FREE struct detailed_column *fast =
            detailed_columns_query(kinds, model, selection, &thread, 1, columns);
        CU_ASSERT(memcmp(fast, plain, count * sizeof *plain) == 0);
        int64_t runnable_ns = 0;
        for (size_t column = 0; column < count && selection->threads[thread]; column++) {
            for (size_t i = 0; i < COUNT_OF(runnable_states); i++) {
                totals[column].ns[runnable_states[i]] += plain[column].ns[runnable_states[i]];
                runnable_ns += plain[column].ns[runnable_states[i]];
            }
        }
        EXPECT_INT(runnable.threads_ns[thread], runnable_ns);
    }
    CU_ASSERT(memcmp(runnable.totals, totals, count * sizeof *totals) == 0);
}

static void expect_edges_within_half_a_column(const struct selection *selection,
                                              const struct column_grid *grid)
{
    int64_t length_ns = selection->end_ns - selection->start_ns, count = (int64_t)grid->columns;
    for (int64_t edge = 0; edge <= count; edge++)
        EXPECT_NEAR(grid->edges_ns[edge],
                    column_start_ns(selection->start_ns, selection->end_ns, count, edge),
                    edge % count ? (double)length_ns / (double)count / 2 : 0);
}

TEST(states_from_an_overview_are_exact_however_much_of_it_is_made)
{
    size_t served[STRETCH_LEVEL + 1] = {0};
    for (uint64_t seed = 0; seed < 24; seed++) {
        struct chance chance = {seed << 20 | seed, 1500, seed % 5 ? 6 : 25, seed % 3, true};
        AUTO_MODEL struct model *model = model_new("chance");
        model->store->asked_chunk_rows = seed % 2 ? 100 : CHUNK_ROWS;
        model->store->budget_bytes = 4096; // so that a tile takes several windows
        EXPECT_OK(model_fill(model, tell_at_random, &chance));
        for (size_t thread = FIRST_THREAD; thread < model->threads.count; thread++) // some are throttled
            model->threads.items[thread].is_target = thread % 2;
        array_push(&model->refills, {model->end_ns / 2, model->end_ns / 2 + 100});
        struct selection_request request = {.cores = seed % 4 ? NULL : "1-2", .all = true};
        AUTO_SELECTION struct selection given = select_from(model, request),
                                        moved = select_from(model, request);
        AUTO_OVERVIEW struct thread_overview *overview =
            thread_overview_new(model, &given, (struct overview_plan){seed % 6 < 3 ? 11 : 700, seed % 8 < 5});
        thread_overview_make(overview, seed % 7 ? INT64_MAX : model->end_ns / 2);
        AUTO_STACK_KINDS struct stack_kinds kinds = stack_kinds_new(model);
        for (int turn = 0; turn < 6; turn++) {
            moved.start_ns = turn ? test_random(&chance.seed, model->end_ns) : 0;
            moved.end_ns = turn
                               ? moved.start_ns + 1 + test_random(&chance.seed, model->end_ns >> turn % 3 * 3)
                               : model->end_ns + 1;
            moved.threads[FIRST_THREAD + 1] = turn < 4;
            AUTO_CHART_COLUMNS struct chart_columns columns =
                chart_columns_new(overview, &moved, 1 + test_random(&chance.seed, 60));
            for (const struct served *part = columns.served; part < columns.served + 3; part++)
                served[part->level] += part->during.end_ns > part->during.start_ns;
            expect_edges_within_half_a_column(&moved, &columns.grid);
            expect_plain_states(turn % 2 ? NULL : &kinds, model, &moved, &columns);
        }
    }
    CU_ASSERT(served[0] > 10 && served[1] > 0 && served[2] > 10 && served[STRETCH_LEVEL] > 10);
}

static int64_t time_of(const struct lane *lane, size_t column, uint32_t first, uint32_t beyond)
{
    struct column_shares shares = lane_column(lane, column);
    int64_t ns = 0;
    for (size_t i = 0; i < shares.count; i++)
        ns += shares.items[i].occupant >= first && shares.items[i].occupant < beyond ? shares.items[i].ns : 0;
    return ns;
}

TEST(picked_threads_keep_their_true_time_among_the_samples_of_a_crowded_core)
{
    enum {
        COLUMNS = 20,
        PICKED = FIRST_THREAD + 3,
    };
    AUTO_MODEL struct model *model = random_model(&(struct chance){11, OVERVIEW_LEAST_SLICES, MOST_TIDS});
    AUTO_SELECTION struct selection all = select_from(model, (struct selection_request){0}),
                                    one = select_from(model, (struct selection_request){.zoom = "1234ns-"});
    for (uint32_t thread = FIRST_THREAD; thread < model->threads.count; thread++)
        one.threads[thread] = thread == PICKED;
    AUTO_OVERVIEW struct thread_overview *overview =
        thread_overview_new(model, &all, (struct overview_plan){model->end_ns / 70});
    thread_overview_make(overview, INT64_MAX);
    struct core_set shown = {0};
    core_set_add(&shown, 2);
    AUTO_OCCUPANCY struct occupancy drawn, exact;
    occupancy_query_lanes(model, &one, COLUMNS, &shown, overview, &drawn);
    occupancy_query(model, &one, 1, &exact);
    EXPECT_NEAR(drawn.lanes.items->utilization, exact.lanes.items[2].utilization, 0);
    AUTO_CHART_COLUMNS struct chart_columns columns = chart_columns_new(overview, &one, COLUMNS);
    CU_ASSERT(columns.served->during.end_ns > columns.served->during.start_ns);
    for (size_t column = 0; column < COLUMNS; column++) {
        struct selection within = one;
        within.start_ns = columns.grid.edges_ns[column];
        within.end_ns = MIN(columns.grid.edges_ns[column + 1], model->end_ns);
        double width_ns = (double)(within.end_ns - within.start_ns);
        EXPECT_NEAR(drawn.utilization[column], selection_utilization(model, &within), 1e-4);
        within.cores = shown;
        AUTO_FREE struct tally *tallies = tally_threads(model, &within);
        EXPECT_INT(time_of(drawn.lanes.items, column, PICKED, PICKED + 1), tallies[PICKED].run_ns);
        EXPECT_NEAR(time_of(drawn.lanes.items, column, FIRST_THREAD, NO_THREAD),
                    width_ns - (double)tallies[OCCUPANT_IDLE].run_ns, width_ns / 50);
    }
}

TEST(a_chart_ranks_its_threads_as_the_table_does)
{
    for (uint64_t seed = 0; seed < 40; seed++) {
        struct chance chance = {seed << 20 | seed, 300, 25, seed % 3, true};
        AUTO_MODEL struct model *model = random_model(&chance);
        AUTO_SELECTION struct selection selection =
            select_from(model, (struct selection_request){.cores = seed % 4 ? NULL : "1-2", .all = true});
        selection.start_ns = test_random(&chance.seed, model->end_ns / 50) * 50;
        selection.end_ns = MIN(selection.start_ns + (50 << seed % 10), model->end_ns + 1);
        struct palette palette;
        palette_init(&palette, model, theme_get(false));
        AUTO_CHART struct chart chart;
        EXPECT_OK(chart_build(&(struct chart_request){model, &selection, &palette, .lanes = LANES_OF_THREADS,
                                                      .ranks_threads = true, .columns = 10},
                              &chart));
        palette_free(&palette);
        AUTO_RESULT struct result *result = threads_query(model, &selection);
        const struct table *table = result->tables.items[0];
        EXPECT_INT(chart.lane_ids.count, table->rows.count);
        for (size_t i = 0; i < MIN(chart.lane_ids.count, table->rows.count); i++)
            EXPECT_INT(chart.lane_ids.items[i], table->rows.items[i].id);
    }
}

TEST(the_pointer_finds_a_slice_that_an_overview_drew_in_the_next_column)
{
    AUTO_MODEL struct model *model = model_from("core 0: B . . A . . . . B\n");
    AUTO_SELECTION struct selection all = select_from(model, (struct selection_request){0});
    AUTO_OVERVIEW struct thread_overview *overview =
        thread_overview_new(model, &all, (struct overview_plan){MS(2)});
    AUTO_VIEWER struct viewer viewer = {{{model, &all}}, 1};
    viewer_start(&viewer);
    AUTO_FREE char *address = string_format(
        "api/detail?view=cores&core=0&thread=%u&start=4000000&end=6000000", thread_with_tid(model, TID('A')));
    AUTO_RESPONSE struct response plain = route(&viewer, address);
    CU_ASSERT_PTR_NOT_NULL(strstr(plain.body.bytes, "\"title\":\"\""));
    viewer.overviews[0] = overview;
    AUTO_RESPONSE struct response wider = route(&viewer, address);
    CU_ASSERT(strstr(wider.body.bytes, "\"title\":\"A\"") && !strstr(wider.body.bytes, "\"title\":\"\""));
}

TEST(an_overview_that_cannot_be_read_back_makes_the_result_incomplete)
{
    AUTO_MODEL struct model *model = random_model(&(struct chance){3, 500, 6});
    AUTO_SELECTION struct selection all = select_from(model, (struct selection_request){0});
    AUTO_OVERVIEW struct thread_overview *overview =
        thread_overview_new(model, &all, (struct overview_plan){100});
    thread_overview_make(overview, INT64_MAX);
    EXPECT_INT(ftruncate(overview->file, 0), 0);
    AUTO_CHART_COLUMNS struct chart_columns columns = chart_columns_new(overview, &all, 10);
    CU_ASSERT(!model_lost_rows(model));
    AUTO(runnable_times_free) struct runnable_times runnable = runnable_query(NULL, model, &all, &columns);
    CU_ASSERT(model_lost_rows(model));
}
