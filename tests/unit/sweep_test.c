// A sweep, and the sums that ride on it, against the plain ways: a walk of each thread, counting and sorting.
#include "analyzer/model/store/store.h"
#include "analyzer/threads/core_waits.h"
#include "analyzer/threads/threads_view.h"
#include "analyzer/waits/queries.h"
#include "base/buffer.h"
#include "base/ledger.h"
#include "base/percentiles.h"
#include "render/terminal/print.h"
#include "tests/unit/chance.h"

static struct model *chunked_model(uint64_t seed, size_t chunk_rows)
{
    struct chance chance = {seed << 20 | seed, 400, seed % 5 ? 6 : 25, seed % 3, true};
    struct model *model = model_new("chance");
    model->store->asked_chunk_rows = chunk_rows;
    EXPECT_OK(model_fill(model, tell_at_random, &chance));
    return model;
}

static struct interval random_range(const struct model *model, uint64_t *seed)
{
    int64_t start_ns = (int64_t)test_random(seed, model->end_ns / 50 + 1) * 50;
    int64_t end_ns = start_ns + 1 + (int64_t)test_random(seed, 400) * 50;
    return (struct interval){start_ns, MIN(end_ns, model->end_ns + 1)};
}

struct telling {
    const struct model *model;
    struct interval range;
    struct buffer *texts; // by thread
    size_t waits_with_moves_at_hand;
};

static bool put_part(void *text, const struct wait_part *part)
{
    buffer_printf(text, " %ld-%ld on %u behind %u %d", (long)part->during.start_ns, (long)part->during.end_ns,
                  part->core, part->holder, part->throttled);
    return true;
}

static bool put_stretch(struct buffer *text, const struct stretch *stretch)
{
    buffer_printf(text, "\n%ld-%ld state %u by %u cores %u %u %u slice %d %ld", (long)stretch->start_ns,
                  (long)stretch->end_ns, stretch->state, stretch->cause, stretch->core,
                  stretch->previous_core, stretch->waker_core, stretch->has_slice,
                  (long)stretch->slice.end_ns);
    return stretch->state == STATE_WOKEN || stretch->state == STATE_PREEMPTED;
}

static void put_swept(void *context, struct sweep *sweep, uint32_t thread, const struct stretch *stretches,
                      size_t count)
{
    struct telling *telling = context;
    for (const struct stretch *stretch = stretches; stretch < stretches + count; stretch++) {
        if (!put_stretch(&telling->texts[thread], stretch))
            continue;
        swept_wait_parts_visit(telling->model, sweep, thread, stretch, telling->range, put_part,
                               &telling->texts[thread]);
        const struct migration *move = NULL;
        sweep_migration(sweep, thread, (struct interval){stretch->start_ns, stretch->end_ns}, 0, &move);
        telling->waits_with_moves_at_hand += move != NULL;
    }
}

static void expect_sweep_like_walks(struct telling *telling, uint64_t *seed)
{
    const struct model *model = telling->model;
    struct interval range = telling->range;
    AUTO_FREE bool *chosen = allocate(model->threads.count, sizeof *chosen);
    AUTO_FREE struct buffer *texts = telling->texts = allocate(model->threads.count, sizeof *texts);
    for (uint32_t thread = FIRST_THREAD; thread < model->threads.count; thread++)
        chosen[thread] = test_random(seed, 5);
    states_sweep(model, chosen, range, ONE_BY_ONE, put_swept, telling);
    for (uint32_t thread = FIRST_THREAD; thread < model->threads.count; thread++) {
        AUTO_BUFFER struct buffer walked = {0}, swept = texts[thread];
        struct stretch stretch;
        for (struct state_walk walk = state_walk(model, thread, range.start_ns, range.end_ns);
             chosen[thread] && state_next(&walk, &stretch);)
            if (put_stretch(&walked, &stretch))
                wait_parts_visit(model, thread, &stretch, range, put_part, &walked);
        EXPECT_TEXT(buffer_string(&swept), buffer_string(&walked));
    }
}

TEST(a_sweep_gives_each_thread_the_stretches_and_the_holders_that_a_walk_does)
{
    static const size_t sizes[] = {1, 3, 40, 150, 1000};
    struct telling telling = {0};
    for (uint64_t story = 0, seed = 0; story < 120; story++) {
        AUTO_MODEL struct model *model = chunked_model(story, sizes[story / 5 % COUNT_OF(sizes)]);
        telling.model = model;
        for (int turn = 0; turn < 6; turn++) {
            telling.range = turn ? random_range(model, &seed) : (struct interval){0, model->end_ns + 1};
            expect_sweep_like_walks(&telling, &seed);
        }
        CU_ASSERT(!model_lost_rows(model));
    }
    CU_ASSERT(telling.waits_with_moves_at_hand > 100);
}

static char *threads_json(const struct model *model, const struct selection *selection,
                          struct kept_sums *kept)
{
    AUTO_RESULT struct result *result = threads_query_keeping(model, selection, kept);
    struct buffer json = {0};
    print_json(&json, result);
    return buffer_steal(&json);
}

