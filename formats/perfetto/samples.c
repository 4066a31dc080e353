// Follows what each of Perfetto's writers has interned, and reads the samples that refer to it.
#include "formats/perfetto/samples.h"

#include "base/bounds.h"
#include "formats/perfetto/fields.h"
#include "formats/protobuf.h"
#include "formats/text/frames.h"

struct sequence {
    uint32_t generation; // what an earlier one interned is forgotten
    uint64_t clock;
    string_id event;
    bool is_clock;
    uint64_t period;
};

struct sampled_mapping {
    string_id path, build_id; // in `texts`
};

// The fields of one packet that samples need.
struct packet {
    struct protobuf_field sample, interned, defaults, snapshot;
    uint64_t time_ns, clock, sequence;
    bool clears;
};

static struct packet gather_packet(struct cursor in)
{
    struct packet packet = {0};
    for (struct protobuf_field field; protobuf_next(&in, &field);) {
        switch (field.number) {
        // clang-format off
        case PACKET_PERF_SAMPLE:    packet.sample = field;         break;
        case PACKET_INTERNED_DATA:  packet.interned = field;       break;
        case PACKET_DEFAULTS:       packet.defaults = field;       break;
        case PACKET_CLOCK_SNAPSHOT: packet.snapshot = field;       break;
        case PACKET_TIMESTAMP:      packet.time_ns = field.value;  break;
        case PACKET_CLOCK_ID:       packet.clock = field.value;    break;
        case PACKET_SEQUENCE_ID:    packet.sequence = field.value; break;
        // clang-format on
        default:
            packet.clears |=
                (field.number == PACKET_SEQUENCE_FLAGS || field.number == PACKET_STATE_CLEARED) &&
                field.value & SEQUENCE_STATE_CLEARED;
        }
    }
    return packet;
}

static void read_snapshot(struct stack_samples *samples, struct cursor in)
{
    uint64_t times[BUILTIN_CLOCKS] = {0};
    for (struct protobuf_field field, clock[CLOCK_TIMESTAMP + 1]; protobuf_next(&in, &field);)
        if (field.number == SNAPSHOT_CLOCK && protobuf_gather(field.bytes, clock, COUNT_OF(clock)) &&
            clock[CLOCK_ID].value < BUILTIN_CLOCKS)
            times[clock[CLOCK_ID].value] = clock[CLOCK_TIMESTAMP].value;
    for (size_t id = 0; id < BUILTIN_CLOCKS; id++)
        if (times[id] && times[BUILTIN_BOOTTIME])
            samples->to_boot_ns[id] = times[BUILTIN_BOOTTIME] - times[id];
}

static void read_defaults(struct stack_samples *samples, struct sequence *sequence, struct cursor in)
{
    static const char *const counters[] = {"cpu-clock",  "cpu-clock",     "page-faults",
                                           "task-clock", [10] = "cycles", "instructions"};
    struct protobuf_field defaults[PACKET_CLOCK_ID + 1], perf[PERF_DEFAULTS_TIMEBASE + 1],
        base[TIMEBASE_NAME + 1];
    protobuf_gather(in, defaults, COUNT_OF(defaults));
    protobuf_gather(defaults[DEFAULTS_PERF_SAMPLE].bytes, perf, COUNT_OF(perf));
    protobuf_gather(perf[PERF_DEFAULTS_TIMEBASE].bytes, base, COUNT_OF(base));
    uint64_t counter = base[TIMEBASE_COUNTER].value, frequency = base[TIMEBASE_FREQUENCY].value;
    bool is_counter = !base[TIMEBASE_TRACEPOINT].number && !base[TIMEBASE_RAW_EVENT].number;
    const char *known = is_counter && counter < COUNT_OF(counters) ? counters[counter] : NULL;
    struct span name = span_is_empty(span_over(base[TIMEBASE_NAME].bytes))
                           ? span_of(known ?: "events")
                           : span_over(base[TIMEBASE_NAME].bytes);
    sequence->clock = defaults[PACKET_CLOCK_ID].value;
    sequence->event =
        strings_intern_part(&samples->facts->strings, name.at, MIN(span_size(name), MAX_NAME_BYTES));
    sequence->is_clock = known && strstr(known, "-clock");
    sequence->period = MIN(base[TIMEBASE_PERIOD].value, UINT32_MAX)
                           ?: sequence->is_clock && frequency ? NS_PER_S / frequency
                                                              : 0;
}

static uint64_t key_of(const struct sequence *sequence, unsigned kind, uint64_t number)
{
    return hash_mix(map_key(sequence->generation, kind), number);
}

