// What programs write to trace_marker, as marks.
#pragma once

#include "events/event.h"

// Android's atrace writes "B|pid|name", "E|pid" and "I|pid|name"; any other text is a moment of that name.
// Sets the event's kind, detail and name. False for what is no mark: atrace's counters and asynchronous
// spans.
bool marker_parse(const char *text, size_t size, struct strings *strings, struct event *event);
