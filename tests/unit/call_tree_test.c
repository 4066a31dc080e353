// The call tree and the flame graph's layout, on cases worked out on paper.
#include "analyzer/model/cursors.h"
#include "analyzer/profile/flame.h"
#include "base/bounds.h"
#include "base/buffer.h"
#include "tests/unit/profile_story.h"

#define SORTING                                                                         \
    SAMPLES({6, "_start;libc.so.6!start;main;libc.so.6!qsort;libc.so.6!msort;compare"}, \
            {2, "_start;libc.so.6!start;main;libc.so.6!qsort;libc.so.6!msort"},         \
            {1, "_start;libc.so.6!start;main;libc.so.6!write;kernel!sys_write"},        \
            {3, "libc.so.6!clone;libc.so.6!start_thread;worker"})

#define WHOLE_TREE ((struct tree_window){0})
#define USUAL_SHAPE ((struct tree_shape){0})

static void expect_tree(const struct story_profile *story, struct tree_shape shape, struct tree_window window,
                        const char *rows)
{
    AUTO_CALL_TREE struct call_tree calls = {0};
    call_tree_build(&calls, &story->profile, &shape);
    AUTO_RESULT struct result *result = call_tree_query(&calls, &window);
    EXPECT_ROWS(result_table(result, "calltree"), rows);
}

TEST(each_process_is_a_root)
{
    AUTO_STORY_PROFILE struct story_profile *story =
        story_profile(SAMPLES({1, "main;f"}, {2, "main;f", 'B'}, {1, NULL, 'B'}));
    expect_tree(story, USUAL_SHAPE, WHOLE_TREE,
                "B (PID 102) 3 0\n main 2 0\n  f 2 2\n [no stack] 1 1\n"
                "A (PID 101) 1 0\n main 1 0\n  f 1 1\n");
}

TEST(runs_of_external_frames_fold_and_no_total_changes)
{
    AUTO_STORY_PROFILE struct story_profile *story = story_profile(SORTING);
    expect_tree(story, USUAL_SHAPE, WHOLE_TREE,
                "A (PID 101) 12 0\n"
                " [External Code] 12 0\n"
                "  main 9 0\n"
                "   [External Code] 9 3\n"
                "    compare 6 6\n"
                "  worker 3 3\n");
    expect_tree(story, (struct tree_shape){.external = true},
                (struct tree_window){.limited = true, .depth = 1},
                "A (PID 101) 12 0\n _start 9 0\n clone 3 0\n");
    expect_tree(
        story, (struct tree_shape){.my_code = {(const char *[]){"ms*", "kernel"}, 2}}, WHOLE_TREE,
        "A (PID 101) 12 0\n [External Code] 12 3\n  msort 8 2\n   [External Code] 6 6\n  sys_write 1 1\n");
}

TEST(a_profile_with_no_code_of_the_user_is_not_folded)
{
    AUTO_STORY_PROFILE struct story_profile *story =
        story_profile(SAMPLES({2, "libc.so.6!read;kernel!sys_read"}));
    expect_tree(story, USUAL_SHAPE, WHOLE_TREE, "A (PID 101) 2 0\n read 2 0\n  sys_read 2 2\n");
}

TEST(a_root_merges_the_outermost_calls_of_its_function)
{
    AUTO_STORY_PROFILE struct story_profile *story =
        story_profile(SAMPLES({1, "main;a;f;g"}, {2, "main;b;f;g", 'B'}, {4, "main;f;f"}, {8, "main"}));
    expect_tree(story, (struct tree_shape){.rooted = true, .root = function_named(story, "f")}, WHOLE_TREE,
                "f 7 0\n f 4 4\n g 3 3\n");
}

TEST(an_inverted_tree_goes_from_the_innermost_frame_to_its_callers)
{
    AUTO_STORY_PROFILE struct story_profile *story =
        story_profile(SAMPLES({5, "main;a;f"}, {3, "main;b;f"}, {2, "main;a"}));
    expect_tree(story, (struct tree_shape){.inverted = true}, WHOLE_TREE,
                "A (PID 101) 10 0\n f 8 8\n  a 5 0\n   main 5 0\n  b 3 0\n   main 3 0\n a 2 2\n  main 2 0\n");
    expect_tree(story, (struct tree_shape){.inverted = true, .least_percent = 40}, WHOLE_TREE,
                "A (PID 101) 10 0\n f 8 8\n  a 5 0\n   main 5 0\n  b 3 0\n a 2 2\n");
}

TEST(the_hot_path_ends_where_a_function_does_as_much_as_its_heaviest_callee)
{
    AUTO_STORY_PROFILE struct story_profile *story =
        story_profile(SAMPLES({1, "main"}, {4, "main;a"}, {4, "main;a;x;y"}, {1, "main;b"}, {2, "main;b;z"}));
    expect_tree(story, USUAL_SHAPE, (struct tree_window){.limited = true, .hot_path = true},
                "A (PID 101) 12 0 *\n main 12 1 *\n  a 8 4 *\n   x 4 0\n  b 3 1\n");
    expect_tree(story, USUAL_SHAPE, (struct tree_window){.node = 6, .limited = true, .hot_path = true},
                "b 3 1 *\n z 2 2 *\n");
}

