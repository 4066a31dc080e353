// Pages cut to a stretch, and traces recovered from spools. No kernel takes part.
#include "base/file.h"
#include "base/output.h"
#include "collector/recording/journal.h"
#include "collector/recording/page_trim.h"
#include "collector/recover.h"
#include "formats/dat/page_encoder.h"
#include "tests/unit/test.h"

#include <fcntl.h>
#include <libgen.h>
#include <sys/stat.h>
#include <unistd.h>

static const struct page_layout layout = {4096, 8};

// One page of switches at these times, after a loss of 5 events.
static struct buffer page_at(const int64_t *times_ns, size_t count)
{
    struct page_encoder encoder = {0};
    struct strings names = {0};
    page_encoder_add(&encoder, &(struct event){.kind = EVENT_LOST, .amount = 5}, &names);
    for (size_t i = 0; i < count; i++)
        page_encoder_add(
            &encoder, &(struct event){times_ns[i], EVENT_SWITCH, .tid = i + 1, .other_tid = i + 2}, &names);
    page_encoder_end_page(&encoder);
    buffer_free(&encoder.records);
    return encoder.pages;
}

// The third comes so late that a record which extends the time stands before it.
static const int64_t four_times_ns[] = {100, 200, 900000000, 900000100};

static void expect_trimmed(int64_t since_ns, int64_t until_ns, const char *expected)
{
    AUTO_BUFFER struct buffer bytes = page_at(four_times_ns, 4), told = {0};
    struct page_contents kept = page_trim(&layout, (uint8_t *)bytes.bytes, since_ns, until_ns);
    struct page page = page_open(&layout, (uint8_t *)bytes.bytes, layout.size);
    if (kept.events) {
        buffer_printf(&told, "%d kept, %d lost:", (int)kept.events, (int)page.lost_events);
        EXPECT_INT(kept.lost_events, page.lost_events);
    }
    for (size_t size; kept.events && page_next(&page, &size);)
        buffer_printf(&told, " %d", (int)page.time);
    EXPECT_TEXT(buffer_string(&told), expected);
}

TEST(a_trimmed_page_keeps_its_times_and_only_a_loss_that_borders_on_them)
{
    expect_trimmed(0, INT64_MAX, "4 kept, 5 lost: 100 200 900000000 900000100");
    expect_trimmed(100, 200, "2 kept, 5 lost: 100 200");
    expect_trimmed(101, 900000000, "2 kept, 0 lost: 200 900000000");
    expect_trimmed(201, INT64_MAX, "2 kept, 0 lost: 900000000 900000100");
    expect_trimmed(201, 300, "");
}

static void add_second(struct spool *spool, struct journal *journal, int64_t start_ns)
{
    AUTO_BUFFER struct buffer page = page_at((int64_t[]){start_ns + 1, start_ns + 2, start_ns + 3}, 3);
    spool_add_pages(spool, 0, 1, page.bytes, page.size);
    sink_emit(&journal->sink,
              &(struct event){start_ns + 2, EVENT_SAMPLE, .core = 1, .tid = 3, .stack = NO_STACK});
    journal_flush(journal);
}

// What a recorder leaves that is killed in its third second. Gives the spool's path.
static char *abandon_spool(const char *trace_path)
{
    struct trace_facts facts = {0};
    struct spool *spool = NULL;
    struct journal journal;
    struct dat_description description = {0};
    AUTO_BUFFER struct buffer packed = {0};
    EXPECT_OK(spool_create(&(struct record_options){trace_path}, &spool));
    page_encoder_describe(&description);
    dat_description_pack(&description, &packed);
    spool_add(spool, BLOCK_DESCRIPTION, packed.bytes, packed.size);
    journal_open(&journal, &facts, spool);
    journal_add_facts(&journal);
    for (int64_t second = 1; second <= 3; second++) {
        add_second(spool, &journal, second * 1000);
        if (second < 3)
            spool_commit(spool, 1000, second * 1000 + 999);
    }
    struct recovery too_soon = {0};
    EXPECT_ERROR(recover_trace(trace_path, NULL, &too_soon), "nothing to recover");
    char *path = string_copy(spool_path(spool));
    journal_close(&journal);
    spool_close(spool, true);
    dat_description_free(&description);
    facts_free(&facts);
    return path;
}

