// The viewer's server, without a socket: who is let in, what a request may hold, and which files are source.
#include "tests/unit/story.h"
#include "viewer/server/answers/stacks.h"
#include "viewer/server/json.h"
#include "viewer/server/outline.h"
#include "viewer/server/routes.h"
#include "viewer/server/source_guard.h"

static unsigned status_of(const char *method, const char *host, const char *target)
{
    AUTO_MODEL struct model *model = model_from("core 0: A A . B\n"
                                                "core 1: . . A .\n");
    AUTO_SELECTION struct selection selection = select_from(model, (struct selection_request){0});
    AUTO_VIEWER struct viewer viewer = {{{model, &selection}}, 1};
    viewer_start(&viewer);
    AUTO_RESPONSE struct response response = {0};
    const char *address = visit_admit("secret", (struct visit){method, host, target}, &response);
    if (address)
        response = route(&viewer, address);
    return response.status;
}

TEST(only_a_loopback_name_is_answered)
{
    const char *good[] = {"127.0.0.1:8080", "localhost", "LOCALHOST:1", "[::1]:80"};
    const char *bad[] = {NULL,
                         "",
                         "example.test",
                         "localhost.example.test",
                         "127.0.0.1.example.test:80",
                         "127.0.0.1:80@example.test",
                         "127.0.0.10"};
    for (size_t i = 0; i < COUNT_OF(good); i++)
        EXPECT_INT(status_of("GET", good[i], "/secret/"), 200);
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        EXPECT_INT(status_of("GET", bad[i], "/secret/"), 403);
}

TEST(every_address_needs_the_whole_token)
{
    const char *targets[] = {"",        "/",       "/main.js",  "/api/trace",
                             "/secre/", "/secret", "/secrets/", "/Secret/api/trace"};
    for (size_t i = 0; i < COUNT_OF(targets); i++)
        EXPECT_INT(status_of("GET", "localhost", targets[i]), 403);
    EXPECT_INT(status_of("GET", "localhost", "/secret/api/trace"), 200);
    EXPECT_INT(status_of("POST", "localhost", "/secret/api/trace"), 405);
    EXPECT_INT(status_of("GET", "localhost", "/secret/../Makefile"), 404);
}

TEST(what_the_trace_lacks_is_a_bad_request)
{
    const char *addresses[] = {
        "api/table?view=legend&trace=1",
        "api/table?view=compare",
        "api/table?view=nothing",
        "api/table?view=legend&sort=nothing",
        "api/detail?view=cores&core=2",
        "api/detail?view=threads&thread=7",
        "api/detail?view=threads",
        "api/chart?view=cores&columns=0",
        "api/chart?view=cores&columns=4096&count=65536",
        "api/save?view=legend&format=html",
    };
    for (size_t i = 0; i < COUNT_OF(addresses); i++) {
        AUTO_FREE char *target = string_format("/secret/%s", addresses[i]);
        EXPECT_INT(status_of("GET", "localhost", target), 400);
    }
}

static struct ccviz_error *parse(const char *query)
{
    AUTO_REQUEST struct request request = {0};
    return request_parse(&request, query);
}

TEST(a_request_is_unescaped_and_bounded)
{
    AUTO_REQUEST struct request request = {0};
    EXPECT_OK(request_parse(&request, "search=a+b%2B%26&threads=5,7-9&start=0&end=10"));
    EXPECT_TEXT(request.search, "a b+&");
    EXPECT_INT(request.core, NOT_GIVEN);
    for (uint32_t id = 0; id < 12; id++)
        EXPECT_INT(id_list_has(&request.threads, id), id == 5 || (id >= 7 && id <= 9));

    EXPECT_ERROR(parse("columns=4097"), "columns");
    EXPECT_ERROR(parse("first=-1"), "first");
    EXPECT_ERROR(parse("threads=9,5"), "threads");
    EXPECT_ERROR(parse("threads=9-5"), "threads");
    EXPECT_ERROR(parse("start=5"), "a later end");
    EXPECT_ERROR(parse("start=5&end=5"), "a later end");
    EXPECT_ERROR(parse("file=main.c"), "no parameter");
}

TEST(source_is_served_only_from_the_allowed_folders)
{
    struct text_list usr = {(const char *[]){"/usr"}, 1}, none = {0};
    CU_ASSERT(source_may_be_served(&usr, "/usr/include/stdio.h"));
    CU_ASSERT(!source_may_be_served(&none, "/usr/include/stdio.h"));
    CU_ASSERT(!source_may_be_served(&usr, "/usr2/main.c"));
    CU_ASSERT(!source_may_be_served(&usr, "/usr/key.pem"));
    CU_ASSERT(!source_may_be_served(&usr, "/usr/a.c/passwords"));
    CU_ASSERT(!source_may_be_served(&usr, "/usr/.private/main.c"));
    AUTO_FREE char *here = realpath(".", NULL), *mine = string_format("%s/src/main.cpp", here);
    CU_ASSERT(source_may_be_served(&none, mine));
}

