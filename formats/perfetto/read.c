// Reads Perfetto's protobuf traces. Their packets come in no promised order of time, so a first pass learns
// when it is safe to hand events on, and they need not all wait in memory for the end.
#include "base/units.h"
#include "formats/compression.h"
#include "formats/perfetto/bundle.h"
#include "formats/perfetto/fields.h"
#include "formats/perfetto/samples.h"
#include "formats/protobuf.h"
#include "formats/reader.h"

enum {
    TELLING_PACKETS = 8,
    PIECE_BYTES = 1 << 20,
};

// What the first pass learns. A piece is as many packets as make PIECE_BYTES, once unpacked.
struct outline {
    struct trace_facts facts;
    ARRAY(int64_t) earliest_ns; // in each piece or any later one
};

struct reading {
    struct trace_facts *facts;
    struct outline *outline;
    struct event_sink *sink; // NULL in the first pass
    size_t pieces;
    struct event_queue queue;
    struct bundles bundles;
    struct unpacker zlib, zstd;
    struct buffer unpacked;
    uint64_t packed_size, plain_size;
    struct stack_samples samples;
    uint64_t outlying_samples;
};

static void outline_free(struct outline *outline)
{
    facts_free(&outline->facts);
    array_free(&outline->earliest_ns);
}

static void reading_free(struct reading *reading)
{
    event_queue_free(&reading->queue);
    bundles_free(&reading->bundles);
    stack_samples_free(&reading->samples);
    unpacker_free(&reading->zlib);
    unpacker_free(&reading->zstd);
    buffer_free(&reading->unpacked);
}

static bool is_message(struct cursor in)
{
    struct protobuf_field field;
    while (protobuf_next(&in, &field))
        continue;
    return !in.overran;
}

static bool has_control_bytes(const uint8_t *at, const uint8_t *end)
{
    while (at < end && *at >= '\t')
        at++;
    return at < end;
}

// A trace has no magic, and a packet's tag is a newline: text with a blank first line must not pass for one.
static bool is_perfetto(const struct input *input)
{
    struct cursor in = cursor_over(input->bytes, input->size, false);
    struct protobuf_field packet;
    const uint8_t *end = in.at;
    for (int packets = 0; packets < TELLING_PACKETS && protobuf_next(&in, &packet); packets++, end = in.at)
        if (packet.number != TRACE_PACKET || packet.type != WIRE_BYTES || !is_message(packet.bytes))
            return false;
    return has_control_bytes(input->bytes, end);
}

static string_id intern(struct reading *reading, struct cursor text)
{
    return text.at ? name_cache_intern(&reading->bundles.names, (const char *)text.at, cursor_left(&text))
                   : NO_STRING;
}

// The first word of a process's command line, without its folder, names it until an event does.
static string_id process_name(struct reading *reading, struct cursor process)
{
    struct protobuf_field field;
    while (protobuf_next(&process, &field)) {
        if (field.number == PROCESS_CMDLINE && cursor_left(&field.bytes)) {
            if (*field.bytes.at == '/')
                field.bytes.at = (const uint8_t *)memrchr(field.bytes.at, '/', cursor_left(&field.bytes)) + 1;
            return intern(reading, field.bytes);
        }
    }
    return NO_STRING;
}

static void read_process_tree(struct reading *reading, struct cursor tree, uint64_t time_ns)
{
    struct protobuf_field entry, fields[THREAD_TGID + 1];
    while (protobuf_next(&tree, &entry)) {
        bool is_thread = entry.number == TREE_THREAD;
        if ((!is_thread && entry.number != TREE_PROCESS) ||
            !protobuf_gather(entry.bytes, fields, COUNT_OF(fields)))
            continue;
        struct event event = {
            MIN(time_ns, INT64_MAX / 2),
            EVENT_PROCESS,
            .core = NO_CORE,
            .tid = fields[is_thread ? THREAD_TID : PROCESS_PID].value,
            .name =
                is_thread ? intern(reading, fields[THREAD_NAME].bytes) : process_name(reading, entry.bytes),
            .other_tid = fields[is_thread ? THREAD_TGID : PROCESS_PID].value,
        };
        if (event.tid > TID_IDLE && event.other_tid > TID_IDLE)
            array_push(&reading->queue.waiting, event);
    }
}

