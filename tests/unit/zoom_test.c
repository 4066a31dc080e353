// The forms that --zoom takes, and the ticks of the axis that shows them.
#include "analyzer/model/zoom.h"
#include "base/buffer.h"
#include "render/canvas/ticks.h"
#include "tests/unit/story.h"

static struct model *ten_seconds(void)
{
    return model_from_story(
        (struct story){"core 0: A .\n", STORY_EVENTS({10 * NS_PER_S, EVENT_EXIT, .tid = TID('A')})});
}

TEST(each_form_of_range_means_what_it_says)
{
    static const struct {
        const char *text;
        int64_t start_ns, end_ns;
    } forms[] = {
        {"2.0-3.5s", 2000000000, 3500000000},
        {"200-350ms", 200000000, 350000000},
        {"1.5s-1800ms", 1500000000, 1800000000},
        {"2s-", 2000000000, 10000000001},
        {"-500ms", 0, 500000000},
        {"1-2", 1000000000, 2000000000},
        {"0.000000001-.5", 1, 500000000},
        {"3 µs – 4 us", 3000, 4000},
        {"9-60s", 9000000000, 60000000000},
    };
    AUTO_MODEL struct model *model = ten_seconds();
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        struct interval range;
        EXPECT_OK(zoom_resolve(model, forms[i].text, false, &range));
        EXPECT_INT(range.start_ns, forms[i].start_ns);
        EXPECT_INT(range.end_ns, forms[i].end_ns);
    }
}

TEST(a_wrong_range_names_the_forms_and_a_distant_one_the_span)
{
    static const char *const wrong[] = {"",      "-",    "2",           "2s",      "a-b",
                                        "1-2-3", "1..2", "1-2 parsecs", "1e3-2e3", "1,5-2"};
    for (size_t i = 0; i < COUNT_OF(wrong); i++)
        EXPECT_ERROR(zoom_check(wrong[i]), "2.0-3.5s, 200-350ms");
    EXPECT_ERROR(zoom_check("3-2"), "its end must come after its start");
    EXPECT_ERROR(zoom_check("1-99999999999999999999999"), "too large");
    AUTO_MODEL struct model *model = ten_seconds();
    EXPECT_ERROR(zoom_resolve(model, "11-12", false, &(struct interval){0}), "spans 0s-10s");
}

TEST(an_absolute_range_is_on_the_traces_clock)
{
    AUTO_MODEL struct model *model = ten_seconds();
    model->facts.span.first_ns = 7000 * NS_PER_S;
    struct interval range;
    EXPECT_OK(zoom_resolve(model, "7001.5-7002", true, &range));
    EXPECT_INT(range.start_ns, 1500000000);
    EXPECT_INT(range.end_ns, 2000000000);
    EXPECT_ERROR(zoom_resolve(model, "1-2", true, &range), "spans 7000s-7010s");
    EXPECT_ERROR(zoom_resolve(model, "7001-7002", false, &range), "add --absolute");
}

static void name_marks(struct event_sink *sink)
{
    strings_intern(&sink->facts->strings, "outer");
    strings_intern(&sink->facts->strings, "inner");
}

TEST(a_mark_selects_its_span)
{
#define MARK(ms, kind, name_id) {MS(ms), EVENT_MARK, kind, NO_CORE, TID('A'), name_id}
    AUTO_MODEL struct model *model = model_from_story((struct story){
        "core 0: A A A A A A A A A\n",
        STORY_EVENTS(MARK(1, MARK_BEGIN, 1), MARK(2, MARK_BEGIN, 2), MARK(3, MARK_END, 1),
                     MARK(4, MARK_END, NO_STRING), MARK(6, MARK_BEGIN, 2)),
        name_marks,
    });
#undef MARK
    static const struct {
        const char *text;
        int start_ms, end_ms;
    } spans[] = {
        {"mark:outer", 1, 3}, {"mark:inner", 2, 4}, {"mark:inner#2", 6, 9}, {"mark:inner#slowest", 6, 9}};
    struct interval range;
    for (size_t i = 0; i < COUNT_OF(spans); i++) {
        EXPECT_OK(zoom_resolve(model, spans[i].text, false, &range));
        EXPECT_INT(range.start_ns, MS(spans[i].start_ms));
        EXPECT_INT(range.end_ns, MS(spans[i].end_ms));
    }
    EXPECT_ERROR(zoom_resolve(model, "mark:other", false, &range), "it has outer, inner");
}

static void expect_ticks(int64_t start_ns, int64_t end_ns, const char *expected)
{
    struct tick ticks[32];
    AUTO_BUFFER struct buffer labels = {0};
    for (size_t i = 0, count = timeline_ticks(start_ns, end_ns, 400, ticks, COUNT_OF(ticks)); i < count; i++)
        buffer_printf(&labels, "%s|", ticks[i].label);
    EXPECT_TEXT(buffer_string(&labels), expected);
}

TEST(ticks_are_round_and_in_a_fitting_unit)
{
    expect_ticks(2000000000, 3500000000, "2.0 s|2.5 s|3.0 s|3.5 s|");
    expect_ticks(0, 730000, "0|200 µs|400 µs|600 µs|");
    expect_ticks(1234000100, 1234000700, "1.2340002 s|1.2340004 s|1.2340006 s|");
    expect_ticks(7, 9, "7 ns|8 ns|9 ns|");
}
