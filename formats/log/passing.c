// Walks the events that an export passes on.
#include "formats/log/passing.h"

#include "events/event.h"

void passed_events_walk(struct passed_events *passed, const char *made_afresh,
                        void (*pass)(void *context, const struct kernel_event *event), void *context)
{
    AUTO_FREE bool *types = event_log_match(passed->log, made_afresh);
    for (size_t type = 0; type < passed->log->types.count; type++)
        types[type] = !types[type];
    struct core_set cores = {0};
    bool some_lack_a_core = false;
    array_each (stream, &passed->log->streams) {
        some_lack_a_core |= stream->core == NO_CORE;
        if (!passed->cores || core_set_has(passed->cores, stream->core))
            core_set_add(&cores, stream->core);
    }
    struct event_range range = {passed->start_ns, passed->end_ns, types};
    if (some_lack_a_core && !passed->cores) {
        AUTO_EVENT_CURSOR struct event_cursor *cursor = event_cursor_open(passed->log, &range);
        for (const struct kernel_event *event; (event = event_cursor_next(cursor));)
            passed->dropped += event->core == NO_CORE;
    }
    core_set_each (core, &cores) {
        struct core_set one = {0};
        core_set_add(&one, core);
        range.cores = &one;
        AUTO_EVENT_CURSOR struct event_cursor *cursor = event_cursor_open(passed->log, &range);
        bool lost = false;
        for (const struct kernel_event *event; (event = event_cursor_next(cursor));) {
            lost |= event->after_loss;
            if (passed->keeps && !passed->keeps(passed->context, event))
                continue;
            struct kernel_event on_its_clock = *event;
            on_its_clock.time_ns += passed->log->zero_ns;
            on_its_clock.after_loss = lost;
            lost = false;
            pass(context, &on_its_clock);
        }
    }
}