TEST(a_search_keeps_the_way_to_what_it_finds)
{
    AUTO_STORY_PROFILE struct story_profile *story =
        story_profile(SAMPLES({5, "main;a;Lock;spin"}, {3, "main;b"}, {1, "main;unlock"}));
    expect_tree(story, USUAL_SHAPE, (struct tree_window){.search = "lock"},
                "A (PID 101) 9 0\n main 9 0\n  a 5 0\n   Lock 5 0 *\n  unlock 1 1 *\n");
    expect_tree(story, USUAL_SHAPE, (struct tree_window){.least_percent = 50},
                "A (PID 101) 9 0\n main 9 0\n  a 5 0\n   Lock 5 0\n    spin 5 5\n");
}

static struct result *flame_of(const struct story_profile *story, struct flame_request request)
{
    AUTO_CALL_TREE struct call_tree calls = {0};
    call_tree_build(&calls, &story->profile, &USUAL_SHAPE);
    return flame_query(&calls, &request);
}

TEST(a_flame_puts_callees_on_their_callers_and_joins_the_narrow_ones)
{
    AUTO_STORY_PROFILE struct story_profile *story = story_profile(
        SAMPLES({10, "main;a"}, {2, "main;b"}, {4, "main;b;a"}, {1, "main;x"}, {1, "main;y"}, {2, "main"}));
    AUTO_RESULT struct result *flame = flame_of(story, (struct flame_request){TREE_TOP, 10, "a"});
    const struct table *frames = result_table(flame, "frames");
    EXPECT_ROWS(frames, "A (PID 101) 20 0 *\n main 20 2 *\n  a 10 10 *\n  b 6 2\n   a 4 4\n  [2 more] 2 0\n");
    EXPECT_NEAR(table_get(frames, &frames->rows.items[4], table_find_column(frames, "start")).real, 0.5,
                1e-9);
    EXPECT_NEAR(cell_of(frames, "b", "width").real, 0.3, 1e-9);
    EXPECT_NEAR(cell_of(frames, "[2 more]", "start").real, 0.8, 1e-9);
    EXPECT_INT(result_get(flame, "rows").integer, 4);
}

TEST(the_deepest_recursion_is_counted_once_and_drawn_within_bounds)
{
    AUTO_BUFFER struct buffer stack = {0};
    for (int depth = 0; depth < MAX_STACK_DEPTH; depth++)
        buffer_text(&stack, depth ? ";f" : "f");
    AUTO_STORY_PROFILE struct story_profile *story = story_profile(SAMPLES({3, stack.bytes}, {1, "f"}));
    EXPECT_INT(story->profile.functions[function_named(story, "f")].total.samples, 4);
    AUTO_RESULT struct result *flame = flame_of(story, (struct flame_request){TREE_TOP, 1000});
    EXPECT_INT(result_get(flame, "rows").integer, 200);
    CU_ASSERT(warns_of(flame, "depth of 200"));
}

// The simple way: each sample's stack, walked frame by frame.
static int64_t count_samples_with(const struct model *model, uint32_t function)
{
    int64_t count = 0;
    each_row (sample, samples_in(model, ALL_TIME)) {
        uint32_t stack = sample->stack;
        while (stack != NO_STACK && innermost_function(model, stack) != function)
            stack = model->facts.stacks.stacks.items[stack].caller;
        count += stack != NO_STACK;
    }
    return count;
}

static void expect_sound(const struct tree *tree, int64_t samples)
{
    EXPECT_INT(tree->nodes.items[TREE_TOP].cost.total.samples, samples);
    for (uint32_t node = 0; node < tree->nodes.count; node++) {
        int64_t sum = tree->nodes.items[node].cost.self.samples, previous = INT64_MAX;
        tree_each_child (child, tree, node) {
            CU_ASSERT(tree->nodes.items[child].parent == node &&
                      tree->nodes.items[child].cost.total.samples <= previous);
            sum += previous = tree->nodes.items[child].cost.total.samples;
        }
        EXPECT_INT(sum, tree->nodes.items[node].cost.total.samples);
    }
}

TEST(random_stacks_agree_with_the_simple_way_in_every_shape)
{
    enum {
        STACKS = 300
    };
    static const char *const frames[] = {"a:1", "a:2", "b", "c", "d", "libc.so.6!x", "libc.so.6!y"};
    uint64_t seed = 3;
    struct told_samples samples[STACKS + 1] = {0};
    struct buffer stacks[STACKS] = {0};
    for (size_t i = 0; i < STACKS; i++) {
        for (uint32_t depth = 1 + test_random(&seed, 9); depth--;)
            buffer_printf(&stacks[i], "%s%s", frames[test_random(&seed, COUNT_OF(frames))], depth ? ";" : "");
        samples[i] = (struct told_samples){1 + test_random(&seed, 4), stacks[i].bytes,
                                           (char)('A' + test_random(&seed, 3))};
    }
    AUTO_STORY_PROFILE struct story_profile *story = story_profile(samples);
    for (size_t i = 0; i < STACKS; i++)
        buffer_free(&stacks[i]);
    for (uint32_t function = 0; function < function_no_stack(story->model); function++) {
        int64_t count = count_samples_with(story->model, function);
        EXPECT_INT(story->profile.functions[function].total.samples, count);
        for (int bits = 0; bits < 8; bits++) {
            struct tree_shape shape = {
                .external = bits & 1, .inverted = bits & 2, .rooted = bits & 4, .root = function};
            AUTO_CALL_TREE struct call_tree calls = {0};
            call_tree_build(&calls, &story->profile, &shape);
            expect_sound(&calls.tree, shape.rooted ? count : (int64_t)story->model->sample_count);
        }
    }
}
