// Tells perf script's lines apart, and reads its side-band records.
#include "formats/perf/script_line.h"

#include "formats/perf/script_stack.h"
#include "formats/perf/switches.h"
#include "formats/text/lines.h"

enum script_line classify_script_line(struct span line, struct head *head)
{
    // A head's name may read as an address ("dd", "cc1"), but a head never starts with a tab.
    if (span_begins(line, SPAN("\t")) && is_frame_text(line))
        return SCRIPT_FRAME;
    if (!parse_perf_head(line, head)) {
        if (is_remark(line))
            return SCRIPT_OTHER;
        if (!parse_untimed_perf_head(line, head))
            return span_begins(line, SPAN(" ")) && is_frame_text(line) ? SCRIPT_FRAME : SCRIPT_OTHER;
    }
    struct span record = {head->event.at, line.end};
    if (!take_text(&record, SPAN("PERF_RECORD_")))
        return SCRIPT_EVENT;
    head->rest = record;
    return SCRIPT_RECORD;
}

static int32_t take_id(struct span *text)
{
    int64_t id;
    take_blanks(text);
    return !take_text(text, SPAN("-1")) && take_number(text, INT32_MAX, &id) ? id : TID_UNKNOWN;
}

// "410/412" or "410:412"
static int32_t take_ids(struct span *text, int32_t *pid)
{
    *pid = take_id(text);
    return take_text(text, SPAN("/")) || take_text(text, SPAN(":")) ? take_id(text) : TID_UNKNOWN;
}

// "SWITCH OUT preempt", "SWITCH_CPU_WIDE IN   prev pid/tid:   410/412"
static bool parse_switch(struct span text, struct event *event, bool *is_of_core)
{
    *is_of_core = take_text(&text, SPAN("_CPU_WIDE"));
    event->kind = take_text(&text, SPAN(" OUT")) ? RECORD_SWITCH_OUT : RECORD_SWITCH_IN;
    event->detail = take_text(&text, SPAN(" preempt")) ? LEFT_PREEMPTED : LEFT_SLEEPING;
    int32_t pid;
    if (take_past(&text, SPAN("pid/tid:")))
        event->other_tid = take_ids(&text, &pid);
    return event->kind == RECORD_SWITCH_OUT || *is_of_core || span_begins(text, SPAN(" IN"));
}

// "FORK(410:412):(410:410)"
static bool parse_fork(struct span text, struct event *event)
{
    int32_t pid, parent_pid;
    event->kind = EVENT_FORK;
    event->name = NO_STRING;
    event->tid = take_ids(&text, &pid);
    take_text(&text, SPAN("):("));
    event->other_tid = take_ids(&text, &parent_pid);
    event->detail = pid == parent_pid ? FORK_THREAD : FORK_PROCESS;
    return event->tid > TID_IDLE && event->time_ns; // with no time, perf made it up for an existing thread
}

bool parse_script_record(const struct head *head, struct strings *strings, struct event *event,
                         bool *is_of_core)
{
    struct span text = head->rest;
    *event = (struct event){head->time_ns, .core = head->core, .tid = head->tid, .other_tid = TID_UNKNOWN};
    if (!span_begins(head->task, SPAN(":")))
        event->name = strings_intern_part(strings, head->task.at, span_size(head->task));
    int64_t lost = 0;
    if (take_text(&text, SPAN("SWITCH")))
        return parse_switch(text, event, is_of_core);
    if (take_text(&text, SPAN("FORK(")))
        return parse_fork(text, event);
    if (take_text(&text, SPAN("LOST lost "))) {
        take_number(&text, UINT32_MAX, &lost);
        event->kind = EVENT_LOST;
        event->amount = lost;
        return true;
    }
    event->kind = span_begins(text, SPAN("EXIT(")) ? RECORD_TASK_EXIT : RECORD_TASK_EXEC;
    return event->tid > TID_IDLE &&
           (event->kind == RECORD_TASK_EXIT || span_begins(text, SPAN("COMM exec:")));
}

bool names_tracepoint(struct span event)
{
    if (span_find(event, SPAN("/")) || !take_past(&event, SPAN(":")))
        return false;
    for (; !span_is_empty(event); event.at++)
        if (!strchr("ukhHGpPSDIWeb", *event.at))
            return true;
    return false;
}
