// Reads what perf script prints: samples with their stacks, scheduler events, and switch records. A first
// pass learns which events there are, so that the second can keep to one kind of sample and of switch.
#include "formats/event_queue.h"
#include "formats/perf/choice.h"
#include "formats/perf/event_name.h"
#include "formats/perf/script_columns.h"
#include "formats/perf/script_frame.h"
#include "formats/perf/script_line.h"
#include "formats/perf/script_stack.h"
#include "formats/perf/switches.h"
#include "formats/reader.h"
#include "formats/text/lines.h"
#include "formats/text/sched_text.h"

enum {
    RELEASE_LINES = 1 << 16
};

// An event whose stack may follow on the next lines.
struct open_event {
    bool is_open, is_sample, is_wait;
    struct event event;
    struct span own_frame; // on its own line; counts where no stack follows
};

struct reading {
    const struct input *input;
    struct progress *progress;
    struct trace_facts *facts;
    recorded_events events;
    struct map event_by_hash;
    bool has_samples;
    struct script_layout layout;
    struct script_columns columns;
    struct switch_kinds kinds;
    bool ascends, has_task_records;
    struct perf_switches switches;
    struct sched_parser parser;
    struct event_queue queue;
    struct script_stack stack;
    struct open_event open;
    struct bad_lines bad;
};

static void reading_free(struct reading *reading)
{
    recorded_events_free(&reading->events);
    map_free(&reading->event_by_hash);
    perf_switches_free(&reading->switches);
    name_cache_free(&reading->parser.names);
    event_queue_free(&reading->queue);
    script_stack_free(&reading->stack);
}

// A time alone, as in any log, is not enough: a head has a thread's id or a core, and an event or a frame.
// With fewer columns, most lines must be frames as perf aligns them.
static bool is_perf_script(const struct input *input)
{
    struct script_layout layout = learn_script_layout(opening_of(input));
    size_t frames = 0, others = 0;
    for (struct span text = opening_of(input); !span_is_empty(text);) {
        struct head head, next;
        struct span line = take_line(&text), ahead = text, next_line = take_line(&ahead);
        enum script_line kind = classify_script_line(&layout, line, text, &head);
        if (kind == SCRIPT_OTHER || kind == SCRIPT_FRAME) {
            frames += kind == SCRIPT_FRAME && first_address_column(line) == line.at && layout.tabbed_frames;
            others += kind == SCRIPT_OTHER && !span_is_empty(line) && !is_blank(*line.at) && !is_remark(line);
            continue;
        }
        bool has_own_frame = !span_is_empty(find_own_frame(head.rest, false));
        bool has_frame =
            has_own_frame || classify_script_line(&layout, next_line, ahead, &next) == SCRIPT_FRAME;
        bool has_event =
            kind == SCRIPT_RECORD || !span_is_empty(head.event) || looks_like_sched_event(head.rest);
        int signs = has_frame + has_event + head.timed + (head.shows_tid || head.core != NO_CORE);
        if (signs >= 3 || kind == SCRIPT_RECORD ||
            (signs == 2 && names_tracepoint(head.event) && sched_kind_named(head.event)))
            return true;
        frames += has_own_frame && first_address_column(head.rest) < head.rest.end;
    }
    return frames > others;
}

// Those that a scheduler event or a switch record cannot do without.
static unsigned lacked_columns(const struct head *head, enum script_line kind)
{
    unsigned lacked = (head->timed ? 0 : SCRIPT_TIME) | (head->core == NO_CORE ? SCRIPT_CPU : 0);
    if (kind == SCRIPT_RECORD)
        return lacked | (head->shows_tid ? 0 : SCRIPT_TID);
    if (span_is_empty(head->event))
        return lacked | SCRIPT_EVENT_NAME;
    bool has_fields = !span_is_empty(head->rest) && find_own_frame(head->rest, true).at != head->rest.at;
    return lacked | (has_fields ? 0 : SCRIPT_TRACE);
}

// With no event column, the fields of the scheduler's tracepoints still show that they are no samples.
static bool is_unnamed_tracepoint(const struct head *head, struct span line)
{
    return span_is_empty(head->event) && (span_find(line, SPAN("pid=")) || span_find(line, SPAN("] CPU:")) ||
                                          span_find(line, SPAN(" ==> ")));
}