// In a folder of its own, with an earlier trace there.
static char *make_trace_path(void)
{
    AUTO_FREE char *folder = string_format("%s/ccviz-test-XXXXXX", getenv("TMPDIR") ?: "/tmp");
    char *path = string_format("%s/trace.dat", mkdtemp(folder));
    AUTO_BUFFER struct buffer earlier = {0};
    buffer_text(&earlier, "earlier");
    EXPECT_OK(output_save(path, &earlier));
    return path;
}

static void expect_only_traces_left(char *path)
{
    AUTO_FREE char *old = string_format("%s.old", path);
    unlink(old);
    unlink(path);
    EXPECT_INT(rmdir(dirname(path)), 0);
}

TEST(recovery_gives_what_was_committed_and_removes_the_spool)
{
    AUTO_FREE char *path = make_trace_path();
    AUTO_FREE char *spool = abandon_spool(path);
    struct recovery recovery = {0};
    EXPECT_OK(recover_trace(path, NULL, &recovery));
    EXPECT_INT(recovery.outcome.duration_ns, 1999);
    EXPECT_INT(recovery.outcome.events, 6);
    EXPECT_INT(recovery.outcome.lost_events, 10);
    EXPECT_INT(recovery.outcome.samples, 2);
    AUTO_FREE char *earlier = file_text("%s.old", path);
    EXPECT_TEXT(earlier ?: "", "earlier");
    facts_free(&recovery.facts);
    free(recovery.path);
    expect_only_traces_left(path);
}

TEST(an_older_recording_never_displaces_a_newer_trace)
{
    AUTO_FREE char *path = make_trace_path();
    for (int round = 1; round <= 2; round++) {
        AUTO_FREE char *spool = abandon_spool(path);
        struct timespec then = {time(NULL) - (time_t)round * 100};
        EXPECT_INT(utimensat(AT_FDCWD, spool, (struct timespec[]){then, then}, 0), 0);
        struct recovery recovery = {0};
        EXPECT_OK(recover_trace(path, NULL, &recovery));
        AUTO_FREE char *expected = string_format("%s.recovered-%d", path, round),
                       *kept = file_text("%s", path);
        EXPECT_TEXT(recovery.path, expected);
        EXPECT_TEXT(kept ?: "", "earlier");
        facts_free(&recovery.facts);
        free(recovery.path);
    }
    for (int round = 1; round <= 2; round++) {
        AUTO_FREE char *recovered = string_format("%s.recovered-%d", path, round);
        EXPECT_INT(unlink(recovered), 0);
    }
    expect_only_traces_left(path);
}

// Most of a spool is room that is never read, so the damage goes where there is something.
static void damage(const char *spool, uint64_t *seed)
{
    AUTO_BUFFER struct buffer bytes = {0};
    EXPECT_OK(file_read(spool, &bytes));
    AUTO_ARRAY ARRAY(size_t) used = {0};
    for (size_t at = 0; at < bytes.size; at++)
        if (bytes.bytes[at] && at % 4096 < 256)
            array_push(&used, at);
    FILE *file = fopen(spool, "r+");
    for (int blows = 0; used.count && blows < 3; blows++) {
        fseek(file, used.items[test_random(seed, used.count)] + test_random(seed, 4), SEEK_SET);
        fputc(test_random(seed, 256), file);
    }
    fclose(file);
}

TEST(a_damaged_spool_gives_a_trace_or_an_error_that_names_it)
{
    AUTO_FREE char *path = make_trace_path();
    uint64_t seed = 1;
    for (int round = 0; round < 40; round++) {
        AUTO_FREE char *spool = abandon_spool(path);
        damage(spool, &seed);
        struct recovery recovery = {0};
        AUTO_ERROR struct ccviz_error *error = recover_trace(path, NULL, &recovery);
        CU_ASSERT(!error || strstr(error->message, spool));
        EXPECT_INT(unlink(spool), error ? 0 : -1);
        unlink(recovery.path);
        facts_free(&recovery.facts);
        free(recovery.path);
    }
    expect_only_traces_left(path);
}

// The values were worked out in Python, from the definition in docs/trace-file.md.
TEST(the_hash_of_a_source_file_is_the_one_that_traces_hold)
{
    CU_ASSERT_EQUAL(source_hash("", 0), 0x4155da4c9a5cac7c);
    CU_ASSERT_EQUAL(source_hash("int main(void) {}\n", 18), 0x8eec4e3052b1268b);
}
