// The legend's figures, on cases worked out on paper.
#include "analyzer/cores/legend.h"
#include "analyzer/model/cursors.h"
#include "tests/unit/story.h"

#define WHOLE ((struct selection_request){0})
#define ZOOM(range) ((struct selection_request){.zoom = (range)})

// "name:cross-core/total@running ms" for each row, in order.
static void expect_legend_at(const struct model *model, struct selection_request request,
                             const char *expected, int line)
{
    AUTO_SELECTION struct selection selection = select_from(model, request);
    AUTO_RESULT struct result *legend = legend_query(model, &selection);
    const struct table *table = legend->tables.items[0];
    AUTO_FREE char *rows = string_copy("");
    array_each (row, &table->rows) {
#define CELL(key) table_get(table, row, table_find_column(table, key))
        AUTO_FREE char *before = rows;
        rows = string_format("%s%s%s:%d/%d@%g", before, *before ? " " : "", CELL("name").text,
                             (int)CELL("cross_core_switches").integer, (int)CELL("total_switches").integer,
                             (double)CELL("run_ns").integer / NS_PER_MS);
#undef CELL
    }
    expect_text(rows, expected, "the legend", __FILE__, line);
}

#define EXPECT_LEGEND(model, request, expected) expect_legend_at(model, request, expected, __LINE__)

static struct cell field(const struct model *model, struct selection_request request, const char *key)
{
    AUTO_SELECTION struct selection selection = select_from(model, request);
    AUTO_RESULT struct result *legend = legend_query(model, &selection);
    return result_get(legend, key);
}

// The names A to H get the ids 1 to 8, so that a story's events can name them.
static void intern_letters(struct event_sink *sink)
{
    for (const char *letter = "ABCDEFGH"; *letter; letter++)
        strings_intern_part(&sink->facts->strings, letter, 1);
}

#define NAME(letter) ((letter) - 'A' + 1)
#define SWITCH(ms, on_core, prev, reason, next)                          \
    {                                                                    \
        MS(ms), EVENT_SWITCH, reason, on_core, prev, .other_tid = (next) \
    }

TEST(a_switch_is_cross_core_when_the_thread_resumes_elsewhere)
{
    AUTO_MODEL struct model *model = model_from("core 0: A A . . . A . A\n"
                                                "core 1: . B . A . . B .\n");
    EXPECT_LEGEND(model, WHOLE, "A:2/3@5 B:0/2@2");
    EXPECT_NEAR(field(model, WHOLE, "totals.cross_core_percent").real, 40, 1e-9);
    EXPECT_NEAR(field(model, WHOLE, "utilization_percent").real, 100.0 * 7 / 16, 1e-9);
    CU_ASSERT_TRUE(field(model, WHOLE, "complete").integer);
}

TEST(a_range_is_half_open_and_looks_beyond_its_end_for_the_next_core)
{
    AUTO_MODEL struct model *model = model_from("core 0: A A . . . .\n"
                                                "core 1: B . . . A .\n");
    EXPECT_LEGEND(model, ZOOM("0-2ms"), "B:0/1@1 A:0/0@2");
    EXPECT_LEGEND(model, ZOOM("2-3ms"), "A:1/1@0");
    EXPECT_LEGEND(model, ZOOM("2.5-4ms"), "");
    EXPECT_LEGEND(model, ZOOM("4.5ms-"), "A:0/1@0.5");
}

TEST(with_no_end_given_the_last_event_counts)
{
    AUTO_MODEL struct model *model = model_from_story(
        (struct story){"core 0: . A A\n", STORY_EVENTS(SWITCH(3, 0, TID('A'), LEFT_SLEEPING, TID_IDLE))});
    EXPECT_LEGEND(model, WHOLE, "A:0/1@2");
    EXPECT_LEGEND(model, ZOOM("0-3ms"), "A:0/0@2");
}

