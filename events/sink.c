// Hands a reader's events on in batches.
#include "events/sink.h"

void sink_flush(struct event_sink *sink)
{
    if (!sink->error && sink->count)
        sink->error = sink->take(sink->context, sink->batch, sink->count);
    sink->count = 0;
}
