// The program's own spans and moments.
#include "base/units.h"
#include "views/tracks/hovers.h"
#include "views/tracks/spans.h"

// A chart as narrow as a terminal's has room for few names, so further rows would add only clutter.
static unsigned mark_rows(const struct chart *chart)
{
    return chart->columns < 256 ? 2 : 4;
}

static void describe_mark(const void *context, const struct offered_span *mark, struct track_span *span)
{
    const struct chart_builder *builder = context;
    const struct theme *theme = builder->theme;
    struct buffer tooltip = {0};
    span->name = string_copy(model_text(builder->model, mark->subject));
    span->color = mark->is_moment ? theme->accent : rgb_mix(theme->background, theme->accent, 0.28);
    tooltip_line(&tooltip, NULL, "%s", span->name);
    tooltip_thread(&tooltip, "Thread", builder->model, mark->thread);
    if (mark->is_moment)
        tooltip_line(&tooltip, "Time", "%s", format_seconds(mark->start_ns).text);
    else
        tooltip_times(&tooltip, mark->start_ns, mark->end_ns);
    span->tooltip = buffer_steal(&tooltip);
}

static void offer_mark(struct span_picker *picker, const struct mark *mark)
{
    span_offer(picker, &(struct offered_span){mark->start_ns, mark->end_ns, !mark->is_span, mark->thread,
                                              mark->name});
}

void add_marks(struct chart_builder *builder)
{
    const struct selection *selection = &builder->selection;
    AUTO_SPAN_PICKER struct span_picker picker = span_picker_new(builder->chart, mark_rows(builder->chart));
    each_row (mark, marks_in(builder->model, builder->range))
        if (builder->request->lanes & (LANES_OF_ACCOUNT | LANES_OF_PATH)
                ? builder->lane_of[mark->thread] != NO_LANE
                : !selection->by_thread || selection->threads[mark->thread])
            offer_mark(&picker, mark);
    span_track_add(builder, &builder->chart->header, "Marks", &picker, describe_mark, builder);
}

void add_thread_marks(struct chart_builder *builder)
{
    struct chart *chart = builder->chart;
    AUTO_FREE struct span_picker *pickers = allocate(chart->lanes.count, sizeof *pickers);
    for (size_t i = 0; i < chart->lanes.count; i++)
        pickers[i] = span_picker_new(chart, mark_rows(chart));
    each_row (mark, marks_in(builder->model, builder->range))
        if (builder->lane_of[mark->thread] - chart->first_lane < chart->lanes.count)
            offer_mark(&pickers[builder->lane_of[mark->thread] - chart->first_lane], mark);
    for (size_t i = 0; i < chart->lanes.count; i++) {
        span_track_add(builder, &chart->lanes.items[i].parts, "marks", &pickers[i], describe_mark, builder);
        span_picker_free(&pickers[i]);
    }
}
