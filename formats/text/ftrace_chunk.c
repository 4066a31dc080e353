// Parses one stretch of ftrace text, line by line.
#include "formats/text/ftrace_chunk.h"

#include "formats/ftrace/marker.h"

enum {
    MOST_TALLIES = 256,
    PEEKED_BYTES = 4096,
};

bool peek_ftrace_time(struct span text, int64_t *time_ns)
{
    for (struct span ahead = span_start(text, PEEKED_BYTES); !span_is_empty(ahead);) {
        struct head head;
        if (parse_ftrace_head(take_line(&ahead), &head)) {
            *time_ns = head.time_ns;
            return true;
        }
    }
    return false;
}

static const struct sched_kind *tally(struct ftrace_chunk *chunk, struct span name)
{
    array_each (known, &chunk->tallies) {
        if (span_equal(known->name, name)) {
            known->count++;
            return known->kind;
        }
    }
    const struct sched_kind *kind = sched_kind_named(name);
    if (kind || chunk->tallies.count < MOST_TALLIES)
        array_push(&chunk->tallies, {name, kind, 1});
    return kind;
}

static void note_time(struct ftrace_chunk *chunk, const struct head *head)
{
    if (head->core >= chunk->core_spans.count)
        array_extend(&chunk->core_spans, head->core + 1 - chunk->core_spans.count);
    event_span_widen(&chunk->core_spans.items[head->core], head->time_ns);
    event_span_widen(&chunk->found.span, head->time_ns);
}

// The task column shows "<...>" or "<412>" where the kernel had forgotten the name.
static string_id task_name(struct ftrace_chunk *chunk, const struct head *head)
{
    if (span_begins(head->task, SPAN("<")))
        return NO_STRING;
    return name_cache_intern(&chunk->parser.names, head->task.at, span_size(head->task));
}

static void note_process(struct ftrace_chunk *chunk, const struct head *head)
{
    if (head->pid <= 0 || !head->tid || map_get(&chunk->pid_by_tid, head->tid) == (uint32_t)head->pid)
        return;
    map_put(&chunk->pid_by_tid, head->tid, head->pid);
    array_push(&chunk->events, {head->time_ns, EVENT_PROCESS, .core = head->core, .tid = head->tid,
                                .name = task_name(chunk, head), .other_tid = head->pid});
}

// The kernel prints a write to trace_marker as "tracing_mark_write: TEXT". trace-cmd puts "print: " before
// that, and an address in its place where it has no symbols.
static void read_marker(struct ftrace_chunk *chunk, const struct head *head)
{
    struct span text = head->rest;
    if (span_equal(head->event, SPAN("print"))) {
        take_word(&text);
        take_blanks(&text);
    } else if (!span_equal(head->event, SPAN("tracing_mark_write")) && !span_equal(head->event, SPAN("0"))) {
        return;
    }
    struct event event = {head->time_ns, .core = head->core, .tid = head->tid};
    if (marker_parse(text.at, span_size(text), chunk->parser.names.strings, &event))
        array_push(&chunk->events, event);
}

static bool read_event(struct ftrace_chunk *chunk, const struct head *head, struct span instance)
{
    if (head->counts_ticks != chunk->counts_ticks)
        return false;
    chunk->found.event_lines++;
    note_time(chunk, head);
    note_process(chunk, head);
    const struct sched_kind *kind = tally(chunk, head->event);
    if (!kind) {
        if (head->tid != TID_UNKNOWN)
            read_marker(chunk, head);
        return !span_is_empty(head->event) || !looks_like_sched_event(head->rest);
    }
    if (!span_equal(head->instance, instance)) {
        chunk->found.other_instance_switches += sched_kind_is_switch(kind);
        return true;
    }
    array_reserve(&chunk->events, 1);
    struct event *event = &chunk->events.items[chunk->events.count];
    if (!parse_sched_event(&chunk->parser, kind, head, event))
        return false;
    chunk->events.count++;
    if (event->kind == EVENT_FORK) // its tid may be one used before
        map_put(&chunk->pid_by_tid, event->tid, MAP_ABSENT);
    return true;
}

