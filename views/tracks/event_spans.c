// Spans and moments from kernel events: a thread's system calls and faults, a disk's requests, and any event
// by its name.
#include "analyzer/events/spans.h"
#include "base/units.h"
#include "events/log/field_text.h"
#include "views/tracks/hovers.h"
#include "views/tracks/spans.h"

#include <inttypes.h>

enum {
    HEADER_ROWS = 4,
    SECTOR_BYTES = 512,
    MINOR_BITS = 20, // of the kernel's device numbers
    MOST_FIELDS = 8,
};

struct source {
    const struct chart_builder *builder;
    const struct span_set *set;
};

// A subject is a lane's place in the set, and the span's in the lane.
static void offer_lane(struct span_picker *picker, const struct source *source, const struct span_lane *lane,
                       struct interval during)
{
    for (size_t i = span_lane_find(lane, during.start_ns);
         i < lane->spans.count && lane->spans.items[i].start_ns < during.end_ns; i++) {
        const struct span *span = &lane->spans.items[i];
        span_offer(picker,
                   &(struct offered_span){span->start_ns, span->end_ns, !source->builder->kind->rule->exit,
                                          .subject = (uint64_t)(lane - source->set->lanes.items) << 32 | i});
    }
}

static void describe_span(const void *context, const struct offered_span *offered, struct track_span *drawn)
{
    const struct source *source = context;
    const struct chart_builder *builder = source->builder;
    const struct span *span =
        &source->set->lanes.items[offered->subject >> 32].spans.items[(uint32_t)offered->subject];
    const char *label = strings_text(&source->set->labels, span->label);
    struct buffer tooltip = {0};
    drawn->name = offered->is_moment ? NULL : string_copy(label);
    drawn->color = rgb_mix(builder->theme->background, kind_color(builder), offered->is_moment ? 1 : 0.45);
    tooltip_line(&tooltip, NULL, "%s%s", label, span->unfinished ? " (unfinished)" : "");
    if (builder->kind->describe_value)
        builder->kind->describe_value(&tooltip, span->value);
    if (offered->is_moment)
        tooltip_line(&tooltip, "Time", "%s", format_seconds(span->start_ns).text);
    else
        tooltip_times(&tooltip, span->start_ns, span->end_ns);
    drawn->tooltip = buffer_steal(&tooltip);
}

void describe_address(struct buffer *tooltip, int64_t address)
{
    tooltip_line(tooltip, "Address", "%#" PRIx64, (uint64_t)address);
}

void describe_sectors(struct buffer *tooltip, int64_t sectors)
{
    tooltip_line(tooltip, "Size", "%s", format_size((uint64_t)sectors * SECTOR_BYTES).text);
}

static void note_unpaired(const struct chart_builder *builder, const struct span_set *set)
{
    if (set->unpaired)
        chart_add_note(builder->chart, "%s with no end in the trace are left out: %s.", builder->kind->title,
                       format_count((int64_t)set->unpaired).text);
}

void add_thread_spans(struct chart_builder *builder)
{
    struct source source = {builder, event_spans(builder->model, builder->kind->rule)};
    array_each (lane, &builder->chart->lanes) {
        const struct thread *thread = &builder->model->threads.items[lane->id];
        const struct span_lane *spans = span_set_lane(source.set, thread->tid);
        AUTO_SPAN_PICKER struct span_picker picker = span_picker_new(builder->chart, 1);
        if (spans) // a tid may have had other threads
            offer_lane(&picker, &source, spans,
                       (struct interval){MAX(builder->range.start_ns, thread->born_ns),
                                         MIN(builder->range.end_ns, thread->died_ns)});
        span_track_add(builder, &lane->parts, builder->kind->name, &picker, describe_span, &source);
    }
    note_unpaired(builder, source.set);
}

