// How time is cut into columns, and which spans a crowded track keeps.
#include "tests/unit/story.h"
#include "views/tracks/spans.h"

TEST(a_stretch_is_shared_exactly_among_its_columns)
{
    for (size_t columns = 1; columns <= 13; columns++) {
        AUTO_COLUMN_GRID struct column_grid grid = column_grid_new(100, 150, columns);
        for (int64_t start_ns = 90; start_ns < 160; start_ns++) {
            int64_t end_ns = start_ns + 17, sum_ns = 0;
            each_column_part (part, &grid, start_ns, end_ns)
                sum_ns += part.ns;
            EXPECT_INT(sum_ns, MAX(MIN(end_ns, 150) - MAX(start_ns, 100), 0));
        }
    }
}

TEST(columns_narrower_than_a_nanosecond_each_show_it)
{
    AUTO_COLUMN_GRID struct column_grid grid = column_grid_new(10, 12, 8);
    unsigned columns = 0;
    each_column_part (part, &grid, 11, 12)
        columns |= 1U << part.column;
    EXPECT_INT(columns, 0xf0);
}

static void describe_nothing(const void *context, const struct offered_span *offered, struct track_span *span)
{
    (void)context, (void)offered, (void)span;
}

TEST(the_longest_spans_are_drawn_however_many_come_first)
{
    AUTO_CHART struct chart chart = {0, MS(1000), MS(1000), 1000};
    struct chart_builder builder = {&(struct chart_request){0}, .chart = &chart,
                                    .kind = track_kind_named("marks")};
    AUTO_SPAN_PICKER struct span_picker picker = span_picker_new(&chart, 2);
    for (int64_t at_ns = 0; at_ns < MS(1000); at_ns += MS(0.1))
        span_offer(&picker, &(struct offered_span){at_ns, at_ns + MS(0.5)});
    span_offer(&picker, &(struct offered_span){MS(300), MS(310)});
    span_offer(&picker, &(struct offered_span){MS(305), MS(405)});
    span_offer(&picker, &(struct offered_span){MS(300), MS(910)});
    const struct track *track =
        span_track_add(&builder, &chart.header, "Marks", &picker, describe_nothing, NULL);

    AUTO_BUFFER struct buffer long_ones = {0};
    array_each (span, &track->spans) {
        if (span->end_ns - span->start_ns > MS(1))
            buffer_printf(&long_ones, "%u: %s, ", span->row,
                          format_duration(span->end_ns - span->start_ns).text);
        CU_ASSERT(span == track->spans.items || span[-1].row < span->row ||
                  span[-1].end_ns <= span->start_ns);
    }
    EXPECT_TEXT(long_ones.bytes, "0: 610.0 ms, 1: 100.0 ms, ");
    EXPECT_INT(track->spans.count + track->spans_left_out, 10003);
}
