// Reads perf.data, as a file or as a pipe's stream.
#include "base/units.h"
#include "formats/event_queue.h"
#include "formats/perf/identify.h"
#include "formats/perf/outline.h"
#include "formats/perf/processes.h"
#include "formats/pipeline.h"
#include "formats/reader.h"

// Events that stand for a record until its turn comes. `amount` is the record's address, `stack` its size.
enum {
    WAITING_RECORD = FIRST_FREE_KIND,
    WAITING_STACK, // detail: the kind of event to make of it
};

struct whole_record {
    const uint8_t *start, *end;
};

struct decoded_piece {
    struct tracepoint_decoder *decoder; // NULL without event formats
    ARRAY(struct event) events;
    uint64_t damaged;
};

struct reading {
    struct event_sink *sink;
    struct progress *progress;
    struct perf_header header;
    struct perf_outline outline;
    struct perf_switches switches;
    struct perf_processes processes;
    struct event_queue queue;
    size_t switching; // the event that gives the switches, or NO_EVENT
    int64_t end_ns;   // where totals with no time are put
    size_t released_pieces;
    uint64_t damaged;
    struct decoded_piece slots[PIPELINE_SLOTS];
};

static void reading_free(struct reading *reading)
{
    for (size_t i = 0; i < PIPELINE_SLOTS; i++) {
        tracepoint_decoder_free(reading->slots[i].decoder);
        array_free(&reading->slots[i].events);
    }
    event_queue_free(&reading->queue);
    perf_processes_free(&reading->processes);
    perf_switches_free(&reading->switches);
    perf_outline_free(&reading->outline);
    perf_header_free(&reading->header);
}

static bool is_perf_data(const struct input *input)
{
    struct cursor in = cursor_over(input->bytes, input->size, false);
    return cursor_match(&in, "PERFILE2", 8) || cursor_match(&in, "2ELIFREP", 8);
}

static bool has_stacks(const struct perf_attr *attr)
{
    return attr->sample_type & (PERF_SAMPLE_CALLCHAIN | PERF_SAMPLE_STACK_USER);
}

static void add_waiting(const struct reading *reading, struct decoded_piece *piece,
                        const struct perf_record *record, struct whole_record whole, uint8_t kind,
                        uint8_t detail)
{
    array_push(&piece->events, {record->is_summary ? reading->end_ns : record->time_ns, kind, detail,
                                .stack = whole.end - whole.start, .amount = (uintptr_t)whole.start});
}

// False where it is damaged.
static bool decode_sample(const struct reading *reading, struct decoded_piece *piece,
                          const struct perf_record *record, struct whole_record whole)
{
    const struct perf_attr *attr = &reading->header.attrs.list.items[record->attr];
    struct cursor raw;
    if (!perf_sample_raw(attr, &record->body, &raw))
        return false;
    if (reading->header.events.items[record->attr].is_sampled)
        add_waiting(reading, piece, record, whole, WAITING_STACK, EVENT_SAMPLE);
    if (attr->type != PERF_TYPE_TRACEPOINT || !piece->decoder || !cursor_left(&raw))
        return true;
    array_reserve(&piece->events, 1);
    struct event *event = &piece->events.items[piece->events.count];
    enum decoded decoded = tracepoint_decode(piece->decoder, raw.at, cursor_left(&raw), event);
    if (decoded != DECODED_EVENT)
        return decoded == DECODED_OTHER;
    event->time_ns = record->time_ns;
    event->core = record->core;
    bool is_the_switch = record->attr == reading->switching;
    piece->events.count +=
        (event->kind != EVENT_SWITCH) | (is_the_switch & (reading->switches.source == SWITCHES_TRACEPOINTS));
    if (has_stacks(attr) && is_the_switch && switch_blocks(event))
        add_waiting(reading, piece, record, whole, WAITING_STACK, EVENT_WAIT_STACK);
    return true;
}

static bool decode_switch_record(const struct reading *reading, struct decoded_piece *piece,
                                 struct perf_record *record)
{
    bool is_of_core = record->type == PERF_RECORD_SWITCH_CPU_WIDE;
    if (reading->switches.source != (is_of_core ? SWITCHES_CORE_RECORDS : SWITCHES_OWN_RECORDS))
        return true;
    struct event event = {
        record->time_ns,
        record->misc & PERF_RECORD_MISC_SWITCH_OUT ? RECORD_SWITCH_OUT : RECORD_SWITCH_IN,
        record->misc & PERF_RECORD_MISC_SWITCH_OUT_PREEMPT ? LEFT_PREEMPTED : LEFT_SLEEPING,
        record->core,
        record->tid,
        .other_tid = TID_UNKNOWN,
    };
    if (is_of_core) {
        cursor_skip(&record->body, sizeof(uint32_t)); // the other's pid
        event.other_tid = cursor_u32(&record->body);
    }
    if (record->body.overran || event.other_tid < TID_UNKNOWN)
        return false;
    array_push(&piece->events, event);
    return true;
}

