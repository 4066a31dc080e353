// Hands a reader's events on in batches.
#include "events/sink.h"

void sink_flush(struct event_sink *sink)
{
    if (!sink->error && sink->count)
        sink->error = sink->take(sink->context, sink->batch, sink->count);
    sink->count = 0;
}

void sink_emit_all(struct event_sink *sink, const struct event *events, size_t count, struct draft *draft)
{
    sink_flush(sink);
    if (!sink->error && count)
        sink->error = draft ? sink->drafter->take(sink->context, events, count, draft)
                            : sink->take(sink->context, events, count);
}
