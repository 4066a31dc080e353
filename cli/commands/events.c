// ccviz events: prints events as they are read, so that memory does not grow and a pager need not wait.
#include "views/events.h"
#include "cli/view_commands.h"
#include "views/exports/events.h"

enum {
    WRITE_BYTES = 64 << 10
};

static const enum listing_format formats[] = {
    [FORMAT_TABLE] = LISTING_TEXT, [FORMAT_CSV] = LISTING_CSV, [FORMAT_JSON] = LISTING_JSON};

static struct ccviz_error *stream(const struct opened_trace *trace, const struct arguments *arguments)
{
    int64_t limit = INT64_MAX, top = INT64_MAX;
    TRY(flag_integer(arguments, "limit", 1, INT64_MAX, &limit));
    TRY(flag_integer(arguments, "top", 1, INT32_MAX, &top));
    AUTO_LISTING struct listing listing = {0};
    TRY(events_listing_open(&listing, trace->model, &trace->selection, arguments));
    AUTO(event_printer_free)
    struct event_printer *printer = event_printer_new(&listing, formats[trace->format]);
    AUTO_BUFFER struct buffer out = {0};
    print_listing_start(printer, &out);
    const struct kernel_event *event;
    for (int64_t left = MIN(limit, top); left && (event = listing_next(&listing)); left--) {
        print_listed_event(printer, &out, event);
        if (out.size < WRITE_BYTES)
            continue;
        TRY(console_write(&out));
        if (console_is_closed())
            return NULL;
        buffer_clear(&out);
    }
    AUTO_RESULT struct result *result = listing_result(&listing);
    print_listing_end(printer, &out, result);
    TRY(console_write(&out));
    array_each (warning, &result->warnings)
        console_warning("%s", *warning);
    return NULL;
}

static struct ccviz_error *run(struct arguments *arguments)
{
    TRY(events_view.check(arguments));
    AUTO_TRACE struct opened_trace trace = {0};
    TRY(trace_open(&trace, arguments, NULL));
    if (!flag_given(arguments, "count") && !flag_given(arguments, "sort") &&
        !flag_given(arguments, "columns") && !flag_given(arguments, "table"))
        return stream(&trace, arguments);
    // These need the whole table.
    if (!flag_given(arguments, "limit"))
        array_push(&arguments->flags, {"limit", "9223372036854775807"});
    return view_show(&events_view, &trace, arguments);
}

const struct command events_command = {.run = run};