static uint32_t find(const struct stack_samples *samples, const struct sequence *sequence, unsigned kind,
                     uint64_t number)
{
    return map_get(&samples->interned, key_of(sequence, kind, number));
}

static string_id find_text(const struct stack_samples *samples, const struct sequence *sequence,
                           unsigned kind, uint64_t number)
{
    uint32_t id = find(samples, sequence, kind, number);
    return id == MAP_ABSENT ? NO_STRING : id;
}

static uint32_t add_text(struct stack_samples *samples, unsigned kind, struct cursor bytes)
{
    AUTO_BUFFER struct buffer hex = {0};
    struct span text = span_start(span_over(bytes), MAX_NAME_BYTES);
    if (kind != INTERNED_BUILD_ID)
        return strings_intern_part(&samples->texts, text.at, span_size(text));
    for (; !span_is_empty(text); text.at++)
        buffer_printf(&hex, "%02x", (uint8_t)*text.at);
    return strings_intern(&samples->texts, buffer_string(&hex));
}

// Its path comes as a list of folders.
static uint32_t add_mapping(struct stack_samples *samples, const struct sequence *sequence, struct cursor in)
{
    AUTO_BUFFER struct buffer path = {0};
    struct sampled_mapping mapping = {0};
    for (struct protobuf_field field; protobuf_next(&in, &field);) {
        if (field.number == INTERNED_MAPPING_BUILD_ID)
            mapping.build_id = find_text(samples, sequence, INTERNED_BUILD_ID, field.value);
        for (uint64_t part; field.number == INTERNED_MAPPING_PATH_PART && path.size < MAX_NAME_BYTES &&
                            protobuf_next_number(&field, &part);) {
            const char *name =
                strings_text(&samples->texts, find_text(samples, sequence, INTERNED_PATH_PART, part));
            buffer_printf(&path, "%s%s", *name && *name != '[' ? "/" : "", name);
        }
    }
    mapping.path = strings_intern(
        &samples->texts, strcmp(buffer_string(&path), "/kernel") ? buffer_string(&path) : "[kernel]");
    array_push(&samples->mappings, mapping);
    return samples->mappings.count - 1;
}

static uint32_t add_frame(struct stack_samples *samples, const struct sequence *sequence,
                          const struct protobuf_field *fields)
{
    uint32_t index = find(samples, sequence, INTERNED_MAPPING, fields[FRAME_MAPPING].value);
    struct sampled_mapping mapping =
        index == MAP_ABSENT ? (struct sampled_mapping){0} : samples->mappings.items[index];
    string_id name = find_text(samples, sequence, INTERNED_FUNCTION_NAME, fields[FRAME_FUNCTION_NAME].value);
    return add_named_frame(
        samples->facts,
        (struct named_frame){span_of(strings_text(&samples->texts, name)),
                             span_of(strings_text(&samples->texts, mapping.path)),
                             .address = fields[FRAME_ADDRESS].value, .is_symbol = true,
                             .build_id = span_of(strings_text(&samples->texts, mapping.build_id))});
}

// Its frames come from the outermost. NO_STACK where one is not known.
static uint32_t add_stack(struct stack_samples *samples, const struct sequence *sequence, struct cursor in)
{
    uint32_t stack = NO_STACK;
    size_t depth = 0;
    for (struct protobuf_field field; protobuf_next(&in, &field);) {
        for (uint64_t number; field.number == CALLSTACK_FRAME && protobuf_next_number(&field, &number);) {
            uint32_t frame = find(samples, sequence, INTERNED_FRAME, number);
            if (frame == MAP_ABSENT || ++depth > MAX_STACK_DEPTH)
                return NO_STACK;
            stack = stacks_push(&samples->facts->stacks, stack, frame);
        }
    }
    return stack;
}

static void read_interned(struct stack_samples *samples, const struct sequence *sequence, struct cursor data)
{
    // Each kind refers only to those before it here.
    static const unsigned kinds[] = {INTERNED_FUNCTION_NAME, INTERNED_BUILD_ID, INTERNED_PATH_PART,
                                     INTERNED_MAPPING,       INTERNED_FRAME,    INTERNED_CALLSTACK};
    for (const unsigned *kind = kinds; kind < kinds + COUNT_OF(kinds); kind++) {
        struct cursor in = data;
        for (struct protobuf_field entry, fields[FRAME_ADDRESS + 1]; protobuf_next(&in, &entry);) {
            if (entry.number != *kind || !protobuf_gather(entry.bytes, fields, COUNT_OF(fields)))
                continue;
            uint32_t id = *kind == INTERNED_MAPPING     ? add_mapping(samples, sequence, entry.bytes)
                          : *kind == INTERNED_FRAME     ? add_frame(samples, sequence, fields)
                          : *kind == INTERNED_CALLSTACK ? add_stack(samples, sequence, entry.bytes)
                                                        : add_text(samples, *kind, fields[ENTRY_TEXT].bytes);
            map_put(&samples->interned, key_of(sequence, *kind, fields[ENTRY_NUMBER].value), id);
        }
    }
}

