// Where the Hot Path ends, and what counts as the user's code on the way.
#include "analyzer/profile/my_code.h"
#include "tests/unit/profile_story.h"

static struct table *hot_path_of(const struct story_profile *story)
{
    AUTO_CALL_TREE struct call_tree calls = {0};
    call_tree_build(&calls, &story->profile, &(struct tree_shape){0});
    return hot_path_table(&calls);
}

TEST(the_hot_path_ends_in_the_call_out_that_costs_most)
{
    AUTO_STORY_PROFILE struct story_profile *story = story_profile(
        SAMPLES({5, "libc.so.6!start;main;libz.so.1!deflate;libz.so.1!longest_match"},
                {2, "libc.so.6!start;main;libz.so.1!deflate"}, {3, "libc.so.6!start;main;libc.so.6!write"}));
    AUTO_TABLE struct table *path = hot_path_of(story);
    EXPECT_ROWS(path, "A (PID 101) 10 0\n [External Code] 10 0\n  main 10 0\n   deflate (libz) 7 7 *\n");
}

TEST(the_hot_path_does_not_end_in_a_library_that_calls_back)
{
    AUTO_STORY_PROFILE struct story_profile *story = story_profile(SAMPLES(
        {6, "main;libc.so.6!qsort;libc.so.6!merge"}, {1, "main;libc.so.6!qsort;libc.so.6!merge;compare"}));
    AUTO_TABLE struct table *path = hot_path_of(story);
    EXPECT_ROWS(path, "A (PID 101) 7 0\n main 7 0\n  [External Code] 7 0\n   merge (libc) 6 6 *\n");
}

TEST(the_hot_path_goes_past_a_library_s_unnamed_frames)
{
    AUTO_STORY_PROFILE struct story_profile *story = story_profile(
        SAMPLES({6, "main;libev.so!loop;libev.so!libev.so+0x10;libc.so.6!epoll_wait;kernel!schedule"},
                {1, "main;libev.so!loop;serve"}));
    AUTO_TABLE struct table *path = hot_path_of(story);
    EXPECT_ROWS(path, "A (PID 101) 7 0\n main 7 0\n  [External Code] 7 0\n   epoll_wait (libc) 6 6 *\n");
}

TEST(a_stack_with_none_of_my_code_is_not_folded_on_the_hot_path)
{
    AUTO_STORY_PROFILE struct story_profile *story = story_profile(
        SAMPLES({6, "libc.so.6!start;libgc.so!collect;libgc.so!mark"}, {1, "libc.so.6!start;main"}));
    AUTO_TABLE struct table *path = hot_path_of(story);
    EXPECT_ROWS(path, "A (PID 101) 7 0\n [External Code] 7 0\n  collect 6 0\n   mark (libgc) 6 6 *\n");
}

TEST(the_hot_path_merges_the_processes_of_one_program)
{
    AUTO_STORY_PROFILE struct story_profile *story =
        story_profile(SAMPLES({3, "main;serve"}, {3, "main;serve", 'B'}, {5, "main;log", 'C'}));
    struct thread *threads = story->model->threads.items;
    threads[thread_with_tid(story->model, TID('B'))].name =
        threads[thread_with_tid(story->model, TID('A'))].name;
    AUTO_TABLE struct table *path = hot_path_of(story);
    EXPECT_ROWS(path, "A (2 processes) 6 0\n main 6 0\n  serve 6 6 *\n");
    CU_ASSERT_FALSE(cell_of(path, "serve", "pid").known);
}

TEST(a_toolchain_s_own_dependencies_are_not_my_code)
{
    const char *const files[] = {"/src/app/main.rs", "/rust/deps/hashbrown-0.14.5/src/raw/mod.rs"};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        story_source_file = files[i];
        AUTO_STORY_PROFILE struct story_profile *story = story_profile(SAMPLES({1, "find"}));
        AUTO_FREE bool *mine = my_code_find(story->model, (struct text_list){0});
        EXPECT_INT(mine[function_named(story, "find")], i == 0);
    }
    story_source_file = NULL;
}