static void read_system_info(struct reading *reading, struct cursor in)
{
    struct trace_facts *facts = reading->facts;
    struct protobuf_field system[SYSTEM_NUM_CPUS + 1], names[UTSNAME_RELEASE + 1];
    if (!protobuf_gather(in, system, COUNT_OF(system)))
        return;
    facts->counted_cores = MIN(system[SYSTEM_NUM_CPUS].value, MAX_CORES);
    if (system[SYSTEM_UTSNAME].number &&
        protobuf_gather(system[SYSTEM_UTSNAME].bytes, names, COUNT_OF(names)))
        facts->kernel = intern(reading, names[UTSNAME_RELEASE].bytes);
}

// Gives the packet's field of compressed packets, which has no number where there is none.
static struct protobuf_field read_packet(struct reading *reading, struct cursor in)
{
    struct protobuf_field field, tree = {0}, packed = {0};
    uint64_t time_ns = 0;
    stack_samples_read(&reading->samples, in);
    while (protobuf_next(&in, &field)) {
        if (field.number == PACKET_FTRACE_EVENTS)
            bundles_read(&reading->bundles, field.bytes);
        else if (field.number == PACKET_SYSTEM_INFO)
            read_system_info(reading, field.bytes);
        else if (field.number == PACKET_PROCESS_TREE)
            tree = field;
        else if (field.number == PACKET_TIMESTAMP)
            time_ns = field.value;
        else if (field.number == PACKET_ZLIB_PACKETS || field.number == PACKET_ZSTD_PACKETS)
            packed = field;
    }
    reading->bundles.damaged += in.overran;
    if (tree.number)
        read_process_tree(reading, tree.bytes, time_ns);
    return packed;
}

static struct ccviz_error *read_packed(struct reading *reading, const struct protobuf_field *packed)
{
    struct unpacker *unpacker = packed->number == PACKET_ZLIB_PACKETS ? &reading->zlib : &reading->zstd;
    buffer_clear(&reading->unpacked);
    AUTO_ERROR struct ccviz_error *damage = unpack_block(
        unpacker, packed->bytes.at, cursor_left(&packed->bytes), SIZE_UNTOLD, &reading->unpacked);
    reading->packed_size += unpacker->packed_size;
    reading->plain_size += unpacker->plain_size;
    TRY(expansion_check(unpacker->packed_size, unpacker->plain_size));
    TRY(expansion_check(reading->packed_size, reading->plain_size));
    struct cursor in = cursor_over(reading->unpacked.bytes, reading->unpacked.size, false);
    for (struct protobuf_field packet; protobuf_next(&in, &packet);)
        if (packet.number == TRACE_PACKET && read_packet(reading, packet.bytes).number)
            reading->bundles.damaged++; // no writer compresses twice
    reading->bundles.damaged += damage || in.overran;
    return NULL;
}

static void emit(void *context, struct event *event)
{
    struct reading *reading = context;
    const struct event_span *span = &reading->outline->facts.span;
    if (event->kind == EVENT_SAMPLE && (event->time_ns < span->first_ns || event->time_ns > span->last_ns))
        reading->outlying_samples++;
    event->time_ns = MIN(event->time_ns, span->last_ns); // a process tree may come later
    bundles_finish_switch(&reading->bundles, event);
    sink_emit(reading->sink, event);
}

static void end_piece(struct reading *reading)
{
    struct outline *outline = reading->outline;
    if (reading->sink) {
        if (++reading->pieces < outline->earliest_ns.count)
            event_queue_release(&reading->queue, outline->earliest_ns.items[reading->pieces]);
        return;
    }
    int64_t earliest_ns = INT64_MAX;
    array_each (event, &reading->queue.waiting)
        earliest_ns = MIN(earliest_ns, event->time_ns);
    array_push(&outline->earliest_ns, earliest_ns);
    reading->queue.waiting.count = 0;
}