void add_device_spans(struct chart_builder *builder)
{
    struct source source = {builder, event_spans(builder->model, builder->kind->rule)};
    const struct span_lane *lanes = source.set->lanes.items;
    for (size_t first = 0, next = 0; first < source.set->lanes.count; first = next) {
        AUTO_SPAN_PICKER struct span_picker picker = span_picker_new(builder->chart, HEADER_ROWS);
        for (; next < source.set->lanes.count && lanes[next].key == lanes[first].key; next++)
            offer_lane(&picker, &source, &lanes[next], builder->range);
        uint32_t device = lanes[first].key;
        AUTO_FREE char *name =
            string_format("Disk %u:%u", device >> MINOR_BITS, device & ((1U << MINOR_BITS) - 1));
        span_track_add(builder, &builder->chart->header, name, &picker, describe_span, &source);
    }
    note_unpaired(builder, source.set);
}

void add_all_spans(struct chart_builder *builder)
{
    struct source source = {builder, event_spans(builder->model, builder->kind->rule)};
    AUTO_SPAN_PICKER struct span_picker picker = span_picker_new(builder->chart, HEADER_ROWS);
    array_each (lane, &source.set->lanes)
        offer_lane(&picker, &source, lane, builder->range);
    span_track_add(builder, &builder->chart->header, builder->kind->title, &picker, describe_span, &source);
    note_unpaired(builder, source.set);
}

struct moments {
    const struct chart_builder *builder;
    const struct event_log *log;
    bool *types;
};

// A subject is the event's core. The event is read again, since few of those offered are chosen.
static void describe_moment(const void *context, const struct offered_span *offered, struct track_span *drawn)
{
    const struct moments *moments = context;
    struct event_range instant = {offered->start_ns, offered->start_ns + 1, moments->types};
    AUTO_EVENT_CURSOR struct event_cursor *cursor = event_cursor_open(moments->log, &instant);
    const struct kernel_event *event;
    while ((event = event_cursor_next(cursor)) && event->core != offered->subject)
        continue;
    struct buffer tooltip = {0};
    drawn->color = kind_color(moments->builder);
    tooltip_line(&tooltip, NULL, "%s", moments->builder->kind->name);
    tooltip_line(&tooltip, "Time", "%s", format_seconds(offered->start_ns).text);
    if (event && event->core != NO_CORE)
        tooltip_line(&tooltip, "Core", "%u", event->core);
    if (event)
        tooltip_line(&tooltip, "TID", "%d", kernel_event_tid(event));
    for (size_t i = 0; event && i < MIN(event->type->fields.count, MOST_FIELDS); i++) {
        AUTO_BUFFER struct buffer value = {0};
        field_add_text(&value, event, &event->type->fields.items[i]);
        tooltip_line(&tooltip, event->type->fields.items[i].name, "%s", buffer_string(&value));
    }
    drawn->tooltip = buffer_steal(&tooltip);
}

void add_event_moments(struct chart_builder *builder)
{
    const struct selection *selection = &builder->selection;
    const struct event_log *log = facts_log(&builder->model->facts);
    AUTO_FREE bool *types = allocate(log->types.count, sizeof *types);
    array_each (type, &log->types)
        types[(*type)->index] = strcmp((*type)->name, builder->kind->name) == 0;
    AUTO(map_free) struct map tids = {0};
    for (uint32_t thread = FIRST_THREAD; selection->by_thread && thread < builder->model->threads.count;
         thread++)
        if (selection->threads[thread])
            map_put(&tids, builder->model->threads.items[thread].tid, 0);

    struct event_range range = {builder->range.start_ns, builder->range.end_ns, types,
                                selection->by_core ? &selection->cores : NULL};
    AUTO_SPAN_PICKER struct span_picker picker = span_picker_new(builder->chart, 0);
    AUTO_EVENT_CURSOR struct event_cursor *cursor = event_cursor_open(log, &range);
    for (const struct kernel_event *event; (event = event_cursor_next(cursor));)
        if (!selection->by_thread || map_get(&tids, kernel_event_tid(event)) != MAP_ABSENT)
            span_offer(&picker,
                       &(struct offered_span){event->time_ns, event->time_ns, true, .subject = event->core});
    if (!span_track_add(builder, &builder->chart->header, builder->kind->name, &picker, describe_moment,
                        &(struct moments){builder, log, types}))
        track_add(&builder->chart->header, builder->kind->name, TRACK_SPANS, builder->kind->name);
}
