// Reads a trace.dat: merges its cores' pages, and ccviz's own events, into one stream.
#include "base/units.h"
#include "formats/dat/ids.h"
#include "formats/dat/open.h"
#include "formats/dat/stream.h"
#include "formats/merge.h"
#include "formats/reader.h"

enum {
    OWN_BLOCK_EVENTS = 1 << 12
};

struct reading {
    struct dat_file file;
    struct decoding decoding;
    ARRAY(struct stream) streams;
    const struct dat_buffer *main_buffer; // the first with switches
    bool main_has_kind[EVENT_RESUME + 1][WAKE_NEW + 1];
    const struct dat_buffer *left_out; // the first other one with switches
    struct merge *merge;
    uint64_t done_bytes;
};

static void stop_streams(struct reading *reading)
{
    decoding_stop(&reading->decoding);
    array_each (stream, &reading->streams)
        stream_free(stream);
    array_free(&reading->streams);
}

static void reading_free(struct reading *reading)
{
    stop_streams(reading);
    merge_free(&reading->merge);
    dat_file_close(&reading->file);
}

static bool same_clock(const struct dat_buffer *a, const struct dat_buffer *b)
{
    return !a->clock || !b->clock || strcmp(a->clock, b->clock) == 0;
}

// Of one buffer, or of all that are on its clock.
static void start_streams(struct reading *reading, const struct dat_buffer *lead, bool alone)
{
    size_t count = 0;
    array_each (buffer, &reading->file.buffers)
        count += buffer->extents.count;
    decoding_start(&reading->decoding, &reading->file, count);
    array_reserve(&reading->streams, count); // a started stream must not move
    array_each (buffer, &reading->file.buffers)
        if (alone ? buffer == lead : same_clock(buffer, lead))
            array_each (extent, &buffer->extents)
                stream_start(array_extend(&reading->streams, 1), &reading->decoding, buffer, extent);
}

static bool *kind_flag(struct reading *reading, const struct event *event)
{
    return &reading->main_has_kind[event->kind][event->kind == EVENT_WAKE ? event->detail : 0];
}

// Several instances may have recorded the same events. Each kind must be taken from only one.
static void choose_main_buffer(struct reading *reading)
{
    size_t filled = 0;
    array_each (buffer, &reading->file.buffers)
        if (buffer->extents.count && !filled++)
            reading->main_buffer = buffer;
    array_each (buffer, &reading->file.buffers) {
        if (filled < 2 || reading->main_has_kind[EVENT_SWITCH][0])
            return;
        memset(reading->main_has_kind, 0, sizeof reading->main_has_kind);
        reading->main_buffer = buffer;
        start_streams(reading, buffer, true);
        array_each (stream, &reading->streams)
            while (stream_advance(stream))
                array_each (event, &stream->current->decoded.events)
                    *kind_flag(reading, event) = true;
        stop_streams(reading);
    }
}

static void keep_other_kinds(struct reading *reading, const struct stream *stream, struct event_block *block)
{
    size_t kept = 0;
    array_each (event, &block->events) {
        if (event->kind == EVENT_SWITCH && !reading->left_out)
            reading->left_out = stream->buffer;
        if (event->kind != EVENT_LOST && !*kind_flag(reading, event))
            block->events.items[kept++] = *event;
    }
    block->events.count = kept;
    event_block_measure(block);
}

// ccviz's own events are source 0, so that what they say of a moment comes before the switches at it.
static bool trade_next_block(void *context, size_t source, struct event_block *block)
{
    struct reading *reading = context;
    if (source == 0) {
        array_reserve(&block->events, OWN_BLOCK_EVENTS);
        block->events.count = own_reader_next(reading->file.own, block->events.items, OWN_BLOCK_EVENTS);
        event_block_measure(block);
        return block->events.count;
    }
    struct stream *stream = &reading->streams.items[source - 1];
    if (!stream_advance(stream))
        return false;
    struct event_block empty = *block;
    *block = stream->current->decoded;
    stream->current->decoded = empty;
    if (strcmp(stream->buffer->name, PASSED_BUFFER_NAME) == 0)
        block->events.count = 0;
    else if (stream->buffer != reading->main_buffer)
        keep_other_kinds(reading, stream, block);
    reading->done_bytes += stream->current->file_bytes;
    return true;
}

static void note_spans(struct reading *reading)
{
    array_each (stream, &reading->streams) {
        unsigned core = stream->buffer == reading->main_buffer ? stream->core : NO_CORE;
        if (stream->span.known) {
            facts_note_time(reading->file.facts, core, stream->span.first_ns);
            facts_note_time(reading->file.facts, core, stream->span.last_ns);
        }
    }
}