TEST(ties_are_ordered_by_total_and_then_tid)
{
    AUTO_MODEL struct model *model = model_from("core 0: D C B C A .\n");
    EXPECT_LEGEND(model, WHOLE, "C:0/2@2 A:0/1@1 B:0/1@1 D:0/1@1");
}

TEST(cores_select_switches_by_the_core_left_and_migrations_by_the_core_from)
{
    AUTO_MODEL struct model *model = model_from_story((struct story){
        "core 0: A . . . A .\n"
        "core 1: . . A A . .\n",
        STORY_EVENTS({MS(1.5), EVENT_MIGRATE, .core = 1, .tid = TID('A'), .from_core = 0, .to_core = 1}),
    });
    for (int core = 0; core < 2; core++) {
        AUTO_SELECTION struct selection selection =
            select_from(model, (struct selection_request){.cores = core ? "1" : "0"});
        AUTO_RESULT struct result *legend = legend_query(model, &selection);
        EXPECT_INT(cell_of(legend->tables.items[0], "A", "total_switches").integer, core ? 1 : 2);
        EXPECT_INT(cell_of(legend->tables.items[0], "A", "migrations").integer, core ? 0 : 1);
        EXPECT_NEAR(result_get(legend, "utilization_percent").real, 100.0 * 2 / 6, 1e-9);
    }
}

TEST(a_migration_from_an_offline_core_counts_and_gives_that_core_no_row)
{
    AUTO_MODEL struct model *model = model_from_story((struct story){
        "core 0: . . A .\n",
        STORY_EVENTS({MS(1), EVENT_MIGRATE, .tid = TID('A'), .from_core = 6, .to_core = 0}),
    });
    AUTO_SELECTION struct selection selection = select_from(model, WHOLE);
    AUTO_RESULT struct result *legend = legend_query(model, &selection);
    EXPECT_INT(result_get(legend, "cores").integer, 1);
    EXPECT_INT(cell_of(legend->tables.items[0], "A", "migrations").integer, 1);
}

TEST(migrations_are_unknown_where_none_was_recorded)
{
    AUTO_MODEL struct model *model = model_from("core 0: A .\n");
    AUTO_SELECTION struct selection selection = select_from(model, WHOLE);
    AUTO_RESULT struct result *legend = legend_query(model, &selection);
    CU_ASSERT_FALSE(cell_of(legend->tables.items[0], "A", "migrations").known);
}

TEST(a_tid_that_runs_after_dying_is_a_new_thread_where_no_fork_was_seen)
{
    AUTO_MODEL struct model *model = model_from("core 0: A$ . . . .\n"
                                                "core 1: .  . A A .\n");
    EXPECT_LEGEND(model, WHOLE, "A:0/1@1 A:0/1@2");
}

TEST(what_follows_a_death_is_said_of_the_next_thread_with_that_tid)
{
    AUTO_MODEL struct model *model = model_from_story((struct story){
        "core 0: A$ . . . .\n"
        "core 1: .  . A A .\n",
        STORY_EVENTS({MS(1.5), EVENT_MIGRATE, .tid = TID('A'), .from_core = 0, .to_core = 1}),
    });
    struct migration_cursor moves = migrations_in(model, ALL_TIME);
    const struct migration *move = row_next(&moves);
    CU_ASSERT(move && move->thread == FIRST_THREAD + 1);
    EXPECT_INT(model->threads.count - FIRST_THREAD, 2);
}

TEST(a_fork_ends_the_thread_that_had_its_tid)
{
    AUTO_MODEL struct model *model = model_from_story((struct story){
        "core 0: A A A A A A\n"
        "core 1: . . . . . .\n",
        STORY_EVENTS(
            SWITCH(1, 1, TID_IDLE, LEFT_PREEMPTED, TID('B')), {MS(2), EVENT_WAKE, WAKE_WAKING, 0, TID('C')},
            {MS(3), EVENT_FORK, FORK_PROCESS, 0, TID('C')}, {MS(4), EVENT_FORK, FORK_PROCESS, 0, TID('B')}),
        intern_letters,
    });
    EXPECT_INT(model->threads.items[thread_with_tid(model, TID('C'))].died_ns, MS(3));
    EXPECT_INT(core_occupant_at(model, 1, MS(3)), OCCUPANT_GAP); // B's last switch is missing
}

