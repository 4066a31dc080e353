// Reads ftrace text: the kernel's trace and trace_pipe, trace-cmd report, and Android's atrace.
#include "formats/event_queue.h"
#include "formats/perf/script_head.h"
#include "formats/pipeline.h"
#include "formats/reader.h"
#include "formats/text/ftrace_chunk.h"

#include <inttypes.h>

enum {
    CHUNK_BYTES = 1 << 20,
    LAST_LINES_BYTES = 1024,
    TELLING_HEADS = 200,
};

struct reading {
    const struct input *input;
    struct progress *progress;
    struct event_sink *sink;
    struct span text;
    struct span instance; // the one whose scheduler events count
    bool ascends;         // so that events need not all wait for the end
    bool kernel_is_recent;
    size_t released;
    struct ftrace_findings found;
    struct event_queue queue;
    struct ftrace_chunk chunks[PIPELINE_SLOTS];
};

static void reading_free(struct reading *reading)
{
    event_queue_free(&reading->queue);
    for (size_t i = 0; i < PIPELINE_SLOTS; i++)
        ftrace_chunk_free(&reading->chunks[i]);
}

// How the opening's lines read.
struct head_counts {
    size_t timed, ticking, perfs;
    bool has_header;
};

// perf script's line reads as ftrace's too where it has no tid and a name like "worker-3", or the tid -1.
// Only perf has a system before an event's name, or a period.
static bool is_perfs(const struct head *head)
{
    return span_begins(head->task, SPAN(":-1")) || span_find_byte(head->event, ':') < head->event.end ||
           (span_is_empty(head->event) && !span_is_empty(head->rest) && is_digit(*head->rest.at));
}

static struct head_counts count_heads(const struct input *input)
{
    struct head_counts counts = {0};
    for (struct span text = opening_of(input);
         !span_is_empty(text) && counts.timed + counts.ticking + counts.perfs < TELLING_HEADS;) {
        struct span line = take_line(&text);
        struct head head;
        counts.has_header |= span_begins(line, SPAN("# tracer: "));
        if (parse_ftrace_head(line, &head) && !is_perfs(&head))
            ++*(head.counts_ticks ? &counts.ticking : &counts.timed);
        else
            counts.perfs += !is_remark(line) && parse_perf_head(line, true, &head);
    }
    return counts;
}

static bool is_ftrace_text(const struct input *input)
{
    struct head_counts counts = count_heads(input);
    return counts.has_header || counts.timed + counts.ticking > counts.perfs;
}

// From the first line that starts within a chunk's length of `offset`, to the end.
static struct span lines_from(struct span text, size_t offset)
{
    if (!offset)
        return text;
    struct span before = span_start((struct span){text.at + offset - 1, text.end}, CHUNK_BYTES);
    const char *newline = span_find_byte(before, '\n');
    return (struct span){newline < before.end ? newline + 1 : text.end, text.end};
}

static void release_text(const struct reading *reading, struct span text)
{
    input_release(reading->input, (const uint8_t *)text.at, span_size(text));
}

// A glance at each chunk shows up a file that was put together core by core.
static bool times_ascend(const struct reading *reading)
{
    size_t size = span_size(reading->text);
    int64_t time_ns = 0, earlier_ns = 0;
    for (size_t offset = 0; size > CHUNK_BYTES && offset < size + CHUNK_BYTES; offset += CHUNK_BYTES) {
        struct span lines = lines_from(reading->text, MIN(offset, size - LAST_LINES_BYTES));
        peek_ftrace_time(lines, &time_ns);
        release_text(reading, (struct span){reading->text.at + offset - MIN(offset, CHUNK_BYTES),
                                            span_start(reading->text, offset).end});
        if (time_ns < earlier_ns)
            return false;
        earlier_ns = time_ns;
    }
    return true;
}

// Two instances that both hold a switch would count it twice.
static struct span first_instance_with_switches(const struct reading *reading)
{
    size_t released = 0;
    for (struct span text = reading->text; !span_is_empty(text);) {
        struct span line = take_line(&text);
        struct head head;
        if (span_find(line, SPAN("sched_switch:")) && parse_ftrace_head(line, &head))
            return head.instance;
        reading_reached(reading->input, NULL, &released, text.at);
    }
    return SPAN("");
}

static void emit(void *context, struct event *event)
{
    struct reading *reading = context;
    settle_leave_reason(event, reading->kernel_is_recent);
    sink_emit(reading->sink, event);
}

static bool parse_chunk(void *context, size_t index, size_t slot)
{
    struct reading *reading = context;
    ftrace_chunk_parse(&reading->chunks[slot], lines_from(reading->text, index * CHUNK_BYTES),
                       span_start(reading->text, (index + 1) * CHUNK_BYTES).end, reading->instance);
    return true;
}

