// A model gives the same rows whatever its chunks' size, in memory and from an index. The reference is one
// chunk.
#include "analyzer/model/cursors.h"
#include "analyzer/model/index/index_file.h"
#include "analyzer/model/invariants.h"
#include "base/buffer.h"
#include "base/file.h"
#include "tests/unit/all_rows.h"
#include "tests/unit/chance.h"

#include <unistd.h>

static int open_file(void *context, bool *keeps)
{
    (void)context;
    *keeps = true;
    return temporary_file_open();
}

// With next to no memory, so that every part is read back whenever it is needed.
static struct model *paged_model(struct chance chance, size_t chunk_rows)
{
    struct model *model = model_new("chance");
    model->store->asked_chunk_rows = chunk_rows;
    model->store->budget_bytes = 4096;
    index_begin(model, (struct index_home){open_file});
    EXPECT_OK(model_fill(model, tell_at_random, &chance));
    return model;
}

static void expect_alike(const struct model *model, uint64_t seed, const char *expected)
{
    AUTO_FREE char *actual = describe_all_rows(model, seed);
    CU_ASSERT(strcmp(actual, expected) == 0);
    EXPECT_OK(model_check(model));
}

TEST(any_chunk_size_gives_the_same_rows_in_memory_and_from_an_index)
{
    static const size_t sizes[] = {1, 2, 7, 40};
    for (uint64_t seed = 0; seed < 48; seed++) {
        const struct chance chance = {seed << 20 | seed, 200, seed % 5 ? 6 : 25, seed % 3, true};
        struct chance told = chance;
        AUTO_MODEL struct model *whole = random_model(&told),
                                *paged = paged_model(chance, sizes[seed % COUNT_OF(sizes)]);
        EXPECT_INT(whole->store->chunks.count, 1);
        CU_ASSERT(paged->store->chunks.count > 4);
        AUTO_FREE char *expected = describe_all_rows(whole, seed);
        expect_alike(paged, seed, expected);

        struct trace_identity identity = {seed};
        AUTO_CLOSE int index = dup(index_complete(paged, &identity));
        CU_ASSERT_PTR_NULL(index_open("chance", &index, &(struct trace_identity){seed + 1},
                                      (struct index_remedy){NULL, ""}));
        AUTO_MODEL struct model *reopened =
            index_open("chance", &index, &identity, (struct index_remedy){NULL, ""});
        CU_ASSERT_PTR_NOT_NULL_FATAL(reopened);
        expect_alike(reopened, seed, expected);
    }
}

static struct model *tell_again(const char *path, size_t chunk_rows)
{
    return paged_model((struct chance){strtoul(path, NULL, 10), 300, 6, true, true}, chunk_rows);
}

static struct model *damaged_index(struct index_remedy remedy)
{
    AUTO_MODEL struct model *paged = tell_again(remedy.path, 20);
    struct trace_identity identity = {0};
    AUTO_CLOSE int index = dup(index_complete(paged, &identity));
    const struct part *segment = paged->store->cores.items[1].segments.items[3];
    EXPECT_INT(pwrite(index, "junk", 4, segment->stored_at + segment->stored_size / 2), 4);
    return index_open("chance", &index, &identity, remedy);
}

TEST(a_part_that_turns_out_damaged_is_made_again_from_the_trace)
{
    AUTO_MODEL struct model *sound = tell_again("5", 20),
                            *mended = damaged_index((struct index_remedy){tell_again, "5"});
    AUTO_FREE char *expected = describe_all_rows(sound, 1);
    expect_alike(mended, 1, expected);
}

TEST(a_part_that_cannot_be_made_again_makes_the_result_incomplete)
{
    AUTO_MODEL struct model *model = damaged_index((struct index_remedy){NULL, "5"});
    CU_ASSERT(!model_lost_rows(model));
    free(describe_all_rows(model, 1));
    CU_ASSERT(model_lost_rows(model));
}

TEST(a_wake_up_is_a_row_that_both_threads_lead_to)
{
    AUTO_MODEL struct model *model = model_from_story((struct story){
        "core 0: A A A A A A\n"
        "core 1: B . . B . B\n",
        STORY_EVENTS(
            {MS(2), EVENT_WAKE, WAKE_WAKING, 0, TID('B'), .other_tid = TID('A'), .target_core = 1, true},
            {MS(2.5), EVENT_WAKE, WAKE_WAKEUP, 1, TID('B')},
            {MS(4.5), EVENT_WAKE, WAKE_WAKING, 1, TID('B'), .context = WAKE_IN_SOFT_INTERRUPT})});
    uint32_t a = thread_with_tid(model, TID('A')), b = thread_with_tid(model, TID('B'));
    struct wake_cursor by_a = wakes_by(model, a, ALL_TIME), of_b = wakes_of(model, b, ALL_TIME);
    const struct wake *wake = row_next(&by_a);
    CU_ASSERT(wake && wake->time_ns == MS(2) && wake->wakee == b && wake->core == 0 &&
              wake->target_core == 1);
    CU_ASSERT_PTR_NULL(row_next(&by_a));
    wake = row_next(&of_b);
    CU_ASSERT(wake && wake->waker == a);
    wake = row_next(&of_b);
    CU_ASSERT(wake && wake->time_ns == MS(4.5) && wake->waker == OCCUPANT_IDLE &&
              wake->target_core == NO_CORE && wake->context == WAKE_IN_SOFT_INTERRUPT);
    CU_ASSERT_PTR_NULL(row_next(&of_b));
}

TEST(the_invariants_check_sees_a_thread_on_two_cores)
{
    AUTO_MODEL struct model *model = model_from("core 0: A A A .\n"
                                                "core 1: . B . .\n");
    struct part *segment = model->store->cores.items[1].segments.items[0];
    for (struct packed_slice *slice = segment->rows;
         slice < (struct packed_slice *)segment->rows + segment->count; slice++)
        if (slice->occupant == thread_with_tid(model, TID('B')))
            slice->occupant = thread_with_tid(model, TID('A'));
    EXPECT_ERROR(model_check(model), "breaks an invariant");
}

// The fixture counts as large only in tiny chunks.
TEST(a_recording_carries_its_index_and_a_copy_opens_from_it)
{
    AUTO_BUFFER struct buffer before = {0}, after = {0};
    EXPECT_OK(file_read("tests/fixtures/server-free.dat", &before));
    AUTO_FREE char *path = string_format("%s/ccviz-test-XXXXXX", temporary_folder());
    AUTO_CLOSE int file = mkstemp(path);
    CU_ASSERT_FATAL(write_fully(file, before.bytes, before.size));
    AUTO_MODEL struct model *read = NULL, *opened = NULL;
    EXPECT_OK(model_open(path, &(struct read_options){0}, &read));
    setenv("CCVIZ_CHUNK_ROWS", "300", true);
    EXPECT_OK(model_index_recording(path, NULL));
    unsetenv("CCVIZ_CHUNK_ROWS");
    EXPECT_OK(file_read(path, &after));
    unlink(path);
    CU_ASSERT(after.size > before.size && memcmp(before.bytes, after.bytes, before.size) == 0);
    EXPECT_OK(model_open(test_file(after.bytes, after.size), &(struct read_options){0}, &opened));
    CU_ASSERT(read->store->chunks.count == 1 && opened->store->chunks.count > 2);
    EXPECT_INT(opened->sample_count, read->sample_count);
    AUTO_FREE char *expected = describe_all_rows(read, 1);
    expect_alike(opened, 1, expected);
}