TEST(a_target_that_is_named_ahead_of_its_fork_is_one_thread)
{
    AUTO_MODEL struct model *model = model_from_story((struct story){
        "core 0: . . A .\n",
        STORY_EVENTS({0, EVENT_TARGET, .core = NO_CORE, .tid = TID('A')},
                     {MS(1), EVENT_FORK, FORK_PROCESS, 0, TID('A')}),
    });
    EXPECT_INT(model->threads.count - FIRST_THREAD, 1);
    CU_ASSERT_TRUE(model->threads.items[FIRST_THREAD].is_target);
    EXPECT_INT(model->threads.items[FIRST_THREAD].born_ns, MS(1));
}

TEST(once_forks_are_seen_only_a_fork_starts_a_thread)
{
    AUTO_MODEL struct model *model = model_from_story((struct story){
        "core 0: . A$ . .  . . .\n"
        "core 1: . .  . A$ . A .\n",
        STORY_EVENTS({MS(0.5), EVENT_FORK, FORK_PROCESS, 0, TID('A')},
                     {MS(0.6), EVENT_FORK, FORK_UNTOLD, 0, TID('A')},
                     {MS(4.5), EVENT_FORK, FORK_PROCESS, 0, TID('A')}),
    });
    EXPECT_LEGEND(model, WHOLE, "A:1/2@2 A:0/1@1");
    EXPECT_INT(model->threads.count - FIRST_THREAD, 2);
}

TEST(a_renamed_thread_is_one_thread_with_its_last_name)
{
    AUTO_MODEL struct model *model = model_from_story((struct story){
        "core 0: A . A .\n", STORY_EVENTS({MS(3.5), EVENT_RENAME, .tid = TID('A'), .name = NAME('H')}),
        intern_letters});
    EXPECT_LEGEND(model, ZOOM("0-2ms"), "H:0/1@1");
}

// B takes its leader A's tid while it runs, sleeps under it, and only then is the exec reported.
TEST(a_thread_that_takes_its_leaders_tid_in_exec_stays_one_thread)
{
    for (int swaps = 0; swaps < 2; swaps++) {
        AUTO_MODEL struct model *model = model_from_story((struct story){
            "core 0: . A\n"
            "core 1: . B\n",
            STORY_EVENTS(SWITCH(3, 1, TID('A'), LEFT_UNINTERRUPTIBLE, TID_IDLE),
                         SWITCH(4, 0, swaps ? TID('B') : TID('A'), LEFT_DEAD, TID_IDLE),
                         SWITCH(5, 0, TID_IDLE, LEFT_PREEMPTED, TID('A')),
                         {MS(6), EVENT_EXEC, .tid = TID('A'), .other_tid = TID('B')},
                         SWITCH(7, 0, TID('A'), LEFT_DEAD, TID_IDLE)),
        });
        EXPECT_LEGEND(model, WHOLE, "B:1/2@4 A:0/1@3");
        EXPECT_INT(model->threads.items[FIRST_THREAD + 1].tid, TID('A'));
        CU_ASSERT_TRUE(field(model, WHOLE, "complete").integer);
    }
}

