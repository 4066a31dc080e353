// The logs of ftrace text and of perf script's.
#include "base/bounds.h"
#include "formats/log/open.h"
#include "formats/log/text_fields.h"
#include "formats/perf/event_name.h"
#include "formats/perf/script_frame.h"
#include "formats/perf/script_head.h"

#include "formats/perf/script_line.h"
#include "formats/reader.h"
#include "formats/text/head.h"
#include <stdio.h>

// Splits "sched:sched_switch/call-graph=no/". False for a sampled event, as "cycles" or "cycles:ppp".
static bool split_tracepoint(struct span *name, struct span *system)
{
    if (!names_tracepoint(*name))
        return false;
    *system = (struct span){name->at, span_find_byte(*name, ':')};
    *name = tracepoint_of(*name);
    return true;
}

// "CPU:1 [LOST 220 EVENTS]" or "CPU:1 [220 EVENTS DROPPED]", perhaps after an instance's name.
static void note_loss(struct log_store *store, struct span line)
{
    int64_t core;
    if (take_past(&line, SPAN("CPU:")) && take_number(&line, MAX_CORES - 1, &core) &&
        span_find(line, SPAN("EVENTS")))
        log_store_loss(store, core);
}

// Leaves head->rest as the event's own text, without the frame that may follow it.
static bool parse_perf_line(struct span line, bool has_tid, struct head *head)
{
    if (!parse_perf_head(line, has_tid, head) || head->time_ns == SUMMARY_TIME)
        return false;
    head->rest.end = find_own_frame(head->rest, true).at;
    take_blanks(&head->rest);
    return true;
}

static struct ccviz_error *read_lines(const struct input *input, bool is_perf, struct event_log *log)
{
    AUTO(record_maker_free) struct record_maker maker = {log, log_store_new(log)};
    AUTO(text_layouts_free) struct text_layouts *layouts = text_layouts_new();
    bool has_tid = is_perf && learn_script_layout(opening_of(input)).has_tid;
    size_t released = 0;
    for (struct span text = text_of(input); !span_is_empty(text);) {
        struct span line = span_start(take_line(&text), MAX_LINE_BYTES), system = SPAN("");
        struct head head;
        reading_reached(input, NULL, &released, text.at);
        if (!(is_perf ? parse_perf_line(line, has_tid, &head) : parse_ftrace_head(line, &head))) {
            note_loss(maker.store, line);
            if (take_text(&line, SPAN("# arch : ")))
                snprintf(log->architecture, sizeof log->architecture, "%.*s", SPAN_ARGUMENTS(line));
        } else if (is_perf && span_begins(head.rest, SPAN("PERF_RECORD_LOST"))) {
            log_store_loss(maker.store, head.core);
        } else if (!is_perf || split_tracepoint(&head.event, &system)) {
            record_from_text(&maker, layouts, system, head.event, head.rest);
            record_end(&maker, head.time_ns, head.core, head.tid, head.interrupt_flags);
        }
    }
    return log_store_finish(maker.store);
}

struct ccviz_error *ftrace_text_open_log(const struct input *input, const struct trace_facts *facts,
                                         struct event_log *log)
{
    (void)facts;
    return read_lines(input, false, log);
}

struct ccviz_error *perf_script_open_log(const struct input *input, const struct trace_facts *facts,
                                         struct event_log *log)
{
    (void)facts;
    return read_lines(input, true, log);
}