static bool decode_record(const struct reading *reading, struct decoded_piece *piece,
                          struct perf_record *record)
{
    struct whole_record whole = {record->body.at - sizeof(struct perf_event_header), record->body.end};
    if (!perf_record_identify(&reading->header.attrs, record))
        return false;
    switch (record->type) {
    case PERF_RECORD_SAMPLE:
        return decode_sample(reading, piece, record, whole);
    case PERF_RECORD_SWITCH:
    case PERF_RECORD_SWITCH_CPU_WIDE:
        return decode_switch_record(reading, piece, record);
    case PERF_RECORD_LOST:
        cursor_skip(&record->body, sizeof(uint64_t)); // its event's id
        if (reading->switches.source != SWITCHES_NONE)
            array_push(&piece->events, {record->time_ns, EVENT_LOST, .core = record->core,
                                        .amount = (uint32_t)cursor_u64(&record->body)});
        return true;
    case PERF_RECORD_MMAP:
    case PERF_RECORD_MMAP2:
    case PERF_RECORD_COMM:
    case PERF_RECORD_FORK:
    case PERF_RECORD_EXIT:
        add_waiting(reading, piece, record, whole, WAITING_RECORD, 0);
        return true;
    default:
        return true;
    }
}

static bool decode_piece(void *context, size_t index, size_t slot)
{
    struct reading *reading = context;
    struct decoded_piece *piece = &reading->slots[slot];
    if (!piece->decoder && reading->header.tracing.tracepoints)
        piece->decoder =
            tracepoint_decoder_new(reading->header.tracing.tracepoints, &reading->sink->facts->strings);
    piece->events.count = piece->damaged = 0;
    struct perf_record record;
    for (struct cursor in = reading->outline.pieces.items[index].records; perf_record_next(&in, &record);) {
        if (record.type >= TOOL_RECORD_ATTR)
            perf_record_take_payload(&in, &record);
        else if (!decode_record(reading, piece, &record))
            piece->damaged++;
    }
    return true;
}

static void take_event(void *context, struct event *event)
{
    struct reading *reading = context;
    if (event->kind < WAITING_RECORD) {
        perf_switches_take(&reading->switches, event);
        return;
    }
    struct cursor in =
        cursor_over((const void *)(uintptr_t)event->amount, event->stack, reading->header.swapped);
    struct perf_record record;
    if (!perf_record_next(&in, &record) || !perf_record_identify(&reading->header.attrs, &record))
        return;
    if (record.is_summary) {
        record.time_ns = event->time_ns;
        record.core = NO_CORE;
    }
    if (event->kind == WAITING_STACK)
        perf_processes_take_stack(&reading->processes, &record, event->detail);
    else
        perf_processes_take(&reading->processes, &record);
}

static void release_piece(const struct perf_piece *piece)
{
    input_release(piece->input, piece->records.at, cursor_left(&piece->records));
}

static struct ccviz_error *use_piece(void *context, size_t index, size_t slot)
{
    struct reading *reading = context;
    const struct perf_piece *pieces = reading->outline.pieces.items;
    event_queue_release(&reading->queue, pieces[index].earliest_ns);
    event_queue_add(&reading->queue, reading->slots[slot].events.items, reading->slots[slot].events.count);
    reading->damaged += reading->slots[slot].damaged;
    // A piece is read again where it has waiting records, so it is given back again once they are taken.
    release_piece(&pieces[index]);
    while (reading->released_pieces < index &&
           pieces[reading->released_pieces].latest_ns < reading->queue.taken_ns)
        release_piece(&pieces[reading->released_pieces++]);
    progress_report(reading->progress, "Decoding", index + 1, reading->outline.pieces.count);
    return NULL;
}

static size_t find_tracepoint(const struct perf_header *header, const char *name)
{
    for (size_t i = 0; i < header->attrs.list.count && header->tracing.tracepoints; i++) {
        const struct perf_attr *attr = &header->attrs.list.items[i];
        if (attr->type == PERF_TYPE_TRACEPOINT && header->events.items[i].samples &&
            strcmp(tracepoints_name(header->tracing.tracepoints, attr->config) ?: "", name) == 0)
            return i;
    }
    return NO_EVENT;
}