static uint32_t event_index(const struct reading *reading, struct span name)
{
    return map_get(&reading->event_by_hash, hash_bytes(name.at, span_size(name)));
}

static struct ccviz_error *count_event(struct reading *reading, const struct head *head)
{
    if (event_index(reading, head->event) == MAP_ABSENT) {
        TRY(recorded_events_add(&reading->events,
                                names_tracepoint(head->event) || sched_kind_named(head->event)));
        array_last(&reading->events)->name = string_copy_part(head->event.at, span_size(head->event));
        map_put(&reading->event_by_hash, hash_bytes(head->event.at, span_size(head->event)),
                reading->events.count - 1);
    }
    reading->kinds.tracepoints =
        reading->kinds.tracepoints ||
        (sched_kind_is_switch(sched_kind_named(head->event)) && !lacked_columns(head, SCRIPT_EVENT));
    reading->events.items[event_index(reading, head->event)].samples++;
    return NULL;
}

static struct ccviz_error *count_events(struct reading *reading)
{
    struct trace_facts *facts = reading->facts;
    size_t number = 1, released = 0;
    reading->ascends = facts->sampling.untimed = true;
    for (struct span text = text_of(reading->input); !span_is_empty(text); number++) {
        struct span line = take_line(&text);
        struct head head;
        int64_t cores;
        if (span_size(line) > MAX_LINE_BYTES)
            return line_too_long(number);
        reading_reached(reading->input, reading->progress, &released, text.at);
        enum script_line kind = classify_script_line(&reading->layout, line, text, &head);
        if (kind == SCRIPT_EVENT) {
            if (!is_unnamed_tracepoint(&head, line))
                TRY(count_event(reading, &head));
        } else if (kind == SCRIPT_RECORD && take_text(&head.rest, SPAN("SWITCH"))) {
            *(span_begins(head.rest, SPAN("_")) ? &reading->kinds.core_records
                                                : &reading->kinds.own_records) |=
                !lacked_columns(&head, kind);
        } else {
            reading->has_task_records |= kind == SCRIPT_RECORD && (span_begins(head.rest, SPAN("COMM")) ||
                                                                   span_begins(head.rest, SPAN("EXIT")));
            if (take_text(&line, SPAN("# nrcpus online : ")) && take_number(&line, MAX_CORES, &cores))
                facts->counted_cores = cores;
            continue;
        }
        if (head.timed && head.time_ns != SUMMARY_TIME) {
            facts->sampling.untimed = false;
            reading->ascends &= head.time_ns >= facts->span.last_ns;
            facts_note_time(facts, head.core, head.time_ns);
        }
    }
    if (reading->layout.headless)
        TRY(count_event(reading, &(struct head){.event = SPAN("")}));
    if (facts->sampling.untimed)
        facts_note_time(facts, NO_CORE, 0);
    reading->kinds.per_task = reading->kinds.own_records;
    return NULL;
}

static void take_event(void *context, struct event *event)
{
    struct reading *reading = context;
    settle_leave_reason(event, reading->parser.kernel_is_recent);
    if (event->kind == EVENT_PROCESS)
        perf_switches_note_process(&reading->switches, event, event->other_tid);
    else
        perf_switches_take(&reading->switches, event);
}

static void close_event(struct reading *reading)
{
    struct open_event open = reading->open;
    reading->open = (struct open_event){0};
    open.is_wait &= reading->stack.lines.count > 0;
    if (!open.is_sample && !open.is_wait)
        return;
    if (!reading->stack.lines.count && !span_is_empty(open.own_frame))
        array_push(&reading->stack.lines, {open.own_frame});
    open.event.stack = script_stack_finish(&reading->stack);
    if (open.is_sample)
        event_queue_add(&reading->queue, &open.event, 1);
    open.event.kind = EVENT_WAIT_STACK;
    open.event.amount = 0;
    if (open.is_wait)
        event_queue_add(&reading->queue, &open.event, 1);
}