// "CPU:1 [LOST 220 EVENTS]", "CPU:1 [220 EVENTS DROPPED]" or "##### CPU 1 buffer started ####"
static bool parse_loss(struct span line, struct span instance, struct event *event)
{
    int64_t core, count = 0;
    take_blanks(&line);
    if (!span_is_empty(instance) && take_text(&line, instance) && take_text(&line, SPAN(":")))
        take_blanks(&line);
    if (!(take_text(&line, SPAN("CPU:")) || take_text(&line, SPAN("##### CPU "))) ||
        !take_number(&line, MAX_CORES - 1, &core))
        return false;
    if (take_text(&line, SPAN(" [")) && span_find(line, SPAN("EVENTS"))) {
        take_text(&line, SPAN("LOST "));
        take_number(&line, UINT32_MAX, &count);
    } else if (!take_text(&line, SPAN(" buffer started"))) {
        return false;
    }
    *event = (struct event){.kind = EVENT_LOST, .core = core, .amount = count};
    return true;
}

static void read_header(struct ftrace_header *header, struct span line)
{
    if (take_past(&line, SPAN("entries-written: ")) && take_number(&line, INT64_MAX, &header->events_kept) &&
        take_text(&line, SPAN("/")))
        take_number(&line, INT64_MAX, &header->events_written);
    if (take_text(&line, SPAN("cpus=")) || take_past(&line, SPAN("#P:")))
        take_number(&line, MAX_CORES, &header->cores);
}

// `after` is the text that follows the line. False where the line should have been an event.
static bool read_other_line(struct ftrace_chunk *chunk, struct span line, struct span after,
                            struct span instance)
{
    struct event loss;
    if (parse_loss(line, instance, &loss)) {
        if (!peek_ftrace_time(after, &loss.time_ns))
            loss.time_ns = chunk->found.span.last_ns;
        array_push(&chunk->events, loss);
        return true;
    }
    read_header(&chunk->found.header, line);
    return is_remark(line) || !looks_like_sched_event(line);
}

// With no line ending after it, the last line may be whole only where it got as far as its event's fields.
static bool may_be_whole(struct span line, struct span instance)
{
    struct head head;
    struct event loss;
    if (parse_ftrace_head(line, &head))
        return !span_is_empty(head.event) && !span_is_empty(head.rest);
    return is_closing_remark(line) || (parse_loss(line, instance, &loss) && !is_digit(line.end[-1]));
}

void ftrace_chunk_parse(struct ftrace_chunk *chunk, struct span text, const char *stop, struct span instance)
{
    chunk->events.count = chunk->tallies.count = chunk->core_spans.count = 0;
    chunk->parser.kernel_is_recent = false;
    chunk->found = (struct ftrace_findings){0};
    map_free(&chunk->pid_by_tid);
    while (text.at < stop) {
        struct span line = take_line(&text);
        chunk->found.lines++;
        if (span_size(line) > MAX_LINE_BYTES) {
            chunk->found.long_line = chunk->found.lines;
            return;
        }
        struct head head;
        bool is_read = parse_ftrace_head(line, &head) ? read_event(chunk, &head, instance)
                                                      : read_other_line(chunk, line, text, instance);
        if (line_was_unended(text) && !(is_read && may_be_whole(line, instance)))
            chunk->found.cut_line = chunk->found.lines;
        else if (!is_read)
            bad_lines_add(&chunk->found.bad, chunk->found.lines);
    }
}

void ftrace_chunk_free(struct ftrace_chunk *chunk)
{
    name_cache_free(&chunk->parser.names);
    array_free(&chunk->events);
    array_free(&chunk->tallies);
    array_free(&chunk->core_spans);
    map_free(&chunk->pid_by_tid);
}