static struct ccviz_error *check_event_formats(const struct perf_header *header)
{
    bool has_tracepoints = false, has_others = false;
    array_each (event, &header->events) {
        has_tracepoints |= event->samples && event->is_tracepoint;
        has_others |= event->samples && !event->is_tracepoint;
    }
    if (has_tracepoints && !has_others && !header->tracing.tracepoints)
        return error_new(
            "it is cut short, or perf was killed: the formats of its tracepoints, which perf writes "
            "last, are missing; copy it again, or record again and stop perf with Ctrl-C");
    return NULL;
}

static struct ccviz_error *choose_events(struct reading *reading, const char *asked)
{
    struct perf_header *header = &reading->header;
    struct perf_outline *outline = &reading->outline;
    struct trace_facts *facts = header->facts;
    TRY(check_event_formats(header));
    perf_header_name_events(header);
    bool has_samples;
    TRY(choose_sampled_event(&header->events, asked, facts, &has_samples));
    facts_count_events(facts, "switch records", outline->switch_records);

    reading->switching = find_tracepoint(header, "sched_switch");
    outline->switch_kinds.tracepoints = reading->switching != NO_EVENT;
    outline->switch_kinds.per_task = header->per_task;
    reading->switches = perf_switches_start(reading->sink, outline->switch_kinds);
    reading->processes = (struct perf_processes){header, &reading->switches, &outline->deferred};

    array_each (event, &header->events) {
        const struct perf_attr *attr = &header->attrs.list.items[event - header->events.items];
        if (!event->is_sampled)
            continue;
        facts->sampling.untimed = !(attr->sample_type & PERF_SAMPLE_TIME);
        facts->sampling.amount_is_ns &= attr->period || attr->sample_type & PERF_SAMPLE_PERIOD;
        facts->sampling.lost = MAX(outline->lost_records, outline->lost_samples);
    }
    if (has_samples ||
        (reading->switching != NO_EVENT && has_stacks(&header->attrs.list.items[reading->switching])))
        perf_processes_want_stacks(&reading->processes);
    return NULL;
}

static void report_losses(const struct reading *reading, struct trace_facts *facts)
{
    // A loss just before the end has no record of its own, and so no place.
    if (reading->outline.lost_samples > reading->outline.lost_records &&
        reading->switches.source != SWITCHES_NONE)
        facts_damage(facts, "perf lost %s events in all; give `perf record` a larger buffer with -m",
                     format_count(reading->outline.lost_samples).text);
    uint64_t unfinished = reading->processes.unfinished_stacks;
    if (unfinished)
        facts_warn(facts, "the deferred user frames of %s stack%s were never recorded",
                   format_count(unfinished).text, plural(unfinished));
    if (reading->damaged)
        facts_damage(facts, "%s damaged record%s could not be read", format_count(reading->damaged).text,
                     plural(reading->damaged));
}

static struct ccviz_error *read_perf_data(const struct input *input, const struct read_options *options,
                                          struct event_sink *sink)
{
    struct trace_facts *facts = sink->facts;
    AUTO(reading_free) struct reading reading = {sink, options->progress, {facts}};
    reading.queue = (struct event_queue){take_event, &reading};
    struct cursor records;
    TRY(perf_header_read(&reading.header, input, &records));
    TRY(perf_outline_make(&reading.outline, &reading.header, input, records, options->progress));
    if (!facts->span.known && reading.outline.summaries)
        facts_note_time(facts, NO_CORE, 0);
    reading.end_ns = facts->span.last_ns;
    if (!facts->span.known)
        return error_new("it has no samples and no switches%s",
                         facts->partial ? ", and is cut short or damaged; copy or record it again"
                                        : "; record for longer, or with `perf sched record`");
    AUTO_FREE char *format = string_format("perf.data%s%s", reading.header.is_pipe ? ", pipe mode" : "",
                                           reading.outline.unpacked.size ? ", zstd" : "");
    facts->format = strings_intern(&facts->strings, format);
    TRY(choose_events(&reading, options->event));
    // Naming a stack reads the table of strings, which no other thread may add to meanwhile.
    TRY(pipeline_run(
        &(struct pieces){reading.outline.pieces.count, &reading, decode_piece, use_piece, sink,
                         .one_thread = reading.processes.symbols && reading.header.tracing.tracepoints}));
    event_queue_finish(&reading.queue, facts);
    if (reading.processes.symbols)
        symbols_finish(reading.processes.symbols);
    report_losses(&reading, facts);
    return NULL;
}

const struct reader perf_data_reader = {"perf.data", is_perf_data, read_perf_data};