TEST(a_switch_from_someone_who_was_not_running_is_a_gap_and_no_guess)
{
    AUTO_MODEL struct model *model = model_from_story(
        (struct story){"core 0: A B\n",
                       STORY_EVENTS({MS(5), EVENT_SWITCH, LEFT_SLEEPING, 0, TID('C'), NAME('C')},
                                    {MS(9), EVENT_EXIT, .tid = TID('C')}),
                       intern_letters});
    EXPECT_LEGEND(model, WHOLE, "A:0/1@1 C:0/1@0 B:0/0@0");
    EXPECT_INT(core_occupant_at(model, 0, MS(3)), OCCUPANT_GAP);
    CU_ASSERT_FALSE(field(model, WHOLE, "complete").integer);
    CU_ASSERT_TRUE(field(model, ZOOM("6ms-"), "complete").integer);
    AUTO_SELECTION struct selection selection = select_from(model, WHOLE);
    AUTO_RESULT struct result *legend = legend_query(model, &selection);
    CU_ASSERT_PTR_NOT_NULL(strstr(legend->warnings.items[0], "The trace marks no loss"));
}

TEST(a_loss_is_a_gap_from_the_cores_last_event)
{
    AUTO_MODEL struct model *model = model_from_story((struct story){
        "core 0: . A A A A A A A .\n",
        STORY_EVENTS({MS(2), EVENT_WAKE, .tid = TID('B')}, {MS(6), EVENT_LOST, .amount = 7}),
    });
    EXPECT_LEGEND(model, WHOLE, "A:0/1@3");
    EXPECT_NEAR(field(model, WHOLE, "utilization_percent").real, 100.0 * 3 / 5, 1e-9);
    AUTO_SELECTION struct selection selection = select_from(model, WHOLE);
    AUTO_RESULT struct result *legend = legend_query(model, &selection);
    CU_ASSERT_PTR_NOT_NULL(strstr(legend->warnings.items[0], "1 gap on core 0 (7 events lost)"));
}

TEST(an_overwritten_start_is_a_gap_not_idle_time)
{
    AUTO_MODEL struct model *model =
        model_from_story((struct story){"core 0: . . . A .\n", STORY_EVENTS({MS(3), EVENT_LOST})});
    EXPECT_INT(core_occupant_at(model, 0, MS(1)), OCCUPANT_GAP);
}

// Core 0's switch-in of A comes before core 1's switch-out of it, at the same time.
TEST(equal_times_keep_their_order_and_make_no_gap)
{
    AUTO_MODEL struct model *model = model_from("core 0: . . A .\n"
                                                "core 1: . A . .\n");
    EXPECT_LEGEND(model, WHOLE, "A:1/2@2");
    CU_ASSERT_TRUE(field(model, WHOLE, "complete").integer);
}

TEST(a_slice_of_no_length_counts)
{
    AUTO_MODEL struct model *model = model_from_story((struct story){
        "core 0: . . . .\n"
        "core 1: A . . A\n",
        STORY_EVENTS(SWITCH(2, 0, TID_IDLE, LEFT_PREEMPTED, TID('A')),
                     SWITCH(2, 0, TID('A'), LEFT_SLEEPING, TID_IDLE)),
    });
    EXPECT_LEGEND(model, WHOLE, "A:2/2@2");
}

TEST(nothing_is_paired_across_a_pause_and_it_is_no_gap)
{
    AUTO_MODEL struct model *model = model_from_story((struct story){
        "core 0: A . . . . . . .\n"
        "core 1: . . . . . . A .\n",
        STORY_EVENTS({MS(2), EVENT_PAUSE, .core = NO_CORE}, {MS(5), EVENT_RESUME, .core = NO_CORE}),
    });
    EXPECT_LEGEND(model, WHOLE, "A:0/2@2");
    EXPECT_INT(model_recorded_ns(model, 0, INT64_MAX), MS(5));
    EXPECT_NEAR(field(model, WHOLE, "utilization_percent").real, 100.0 * 2 / 10, 1e-9);
    CU_ASSERT_TRUE(field(model, WHOLE, "complete").integer);
}