static void add_findings(struct ftrace_findings *all, const struct ftrace_findings *chunk)
{
    bad_lines_merge(&all->bad, &chunk->bad, all->lines);
    if (chunk->cut_line)
        all->cut_line = all->lines + chunk->cut_line;
    if (chunk->header.cores)
        all->header = chunk->header;
    all->lines += chunk->lines;
    all->event_lines += chunk->event_lines;
    all->other_instance_switches += chunk->other_instance_switches;
}

static void add_facts(struct trace_facts *facts, const struct ftrace_chunk *chunk)
{
    array_each (span, &chunk->core_spans) {
        if (span->known) {
            facts_note_time(facts, span - chunk->core_spans.items, span->first_ns);
            facts_note_time(facts, span - chunk->core_spans.items, span->last_ns);
        }
    }
    array_each (tally, &chunk->tallies) {
        AUTO_FREE char *name = string_copy_part(tally->name.at, MIN(span_size(tally->name), MAX_NAME_BYTES));
        facts_count_events(facts, *name ? name : "others", tally->count);
    }
}

static struct ccviz_error *use_chunk(void *context, size_t index, size_t slot)
{
    struct reading *reading = context;
    const struct ftrace_chunk *chunk = &reading->chunks[slot];
    if (chunk->found.long_line)
        return line_too_long(reading->found.lines + chunk->found.long_line);
    add_findings(&reading->found, &chunk->found);
    add_facts(reading->sink->facts, chunk);
    reading->kernel_is_recent |= chunk->parser.kernel_is_recent;
    if (reading->ascends && chunk->found.span.known)
        event_queue_release(&reading->queue, chunk->found.span.first_ns);
    event_queue_add(&reading->queue, chunk->events.items, chunk->events.count);
    reading_reached(reading->input, reading->progress, &reading->released,
                    span_start(reading->text, (index + 1) * CHUNK_BYTES).end);
    return NULL;
}

static void report_findings(const struct reading *reading, struct trace_facts *facts)
{
    const struct ftrace_findings *found = &reading->found;
    const struct ftrace_header *header = &found->header;
    facts->counted_cores = header->cores;
    bad_lines_report(&found->bad, "a scheduler event", facts);
    if (found->cut_line) {
        report_cut_line(found->cut_line, facts);
    } else if (found->event_lines + found->bad.count < (uint64_t)header->events_kept) {
        facts_damage(facts,
                     "the header counts %s events, but the file holds %s: it was cut short or filtered",
                     format_count(header->events_kept).text, format_count(found->event_lines).text);
    }
    if (header->events_written > header->events_kept)
        facts_warn(facts, "the oldest %s events were overwritten; raise buffer_size_kb to keep them",
                   format_count(header->events_written - header->events_kept).text);
    if (!span_is_empty(reading->instance))
        facts_detail(facts, "Instance", "%.*s", SPAN_ARGUMENTS(reading->instance));
    if (found->other_instance_switches)
        facts_warn(facts, "several ftrace instances hold switches; only those of \"%.*s\" were read",
                   SPAN_ARGUMENTS(reading->instance));
}

static struct ccviz_error *read_ftrace_text(const struct input *input, const struct read_options *options,
                                            struct event_sink *sink)
{
    struct trace_facts *facts = sink->facts;
    AUTO(reading_free) struct reading reading = {input, options->progress, sink, text_of(input)};
    reading.queue = (struct event_queue){emit, &reading};
    reading.instance = first_instance_with_switches(&reading);
    reading.ascends = times_ascend(&reading);
    struct head_counts counts = count_heads(input);
    for (size_t i = 0; i < PIPELINE_SLOTS; i++) {
        reading.chunks[i].parser.names.strings = &facts->strings;
        reading.chunks[i].counts_ticks = counts.ticking > counts.timed;
    }
    if (counts.ticking > counts.timed)
        facts_clock_counts_ticks(facts, "write mono to trace_clock");
    facts->format = strings_intern(&facts->strings, ftrace_text_reader.name);

    size_t chunks = howmany(span_size(reading.text), CHUNK_BYTES);
    TRY(pipeline_run(&(struct pieces){chunks, &reading, parse_chunk, use_chunk, sink}));
    if (!reading.found.event_lines && reading.found.bad.count)
        return error_new("none of its scheduler events could be read, from line %" PRIu64
                         " on; each needs its thread, a core below %d and a time, so record with "
                         "current_tracer at nop, or with options/funcgraph-abstime at 1",
                         reading.found.bad.first[0], MAX_CORES);
    if (!reading.found.event_lines)
        return error_new("it is ftrace text with no events; record again with events/sched enabled and "
                         "tracing_on at 1");
    event_queue_finish(&reading.queue, facts);
    report_findings(&reading, facts);
    return NULL;
}

const struct reader ftrace_text_reader = {"ftrace text", is_ftrace_text, read_ftrace_text};

static bool has_garbled_events(const struct input *input)
{
    for (struct span text = opening_of(input); !span_is_empty(text);)
        if (looks_like_sched_event(take_line(&text)))
            return true;
    return false;
}

const struct reader garbled_ftrace_reader = {"ftrace text", has_garbled_events, read_ftrace_text};