TEST(kept_sums_change_no_figure_of_any_range_or_pick_even_once_their_room_is_used_up)
{
    for (uint64_t story = 0, seed = 0; story < 30; story++) {
        AUTO_MODEL struct model *model = chunked_model(story, 10 + 3 * story);
        AUTO_SELECTION struct selection given =
            select_from(model, (struct selection_request){.cores = story % 4 ? NULL : "0-2"});
        struct kept_sums *kept = kept_sums_new(model, &given, story % 7 ? 1 << 20 : 3000);
        CU_ASSERT_PTR_NOT_NULL_FATAL(kept);
        for (int turn = 0; turn < 8; turn++) {
            struct selection asked = given;
            AUTO_FREE bool *picks = asked.threads = allocate(model->threads.count, sizeof *picks);
            for (uint32_t thread = FIRST_THREAD; thread < model->threads.count; thread++)
                picks[thread] = given.threads[thread] && (turn % 2 || test_random(&seed, 2));
            struct interval range = turn == 3 ? selection_range(&given) : random_range(model, &seed);
            asked.start_ns = range.start_ns;
            asked.end_ns = range.end_ns;
            AUTO_FREE char *expected = threads_json(model, &asked, NULL),
                           *actual = threads_json(model, &asked, kept);
            EXPECT_TEXT(actual, expected);
        }
        kept_sums_free(kept);
    }
}

static void expect_first_rows(struct result *whole, struct result *cut, const char *key, size_t rows)
{
    AUTO_BUFFER struct buffer expected = {0}, actual = {0};
    table_keep_rows(result_table(whole, key), 0, rows);
    CU_ASSERT(result_table(whole, key)->rows_left_out > rows);
    print_json(&expected, whole);
    print_json(&actual, cut);
    EXPECT_TEXT(actual.bytes, expected.bytes);
    result_free(whole);
    result_free(cut);
}

TEST(a_table_that_is_cut_short_has_the_whole_ones_first_rows_and_counts_the_rest)
{
    AUTO_MODEL struct model *model = random_model(&(struct chance){3, 3000, 25, false, true});
    AUTO_SELECTION struct selection selection = select_from(model, (struct selection_request){0});
    expect_first_rows(locks_query(model, &selection, 0), locks_query(model, &selection, 3), "handovers", 3);
    struct result *whole = NULL, *cut = NULL;
    EXPECT_OK(path_query(model, &selection, (struct segment_limits){100000}, 1, &whole));
    EXPECT_OK(path_query(model, &selection, (struct segment_limits){100000, 3}, 1, &cut));
    expect_first_rows(whole, cut, "segments", 3);
}

TEST(a_ledger_finds_the_leader_that_counting_does)
{
    enum {
        KEYS = 300
    };
    for (uint64_t round = 0, seed = 0; round < 200; round++) {
        ledger by_sight = {0}, by_arrival = {0};
        int64_t sums[KEYS] = {0};
        uint32_t seen[1000] = {0};
        uint32_t first_there = 0, keys = 1 + test_random(&seed, KEYS);
        for (size_t i = 0, count = 1 + test_random(&seed, COUNT_OF(seen)); i < count; i++) {
            uint32_t key = test_random(&seed, keys);
            ledger_add(&by_sight, FIRST_SEEN, key << 12, 1);
            ledger_add(&by_arrival, FIRST_TO_GET_THERE, key << 12, 1);
            seen[i] = key;
            first_there = ++sums[key] > sums[first_there] ? key : first_there;
        }
        size_t first_seen = 0;
        while (sums[seen[first_seen]] < sums[first_there])
            first_seen++;
        struct ledger_entry leader = ledger_take_largest(&by_arrival, FIRST_TO_GET_THERE);
        EXPECT_INT(leader.key >> 12, first_there);
        EXPECT_INT(leader.amount, sums[first_there]);
        EXPECT_INT(ledger_take_largest(&by_sight, FIRST_SEEN).key >> 12, seen[first_seen]);
    }
}

static int compare_durations(const void *left, const void *right)
{
    return COMPARE(*(const int64_t *)left, *(const int64_t *)right);
}

TEST(the_percentiles_of_several_lists_are_those_of_their_sorted_values)
{
    for (uint64_t scale = 0, seed = 0; scale < 46; scale += 3) {
        AUTO_ARRAY duration_list all = {0};
        duration_list lists[3] = {0};
        for (int i = 0; i < 1000; i++) {
            array_push(&all, (int64_t)test_random(&seed, scale ? 100000 : 90) << scale);
            array_push(&lists[i % 2 * 2], *array_last(&all));
        }
        struct percentiles found = percentiles_of_lists(lists, COUNT_OF(lists));
        array_sort(&all, compare_durations);
        EXPECT_INT(found.median_ns, all.items[499]);
        EXPECT_INT(found.p99_ns, all.items[989]);
        array_free(&lists[0]);
        array_free(&lists[2]);
    }
}