static void merge_streams(struct reading *reading, struct event_sink *sink, struct progress *progress)
{
    reading->merge =
        merge_start(reading->decoding.pool, 1 + reading->streams.count, trade_next_block, reading);
    note_spans(reading);
    while (!sink->error && merge_some(reading->merge, sink))
        progress_report(progress, "reading the trace", reading->done_bytes, reading->file.input->size);
}

static struct ccviz_error *report_damage(struct reading *reading)
{
    struct trace_facts *facts = reading->file.facts;
    const char *name = reading->file.input->name;
    struct core_set cut = {0};
    uint64_t damaged = 0, dropped = reading->file.dropped_events;
    array_each (stream, &reading->streams) {
        if (stream->refusal)
            return STEAL(stream->refusal);
        if (stream->cut_short)
            core_set_add(&cut, stream->core);
        else
            damaged += stream->damaged;
        // A loss that no record follows has no time to be drawn at.
        if (stream->loss.kind == EVENT_LOST && !stream->cut_short && !stream->damaged)
            dropped += MAX(MIN(stream->loss.amount, UINT32_MAX), 1);
    }
    AUTO_FREE char *cores = core_set_format(&cut);
    if (*cores)
        facts_warn(
            facts,
            "%s is cut short, in the events of core%s %s: counts are lower bounds. Copy it again if you can",
            name, plural(core_set_count(&cut)), cores);
    if (damaged)
        facts_warn(facts,
                   "%s has %s damaged page%s or record%s, which are left out: counts are lower bounds. Copy "
                   "it again if you can",
                   name, format_count(damaged).text, plural(damaged), plural(damaged));
    if (dropped)
        facts_warn(facts,
                   "the kernel dropped at least %s event%s at times that the trace does not mark: counts are "
                   "lower bounds. Record with a larger buffer",
                   format_count(dropped).text, plural(dropped));
    if (*cores || damaged || dropped) {
        facts->partial = true;
        facts->recorded_throughout &= !*cores && !damaged;
    }
    return NULL;
}

static void describe(const struct reading *reading)
{
    const struct dat_file *file = &reading->file;
    const struct dat_buffer *buffer = reading->main_buffer;
    facts_detail(file->facts, "Layout", "%zu-bit kernel, %s-endian, pages of %s bytes",
                 file->tracing.commit_size * 8, file->whole.swapped != HOST_IS_BIG_ENDIAN ? "big" : "little",
                 format_count(buffer ? buffer->page_size : file->tracing.page_size).text);
    if (!buffer)
        return;
    if (*buffer->name)
        facts_detail(file->facts, "Instance", "%s", buffer->name);
    if (!buffer->clock)
        return;
    facts_detail(file->facts, "Clock", "%s", buffer->clock);
    bool counts_ticks = !strcmp(buffer->clock, "counter") || !strcmp(buffer->clock, "uptime") ||
                        !strcmp(buffer->clock, "x86-tsc") || !strcmp(buffer->clock, "ppc-tb");
    if (counts_ticks && !file->clock.tsc_multiplier)
        facts_clock_counts_ticks(file->facts, "record with `-C mono`");
    array_each (other, &file->buffers)
        if (other->extents.count && !same_clock(other, buffer))
            facts_warn(file->facts, "the instance '%s' is on another clock, %s, and is left out", other->name,
                       other->clock);
}

static struct ccviz_error *read_dat(const struct input *input, const struct read_options *options,
                                    struct event_sink *sink)
{
    AUTO(reading_free) struct reading reading = {0};
    TRY(dat_file_open(&reading.file, input, sink->facts));
    choose_main_buffer(&reading);
    describe(&reading);
    start_streams(&reading, reading.main_buffer, !reading.main_buffer);
    merge_streams(&reading, sink, options->progress);
    if (sink->error)
        return NULL;
    note_spans(&reading);
    if (reading.left_out)
        facts_warn(sink->facts, "several instances hold switches; those of '%s' are left out",
                   reading.left_out->name);
    decoding_count_events(&reading.decoding);
    return report_damage(&reading);
}

static bool is_dat(const struct input *input)
{
    struct cursor in = cursor_over(input->bytes, input->size, false);
    return cursor_match(&in, TRACING_MAGIC, strlen(TRACING_MAGIC));
}

const struct reader dat_reader = {"trace.dat", is_dat, read_dat};