TEST(a_thread_that_never_switches_is_seen)
{
    AUTO_MODEL struct model *model = model_from("core 0: A A A A\n"
                                                "core 1: . B . .\n");
    EXPECT_LEGEND(model, WHOLE, "B:0/1@1 A:0/0@4");
}

static struct ccviz_error *tell_of_a_late_and_brief_core(void *context, struct event_sink *sink)
{
    (void)context;
    const struct event events[] = {
        SWITCH(0, 0, TID_IDLE, LEFT_PREEMPTED, TID('A')),
        SWITCH(3, 0, TID('A'), LEFT_SLEEPING, TID_IDLE),
        SWITCH(5, 1, TID('A'), LEFT_SLEEPING, TID('B')),
        SWITCH(10, 0, TID_IDLE, LEFT_PREEMPTED, TID('C')),
    };
    facts_note_time(sink->facts, 1, MS(2));
    facts_note_time(sink->facts, 1, MS(6));
    for (size_t i = 0; i < COUNT_OF(events); i++) {
        facts_note_time(sink->facts, events[i].core, events[i].time_ns);
        sink_emit(sink, &events[i]);
    }
    return NULL;
}

TEST(edge_slices_reach_as_far_as_the_core_was_recorded_and_overlap_nothing)
{
    AUTO_MODEL struct model *model = NULL;
    EXPECT_OK(model_build("paper", tell_of_a_late_and_brief_core, NULL, &model));
    EXPECT_INT(model->threads.items[thread_with_tid(model, TID('A'))].run_ns, MS(3 + 2));
    EXPECT_INT(model->threads.items[thread_with_tid(model, TID('B'))].run_ns, MS(1));
    EXPECT_INT(core_occupant_at(model, 1, MS(2.5)), OCCUPANT_UNOBSERVED);
    EXPECT_INT(core_occupant_at(model, 1, MS(8)), OCCUPANT_UNOBSERVED);
    EXPECT_NEAR(field(model, WHOLE, "utilization_percent").real, 100.0 * 6 / 13, 1e-9);
    CU_ASSERT_TRUE(field(model, WHOLE, "complete").integer);
}

static void target_a(struct event_sink *sink)
{
    sink->facts->has_target = true;
    sink_emit(sink, &(struct event){0, EVENT_TARGET, .core = NO_CORE, .tid = TID('A')});
    sink_emit(sink,
              &(struct event){0, EVENT_PROCESS, .core = NO_CORE, .tid = TID('A'), .other_tid = TID('A')});
}

TEST(a_recorded_program_lists_its_own_tree_unless_others_are_asked_for)
{
    AUTO_MODEL struct model *model = model_from_story((struct story){
        "core 0: A B C D .\n",
        STORY_EVENTS({MS(0.5), EVENT_FORK, FORK_THREAD, 0, TID('B'), .other_tid = TID('A')},
                     {MS(1.5), EVENT_FORK, FORK_PROCESS, 0, TID('C'), .other_tid = TID('B')}),
        target_a,
    });
#define NAMING(kind, pattern) ((struct selection_request){.kind = {(const char *[]){pattern}, 1}})
    EXPECT_LEGEND(model, WHOLE, "A:0/1@1 B:0/1@1 C:0/1@1");
    EXPECT_LEGEND(model, (struct selection_request){.all = true}, "A:0/1@1 B:0/1@1 C:0/1@1 D:0/1@1");
    EXPECT_LEGEND(model, NAMING(processes, "A"), "A:0/1@1 B:0/1@1");
    EXPECT_LEGEND(model, NAMING(processes, "103"), "C:0/1@1");
    EXPECT_LEGEND(model, NAMING(threads, "[B-D]"), "B:0/1@1 C:0/1@1");
    EXPECT_LEGEND(model, NAMING(threads, "D"), "D:0/1@1");
    AUTO_SELECTION struct selection none = {0};
    EXPECT_ERROR(selection_resolve(model, &NAMING(threads, "nobody"), &none), "matches nothing");
#undef NAMING
}
