// Tells perf script's lines apart, and reads its side-band records.
#include "formats/perf/script_line.h"

#include "formats/perf/script_frame.h"
#include "formats/perf/script_head.h"
#include "formats/perf/switches.h"
#include "formats/text/lines.h"

enum {
    TELLING_LINES = 2000
};

// A head's name may read as an address ("dd", "cc1"), but a head never starts with a tab.
static bool is_tabbed_frame(struct span line)
{
    return span_begins(line, SPAN("\t")) && is_frame_text(line);
}

struct script_layout learn_script_layout(struct span opening)
{
    size_t timed = 0, with_tid = 0, frames = 0, others = 0;
    for (size_t lines = 0; lines < TELLING_LINES && !span_is_empty(opening);) {
        struct span line = take_line(&opening);
        struct head head;
        if (is_tabbed_frame(line)) {
            frames++;
        } else if (parse_perf_head(line, true, &head)) {
            timed++;
            with_tid += head.shows_tid;
        } else if (span_is_empty(line) || is_remark(line) || span_find(line, SPAN("PERF_RECORD_"))) {
            continue;
        } else {
            others += !span_begins(line, SPAN("  ")) || !frames; // not a frame's source line
        }
        lines++;
    }
    return (struct script_layout){timed > 0, with_tid * 2 > timed, frames > 0, frames && !timed && !others};
}

static bool is_frame(const struct script_layout *layout, struct span line)
{
    return is_tabbed_frame(line) ||
           (!layout->tabbed_frames && span_begins(line, SPAN(" ")) && is_frame_text(line));
}

// Beside timed lines, only an id and an event together make a head. Elsewhere a frame will do.
static bool is_untimed_head(const struct script_layout *layout, struct span line, struct span after,
                            struct head *head)
{
    if (span_is_empty(line) || is_remark(line) || is_stack_trailer(line) || is_one_of(*line.at, "\t|"))
        return false;
    parse_untimed_perf_head(line, head);
    bool has_event = !span_is_empty(head->event) || span_begins(head->rest, SPAN("PERF_RECORD_"));
    bool has_id = head->shows_tid || head->core != NO_CORE;
    if (has_event && has_id)
        return true;
    if (layout->timed || layout->headless)
        return false;
    struct span next = take_line(&after);
    if (first_address_column(line) == line.at) // an ip alone, or a pasted frame
        return !layout->tabbed_frames && span_size(line) >= IP_COLUMNS &&
               !is_blank(line.at[IP_COLUMNS - 1]) &&
               (span_size(line) == IP_COLUMNS || is_blank(line.at[IP_COLUMNS]));
    bool is_source_line = span_begins(line, SPAN("  ")) && !is_blank(line.at[2]) && !has_id &&
                          !head->period && !has_event && head->rest.at == line.end;
    return !is_source_line && (head->rest.at < line.end || is_tabbed_frame(next) ||
                               (!is_blank(*line.at) && is_frame(layout, next)));
}

enum script_line classify_script_line(const struct script_layout *layout, struct span line, struct span after,
                                      struct head *head)
{
    if (is_tabbed_frame(line))
        return SCRIPT_FRAME;
    if (!parse_perf_head(line, layout->has_tid, head) && !is_untimed_head(layout, line, after, head))
        return is_frame(layout, line) ? SCRIPT_FRAME : SCRIPT_OTHER;
    struct span record = skip_blanks(head->rest);
    if (!span_is_empty(head->event) || !take_text(&record, SPAN("PERF_RECORD_")))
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
    if (!span_is_empty(head->task) && !span_begins(head->task, SPAN(":")))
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