static void read_sample(struct stack_samples *samples, const struct sequence *sequence,
                        const struct packet *packet)
{
    struct trace_facts *facts = samples->facts;
    struct protobuf_field fields[SAMPLE_RECORDS_LOST + 1];
    uint64_t clock = packet->clock ?: sequence->clock;
    uint64_t time_ns = packet->time_ns + (clock < BUILTIN_CLOCKS ? samples->to_boot_ns[clock] : 0);
    bool is_whole = protobuf_gather(packet->sample.bytes, fields, COUNT_OF(fields));
    facts->sampling.lost += (uint32_t)fields[SAMPLE_RECORDS_LOST].value;
    if (is_whole && !fields[SAMPLE_TID].number) // news of the profiler itself
        return;
    if (!is_whole || time_ns > INT64_MAX / 2 || fields[SAMPLE_CPU].value >= MAX_CORES ||
        MAX(fields[SAMPLE_TID].value, fields[SAMPLE_PID].value) > INT32_MAX) {
        samples->damaged++;
        return;
    }
    if (!samples->count) {
        facts->sampling.event = sequence->event;
        facts->sampling.amount_is_ns = sequence->is_clock && sequence->period;
    } else if (sequence->event != facts->sampling.event) {
        samples->of_other_events++;
        return;
    }
    samples->count++;
    event_span_widen(&samples->span, (int64_t)time_ns);
    struct event event = {time_ns,
                          EVENT_SAMPLE,
                          .core = fields[SAMPLE_CPU].value,
                          .tid = fields[SAMPLE_TID].value,
                          .stack =
                              find(samples, sequence, INTERNED_CALLSTACK, fields[SAMPLE_CALLSTACK].value),
                          .amount = sequence->period ?: 1};
    if (event.stack == NO_STACK) {
        samples->without_stack++;
        event.stack = stacks_push(&facts->stacks, NO_STACK,
                                  add_named_frame(facts, (struct named_frame){SPAN(""), SPAN("")}));
    }
    if (event.tid && fields[SAMPLE_PID].value)
        array_push(&samples->queue->waiting, {time_ns, EVENT_PROCESS, .core = NO_CORE, .tid = event.tid,
                                              .other_tid = fields[SAMPLE_PID].value});
    array_push(&samples->queue->waiting, event);
}

void stack_samples_read(struct stack_samples *samples, struct cursor in)
{
    struct packet packet = gather_packet(in);
    if (packet.snapshot.number)
        read_snapshot(samples, packet.snapshot.bytes);
    if (!packet.sample.number && !packet.interned.number && !packet.defaults.number && !packet.clears)
        return;
    if (map_get(&samples->sequence_by_id, packet.sequence) == MAP_ABSENT) {
        map_put(&samples->sequence_by_id, packet.sequence, samples->sequences.count);
        array_push(&samples->sequences, {++samples->generations});
    }
    struct sequence *sequence = &samples->sequences.items[map_get(&samples->sequence_by_id, packet.sequence)];
    if (packet.clears)
        sequence->generation = ++samples->generations;
    if (packet.defaults.number)
        read_defaults(samples, sequence, packet.defaults.bytes);
    if (packet.interned.number && !samples->times_only)
        read_interned(samples, sequence, packet.interned.bytes);
    if (packet.sample.number && sequence->event)
        read_sample(samples, sequence, &packet);
    else if (packet.sample.number) // the packet that says what they measure was overwritten
        samples->of_other_events++;
}

void stack_samples_report(const struct stack_samples *samples)
{
    facts_count_events(samples->facts, "samples", samples->count);
    if (samples->without_stack)
        facts_warn(samples->facts,
                   "Perfetto kept no stack for %s of its %s samples, which count as [unknown]",
                   format_count(samples->without_stack).text, format_count(samples->count).text);
    if (samples->of_other_events)
        facts_warn(samples->facts, "%s sample%s of other or unknown counters %s left out",
                   format_count(samples->of_other_events).text, plural(samples->of_other_events),
                   samples->of_other_events == 1 ? "is" : "are");
}

void stack_samples_free(struct stack_samples *samples)
{
    array_free(&samples->sequences);
    map_free(&samples->sequence_by_id);
    map_free(&samples->interned);
    strings_free(&samples->texts);
    array_free(&samples->mappings);
}