static struct ccviz_error *read_packets(struct reading *reading, const struct input *input,
                                        struct progress *progress)
{
    reading->zlib.codec = CODEC_ZLIB;
    reading->zstd.codec = CODEC_ZSTD;
    reading->queue = (struct event_queue){emit, reading};
    const struct trace_facts *known = &reading->outline->facts;
    struct state_bits bits =
        state_bits_of_release(known->kernel ? strings_text(&known->strings, known->kernel) : NULL);
    reading->bundles = (struct bundles){
        reading->facts, &reading->queue, {&reading->facts->strings}, bits, .times_only = !reading->sink};
    reading->samples = (struct stack_samples){reading->facts, &reading->queue, .times_only = !reading->sink};
    struct cursor in = cursor_over(input->bytes, input->size, false);
    size_t released = 0, whole_size = 0, piece_start = 0;
    for (struct protobuf_field packet; protobuf_next(&in, &packet); whole_size = cursor_position(&in)) {
        struct protobuf_field packed =
            packet.number == TRACE_PACKET ? read_packet(reading, packet.bytes) : (struct protobuf_field){0};
        if (packed.number)
            TRY(read_packed(reading, &packed));
        if (cursor_position(&in) + reading->plain_size >= piece_start + PIECE_BYTES) {
            end_piece(reading);
            piece_start = cursor_position(&in) + reading->plain_size;
        }
        reading_reached(input, progress, &released, in.at);
    }
    end_piece(reading);
    if (in.overran)
        facts_damage(reading->facts,
                     "it is cut short or damaged at byte %zu; only the packets before were read", whole_size);
    return NULL;
}

static struct ccviz_error *outline_make(struct outline *outline, const struct input *input,
                                        struct progress *progress)
{
    AUTO(reading_free) struct reading reading = {&outline->facts, outline};
    TRY(read_packets(&reading, input, progress));
    if (!outline->facts.span.known) // otherwise time zero and the end are ftrace's
        outline->facts.span = reading.samples.span;
    if (!outline->facts.span.known)
        return error_new(
            outline->facts.partial
                ? "it is a Perfetto trace that is cut short before any scheduler event; copy it again"
                : "it is a Perfetto trace with no scheduler events or samples; record with the linux.ftrace "
                  "data "
                  "source and sched/sched_switch");
    int64_t *earliest_ns = outline->earliest_ns.items;
    for (size_t i = outline->earliest_ns.count; i > 1; i--)
        earliest_ns[i - 2] = MIN(earliest_ns[i - 2], earliest_ns[i - 1]);
    return NULL;
}

static struct ccviz_error *read_perfetto(const struct input *input, const struct read_options *options,
                                         struct event_sink *sink)
{
    struct trace_facts *facts = sink->facts;
    AUTO(outline_free) struct outline outline = {0};
    TRY(outline_make(&outline, input, options->progress));
    facts->format = strings_intern(&facts->strings, perfetto_reader.name);
    facts_note_time(facts, NO_CORE, outline.facts.span.first_ns);
    array_each (span, &outline.facts.core_spans)
        if (span->known)
            facts_note_time(facts, span - outline.facts.core_spans.items, span->first_ns);

    AUTO(reading_free)
    struct reading reading = {facts, &outline, sink};
    TRY(read_packets(&reading, input, options->progress));
    reading.bundles.damaged += reading.samples.damaged;
    if (reading.bundles.damaged)
        facts_damage(facts, "%s damaged packet%s or event%s could not be read",
                     format_count(reading.bundles.damaged).text, plural(reading.bundles.damaged),
                     plural(reading.bundles.damaged));
    stack_samples_report(&reading.samples);
    bundles_count_events(&reading.bundles);
    facts_note_time(facts, NO_CORE, outline.facts.span.last_ns);
    event_queue_finish(&reading.queue, facts);
    if (reading.outlying_samples)
        facts_warn(facts, "samples from before or after its ftrace events (%s) count at its start or end",
                   format_count(reading.outlying_samples).text);
    return NULL;
}

const struct reader perfetto_reader = {"Perfetto", is_perfetto, read_perfetto};
