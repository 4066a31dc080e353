// Takes perf's names for events apart.
#include "formats/perf/event_name.h"

#include "base/text.h"

#define MODIFIERS "ukhHGpPSDIWebRX"

bool names_tracepoint(struct span event)
{
    event.end = span_find_byte(event, '/');
    if (!take_past(&event, SPAN(":")))
        return false;
    for (; !span_is_empty(event); event.at++)
        if (!is_one_of(*event.at, MODIFIERS))
            return true;
    return false;
}

struct span tracepoint_of(struct span event)
{
    event.end = span_find_byte(event, '/');
    take_past(&event, SPAN(":"));
    event.end = span_find_byte(event, ':');
    return event;
}

char *name_on_any_core(const char *event)
{
    const char *open = strchr(event, '/'), *close = strrchr(event, '/');
    if (open == close ||
        !(starts_with(event, "cpu_") || starts_with(event, "armv") || starts_with(event, "apple_")))
        return NULL;
    const char *modifiers = close + 1 + (close[1] == ':');
    return string_format("%.*s%s%s", (int)(close - open - 1), open + 1, *modifiers ? ":" : "", modifiers);
}