static unsigned columns_of(const struct head *head)
{
    return (span_is_empty(head->task) ? 0 : SCRIPT_COMM) | (head->shows_tid ? SCRIPT_TID : 0) |
           (head->period ? SCRIPT_PERIOD : 0) | (span_is_empty(head->event) ? 0 : SCRIPT_EVENT_NAME);
}

static void open_event(struct reading *reading, const struct head *head)
{
    struct event sample = {head->time_ns, EVENT_SAMPLE, .core = head->core, .tid = head->tid,
                           .amount = CLAMP_TO(head->period, 1, LARGEST_PERIOD)};
    if (!span_is_empty(head->task) && !span_begins(head->task, SPAN(":"))) // ":412" where perf knew no name
        sample.name = name_cache_intern(&reading->parser.names, head->task.at, span_size(head->task));
    if (head->pid > TID_IDLE)
        array_push(&reading->queue.waiting, {head->time_ns, EVENT_PROCESS, .tid = head->tid,
                                             .name = sample.name, .other_tid = head->pid});
    const struct recorded_event *recorded = &reading->events.items[event_index(reading, head->event)];
    reading->open = (struct open_event){true, recorded->is_sampled, false, sample};
    if (recorded->is_sampled) {
        reading->open.own_frame = find_own_frame(head->rest, recorded->is_tracepoint);
        reading->columns.of_samples |= columns_of(head);
    }
}

// False where it is a scheduler event that cannot be read.
static bool read_event(struct reading *reading, struct head *head, struct span line)
{
    if (is_unnamed_tracepoint(head, line)) {
        reading->columns.lacked_by_events |= lacked_columns(head, SCRIPT_EVENT);
        reading->open.is_open = true;
        return true;
    }
    if (head->time_ns == SUMMARY_TIME)
        head->time_ns = reading->facts->span.last_ns;
    open_event(reading, head);
    const struct sched_kind *kind = sched_kind_named(head->event);
    if (!kind)
        return !span_is_empty(head->event) || !looks_like_sched_event(head->rest);
    unsigned lacked = lacked_columns(head, SCRIPT_EVENT);
    reading->columns.lacked_by_events |= lacked;
    if (lacked)
        return true;
    struct event event;
    head->rest.end = find_own_frame(head->rest, true).at;
    take_blanks(&head->rest);
    if (!parse_sched_event(&reading->parser, kind, head, &event))
        return false;
    if (event.kind == EVENT_WAKE && !head->shows_tid)
        reading->columns.lacked_by_wakes |= SCRIPT_TID;
    reading->open.is_wait = switch_blocks(&event);
    if (event.kind != EVENT_SWITCH || reading->switches.source == SWITCHES_TRACEPOINTS)
        event_queue_add(&reading->queue, &event, 1);
    return true;
}

static void read_record(struct reading *reading, const struct head *head)
{
    struct event event;
    bool is_of_core = false;
    if (!parse_script_record(head, &reading->facts->strings, &event, &is_of_core))
        return;
    if (event.kind == EVENT_LOST && reading->has_samples)
        reading->facts->sampling.lost += event.amount;
    bool is_switch = event.kind == RECORD_SWITCH_IN || event.kind == RECORD_SWITCH_OUT;
    if (is_switch && !reading->kinds.tracepoints && lacked_columns(head, SCRIPT_RECORD))
        reading->columns.lacked_by_events |= lacked_columns(head, SCRIPT_RECORD);
    else if (is_switch
                 ? reading->switches.source == (is_of_core ? SWITCHES_CORE_RECORDS : SWITCHES_OWN_RECORDS)
                 : reading->switches.source != SWITCHES_NONE)
        event_queue_add(&reading->queue, &event, 1);
}

static bool read_frame(struct reading *reading, struct span line)
{
    if (!reading->open.is_open && reading->layout.headless)
        open_event(reading,
                   &(struct head){.event = SPAN(""), .rest = SPAN(""), .core = NO_CORE, .tid = TID_UNKNOWN});
    if (reading->open.is_sample || reading->open.is_wait)
        array_push(&reading->stack.lines, {line});
    bool has_head = reading->open.is_open;
    reading->open.is_open = true; // a stack with no head counts once
    return has_head;
}