TEST(columns_that_look_alike_are_packed_once)
{
    AUTO(track_free) struct track track = {0};
    for (int column = 0; column < 300; column++) {
        array_push(&track.bands, {7, 0x102030, 0.2F, BAND_THREAD});
        array_push(&track.bands, {8, 0, 0, BAND_THREAD});
        array_push(&track.bands, {9, 0xffffff, 0.8F, BAND_OTHER});
        track_end_column(&track);
    }
    track_end_column(&track);
    AUTO_BUFFER struct buffer bytes = {0};
    stacks_pack(&track, &bytes);
    const uint8_t expected[] = {
        44, 1, 2,                                        // 300 columns of two bands
        7,  0, 0, 0, 0x10, 0x20, 0x30, BAND_THREAD, 51,  // a fifth
        9,  0, 0, 0, 0xff, 0xff, 0xff, BAND_OTHER,  204, // the rest
        1,  0, 0,                                        // an idle column
    };
    CU_ASSERT(bytes.size == sizeof expected && memcmp(bytes.bytes, expected, sizeof expected) == 0);
}

TEST(base_64_is_that_of_rfc_4648)
{
    const char *encoded[] = {"", "Zg==", "Zm8=", "Zm9v", "Zm9vYg=="};
    for (size_t size = 0; size < COUNT_OF(encoded); size++) {
        AUTO_BUFFER struct buffer text = {0};
        add_base64(&text, "foob", size);
        EXPECT_TEXT(buffer_string(&text), encoded[size]);
    }
}

// main calls parse and work; work calls hash and copy. The hot path is main, work, hash.
static void expect_rows(const char *query, const char *expected)
{
    const struct {
        const char *name;
        uint32_t depth;
        bool hot;
    } rows[] = {{"main", 0, true}, {"parse", 1}, {"read", 2},
                {"work", 1, true}, {"copy", 2},  {"hash", 2, true}};
    AUTO_TABLE struct table *table =
        table_new("tree", NULL, &(struct column){"name", "Name", COLUMN_TEXT, NULL, COLUMN_TREE}, 1);
    for (uint32_t i = 0; i < COUNT_OF(rows); i++) {
        struct row *row = table_add(table, cell_text(rows[i].name));
        *row = (struct row){i, rows[i].depth, rows[i].hot, row->slot};
    }
    AUTO_REQUEST struct request request = {0};
    EXPECT_OK(request_parse(&request, query));
    AUTO_OUTLINE struct outline outline = outline_new(table, &request);
    AUTO_BUFFER struct buffer names = {0};
    array_each (shown, &outline.rows)
        buffer_printf(&names, "%s ", rows[shown->row.id].name);
    EXPECT_TEXT(buffer_string(&names), expected);
}

TEST(a_tree_opens_only_as_far_as_asked)
{
    expect_rows("", "main ");
    expect_rows("unfold=1", "main parse read work copy hash ");
    expect_rows("hot=0", "main parse work copy hash ");
    expect_rows("find=2", "main parse read work ");
    expect_rows("search=COP", "main work copy ");
    expect_rows("search=nothing", "");
}

static struct result *result_of_bytes(size_t bytes)
{
    struct result *result = result_new();
    struct table *table =
        result_add_table(result, table_new("rows", NULL, &(struct column){"text", "Text", COLUMN_TEXT}, 1));
    AUTO_FREE char *text = memset(allocate(bytes + 1, 1), 'x', bytes);
    table_add(table, cell_text(text));
    return result;
}

TEST(the_cache_keeps_the_latest_results_that_fit)
{
    AUTO_VIEWER struct viewer viewer = {0};
    viewer_remember(&viewer, "small", result_of_bytes(1));
    viewer_remember(&viewer, "older", result_of_bytes(MOST_CACHED_BYTES / 2));
    CU_ASSERT(!viewer_trim(&viewer));
    viewer_remember(&viewer, "newer", result_of_bytes(MOST_CACHED_BYTES / 2));
    CU_ASSERT(viewer_trim(&viewer));
    CU_ASSERT(viewer_recall(&viewer, "newer") && viewer_recall(&viewer, "small"));
    CU_ASSERT(!viewer_recall(&viewer, "older"));
}
