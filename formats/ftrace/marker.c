// What programs write to trace_marker, as marks.
#include "formats/ftrace/marker.h"

#include "base/bounds.h"
#include "formats/text/span.h"

bool marker_parse(const char *text, size_t size, struct strings *strings, struct event *event)
{
    struct span all = {text, text + strnlen(text, MIN(size, MAX_NAME_BYTES))}, name = take_line(&all);
    if (span_is_empty(name) || span_begins(name, SPAN("trace_event_clock_sync:")))
        return false;
    event->kind = EVENT_MARK;
    event->detail = MARK_MOMENT;
    event->name = NO_STRING;
    if (span_equal(name, SPAN("E")) || span_begins(name, SPAN("E|"))) {
        event->detail = MARK_END;
        return true;
    }
    if (span_size(name) > 2 && name.at[1] == '|' && is_digit(name.at[2])) {
        if (*text != 'B' && *text != 'I')
            return false;
        event->detail = *text == 'B' ? MARK_BEGIN : MARK_MOMENT;
        name.at = span_find_byte((struct span){name.at + 2, name.end}, '|');
        take_text(&name, SPAN("|"));
    }
    event->name = strings_intern_part(strings, name.at, span_size(name));
    return true;
}