static bool read_other_line(struct reading *reading, struct span line)
{
    bool is_lost_head = !is_remark(line) && !span_begins(line, SPAN("|")) &&
                        (looks_like_sched_event(line) || !span_is_empty(find_own_frame(line, true))) &&
                        !is_stack_trailer(line) && !span_begins(line, SPAN("\t"));
    if (is_lost_head || span_is_empty(line) || !is_blank(*line.at))
        close_event(reading);
    else if (drop_text(&line, SPAN(" (inlined)")) && reading->stack.lines.count) // from -F +srcline
        array_last(&reading->stack.lines)->inlined = true;
    return !is_lost_head;
}

// False where the line should have been an event or a frame.
static bool read_line(struct reading *reading, struct span line, struct span after)
{
    struct head head;
    enum script_line kind = classify_script_line(&reading->layout, line, after, &head);
    if (kind == SCRIPT_FRAME)
        return read_frame(reading, line);
    if (kind == SCRIPT_OTHER)
        return read_other_line(reading, line);
    close_event(reading);
    if (kind == SCRIPT_RECORD)
        read_record(reading, &head);
    return kind != SCRIPT_EVENT || read_event(reading, &head, line);
}

// With no newline after it, the last line is whole only where it ends as perf ends such a line.
static bool ends_whole(const struct reading *reading, struct span line)
{
    struct head head;
    enum script_line kind = classify_script_line(&reading->layout, line, SPAN(""), &head);
    if (kind == SCRIPT_OTHER)
        return is_closing_remark(line);
    if (kind == SCRIPT_RECORD && span_begins(head.rest, SPAN("SWITCH")))
        return is_digit(line.end[-1]) || drop_text(&line, SPAN("SWITCH IN")) ||
               drop_text(&line, SPAN("SWITCH OUT")) || drop_text(&line, SPAN("SWITCH OUT preempt"));
    return line.end[-1] == ')' ||
           (kind == SCRIPT_EVENT && names_tracepoint(head.event) && !span_is_empty(head.rest));
}

static struct ccviz_error *read_lines(struct reading *reading, const struct event_sink *sink)
{
    size_t number = 1, released = 0;
    for (struct span text = text_of(reading->input); !span_is_empty(text) && !sink->error; number++) {
        struct span line = take_line(&text);
        if (line_was_unended(text) && !ends_whole(reading, line))
            report_cut_line(number, reading->facts);
        else if (!read_line(reading, line, text))
            bad_lines_add(&reading->bad, number);
        if (reading->stack.lines.count > MAX_STACK_DEPTH)
            return stack_too_deep(number);
        if (reading->ascends && number % RELEASE_LINES == 0 && reading->queue.waiting.count)
            event_queue_release(&reading->queue, array_last(&reading->queue.waiting)->time_ns);
        reading_reached(reading->input, reading->progress, &released, text.at);
    }
    close_event(reading);
    return NULL;
}

static struct ccviz_error *read_perf_script(const struct input *input, const struct read_options *options,
                                            struct event_sink *sink)
{
    struct trace_facts *facts = sink->facts;
    AUTO(reading_free)
    struct reading reading = {input, options->progress, facts, .parser.names = {&facts->strings},
                              .stack = {facts}};
    reading.queue = (struct event_queue){take_event, &reading};
    facts->format = strings_intern(&facts->strings, perf_script_reader.name);
    reading.layout = learn_script_layout(opening_of(input));
    TRY(count_events(&reading));
    TRY(choose_sampled_event(&reading.events, options->event, facts, &reading.has_samples));
    reading.switches = perf_switches_start(sink, reading.kinds);
    if (reading.switches.source == SWITCHES_OWN_RECORDS && !reading.has_task_records)
        facts_warn(facts, "it does not say when threads exited, which may show as gaps; give `perf script` "
                          "--show-task-events too");
    TRY(read_lines(&reading, sink));
    event_queue_finish(&reading.queue, facts);
    reading.columns.of_samples |= reading.stack.columns;
    facts->sampling.amount_is_ns &= (reading.columns.of_samples & SCRIPT_PERIOD) != 0;
    script_columns_report(&reading.columns, reading.has_samples, facts);
    bad_lines_report(&reading.bad, "an event", facts);
    return NULL;
}

const struct reader perf_script_reader = {"perf script text", is_perf_script, read_perf_script};
