// Reads pprof's profile.proto: stacks with sums, and no times.
#include "base/bounds.h"
#include "formats/compression.h"
#include "formats/pprof/fields.h"
#include "formats/pprof/tables.h"
#include "formats/protobuf.h"
#include "formats/reader.h"

enum {
    MOST_SINGLE_SAMPLES = 1 << 22, // beyond which samples are kept as counts, with no weights
    TELLING_FIELDS = 3,
};

#define MOST_IN_ALL (INT64_C(1) << 53)
#define NO_COLUMN SIZE_MAX

struct value_type {
    struct span type, unit;
};

typedef ARRAY(uint64_t) number_list;

struct reading {
    struct event_sink *sink;
    struct cursor profile;
    struct pprof_tables tables;
    ARRAY(struct value_type) types;
    size_t shown, counted; // columns: the weights, and the samples' count or NO_COLUMN
    bool keeps_weights;
    number_list locations, values;
    ARRAY(uint32_t) frames;
    struct map pid_by_tid;
    uint64_t damaged, negative, frames_in_all;
};

static void reading_free(struct reading *reading)
{
    pprof_tables_free(&reading->tables);
    array_free(&reading->types);
    array_free(&reading->locations);
    array_free(&reading->values);
    array_free(&reading->frames);
    map_free(&reading->pid_by_tid);
}

static bool is_value_type(struct cursor in)
{
    size_t fields = 0;
    for (struct protobuf_field field; protobuf_next(&in, &field); fields++)
        if (field.type != WIRE_VARINT || field.number > TELLING_FIELDS)
            return false;
    return fields && !in.overran;
}

// A profile has no magic, but it has a type of value, and samples or a table of strings.
static bool is_pprof(const struct input *input)
{
    struct cursor in = cursor_over(input->bytes, input->size, false);
    bool has_type = false;
    for (struct protobuf_field field; protobuf_next(&in, &field);) {
        if (field.number > PROFILE_DEFAULT_SAMPLE_TYPE + 1 ||
            (field.number <= PROFILE_STRING_TABLE
                 ? field.type != WIRE_BYTES
                 : field.type == WIRE_FIXED32 || field.type == WIRE_FIXED64) ||
            (field.number == PROFILE_SAMPLE_TYPE && !is_value_type(field.bytes)))
            return false;
        has_type |= field.number == PROFILE_SAMPLE_TYPE;
        if (has_type && (field.number == PROFILE_SAMPLE || field.number == PROFILE_STRING_TABLE))
            return true;
    }
    return false;
}

static void read_types(struct reading *reading, struct span *usual)
{
    struct cursor in = reading->profile;
    for (struct protobuf_field field, fields[VALUE_UNIT + 1]; protobuf_next(&in, &field);) {
        if (field.number == PROFILE_DEFAULT_SAMPLE_TYPE)
            *usual = pprof_text(&reading->tables, field.value);
        if (field.number == PROFILE_SAMPLE_TYPE && protobuf_gather(field.bytes, fields, COUNT_OF(fields)))
            array_push(&reading->types, {pprof_text(&reading->tables, fields[VALUE_TYPE].value),
                                         pprof_text(&reading->tables, fields[VALUE_UNIT].value)});
    }
}

// As pprof does: the one asked for, else the file's default, else the last.
static struct ccviz_error *choose_columns(struct reading *reading, const char *asked,
                                          struct trace_facts *facts)
{
    struct span wanted = SPAN("");
    read_types(reading, &wanted);
    wanted = asked ? span_of(asked) : wanted;
    AUTO_BUFFER struct buffer names = {0};
    reading->shown = asked ? NO_COLUMN : reading->types.count - 1;
    reading->counted = NO_COLUMN;
    for (size_t i = 0; i < reading->types.count; i++) {
        struct span type = span_start(reading->types.items[i].type, MAX_NAME_BYTES);
        if (!span_is_empty(wanted) && span_equal(type, wanted))
            reading->shown = i;
        if (span_equal(type, SPAN("samples")) || span_equal(type, SPAN("waits")) ||
            span_equal(type, SPAN("contentions")))
            reading->counted = i;
        if (names.size < MAX_NAME_BYTES)
            buffer_printf(&names, "%s%.*s", i ? ", " : "", SPAN_ARGUMENTS(type));
    }
    if (reading->shown == NO_COLUMN)
        return error_usage("it has no samples of \"%s\"; it has %s", asked ?: "", buffer_string(&names));
    struct value_type shown = reading->types.items[reading->shown];
    facts->sampling.event =
        strings_intern_part(&facts->strings, shown.type.at, MIN(span_size(shown.type), MAX_NAME_BYTES));
    bool is_of_cpu = reading->counted != NO_COLUMN &&
                     span_equal(reading->types.items[reading->counted].type, SPAN("samples"));
    if (!is_of_cpu && !span_equal(shown.type, SPAN("cpu")))
        facts_warn(facts, "it is no CPU profile: its shares are of %s (%.*s), and --event picks among %s",
                   strings_text(&facts->strings, facts->sampling.event),
                   SPAN_ARGUMENTS(span_start(shown.unit, MAX_NAME_BYTES)), names.bytes);
    return NULL;
}

// False where it is damaged or negative.
static bool read_values(struct reading *reading, struct cursor sample)
{
    reading->locations.count = reading->values.count = 0;
    for (struct protobuf_field field; protobuf_next(&sample, &field);) {
        if (field.number != SAMPLE_LOCATION_ID && field.number != SAMPLE_VALUE)
            continue;
        number_list *list = field.number == SAMPLE_VALUE ? &reading->values : &reading->locations;
        for (uint64_t number; protobuf_next_number(&field, &number);)
            array_push(list, number);
    }
    if (sample.overran || reading->values.count != reading->types.count) {
        reading->damaged++;
        return false;
    }
    bool is_negative =
        (int64_t)reading->values.items[reading->shown] < 0 ||
        (reading->counted != NO_COLUMN && (int64_t)reading->values.items[reading->counted] < 0);
    reading->negative += is_negative;
    return !is_negative;
}

// The model's sample has a weight or a count, not both. So a sum is split into its samples, unless they are
// many.
static struct ccviz_error *choose_form(struct reading *reading, struct trace_facts *facts)
{
    uint64_t samples = 0, weight = 0;
    struct cursor in = reading->profile;
    for (struct protobuf_field field; protobuf_next(&in, &field);) {
        if (field.number != PROFILE_SAMPLE || !read_values(reading, field.bytes))
            continue;
        weight += reading->values.items[reading->shown];
        samples += reading->counted == NO_COLUMN ? 0 : reading->values.items[reading->counted];
        if (MAX(samples, weight) > MOST_IN_ALL)
            return error_new("its values pass the limit of 2^53; scale them down with `pprof -divide_by`");
    }
    reading->damaged = reading->negative = 0;
    reading->keeps_weights =
        reading->counted != NO_COLUMN && reading->counted != reading->shown && samples <= MOST_SINGLE_SAMPLES;
    struct span unit = reading->types.items[reading->shown].unit;
    facts->sampling.amount_is_count = !reading->keeps_weights;
    facts->sampling.amount_is_ns = reading->keeps_weights && span_equal(unit, SPAN("nanoseconds"));
    if (!reading->keeps_weights && !span_equal(unit, SPAN("count")))
        facts_warn(facts, "its counts of samples are %.*s", SPAN_ARGUMENTS(span_start(unit, MAX_NAME_BYTES)));
    facts_count_events(facts, "samples", reading->keeps_weights ? samples : weight);
    return weight ? NULL
                  : error_new("it is a pprof profile with no samples; profile for longer, or under load");
}

static struct ccviz_error *make_stack(struct reading *reading, uint32_t *stack)
{
    struct trace_facts *facts = reading->sink->facts;
    reading->frames.count = 0;
    array_each (location, &reading->locations) {
        const uint32_t *frames = pprof_frames(&reading->tables, *location);
        reading->damaged += !frames;
        if (frames && reading->frames.count + *frames > MAX_STACK_DEPTH)
            return error_new("a stack is deeper than the limit of %d frames; cut it with `pprof -prune_from`",
                             MAX_STACK_DEPTH);
        if (frames)
            memcpy(array_extend(&reading->frames, *frames), frames + 1, *frames * sizeof *frames);
    }
    if (!reading->frames.count)
        array_push(&reading->frames, add_named_frame(facts, (struct named_frame){SPAN(""), SPAN("")}));
    reading->frames_in_all += reading->frames.count;
    for (*stack = NO_STACK; reading->frames.count;)
        *stack = stacks_push(&facts->stacks, *stack, reading->frames.items[--reading->frames.count]);
    return expansion_check(cursor_left(&reading->profile), reading->frames_in_all * sizeof(struct stack));
}

// ccviz's own labels say whose the sample is.
static void read_labels(struct reading *reading, struct cursor sample, struct event *event)
{
    struct strings *strings = &reading->sink->facts->strings;
    struct event process = {.kind = EVENT_PROCESS, .core = NO_CORE};
    for (struct protobuf_field field, label[LABEL_NUM + 1]; protobuf_next(&sample, &field);) {
        if (field.number != SAMPLE_LABEL || !protobuf_gather(field.bytes, label, COUNT_OF(label)))
            continue;
        struct span key = pprof_text(&reading->tables, label[LABEL_KEY].value),
                    text = span_start(pprof_text(&reading->tables, label[LABEL_STR].value), MAX_NAME_BYTES);
        int32_t id = label[LABEL_NUM].value <= INT32_MAX ? (int32_t)label[LABEL_NUM].value : 0;
        if (span_equal(key, SPAN("tid")) && id)
            event->tid = process.tid = id;
        else if (span_equal(key, SPAN("pid")))
            process.other_tid = id;
        else if (span_equal(key, SPAN("thread")) && !span_is_empty(text))
            event->name = strings_intern_part(strings, text.at, span_size(text));
        else if (span_equal(key, SPAN("process")) && !span_is_empty(text))
            process.name = strings_intern_part(strings, text.at, span_size(text));
    }
    if (!process.tid || !process.other_tid || map_get(&reading->pid_by_tid, process.tid) != MAP_ABSENT)
        return;
    map_put(&reading->pid_by_tid, process.tid, process.other_tid);
    sink_emit(reading->sink, &(struct event){0, EVENT_PROCESS, .core = NO_CORE, .tid = process.other_tid,
                                             .name = process.name, .other_tid = process.other_tid});
    process.name = event->name;
    sink_emit(reading->sink, &process);
}

static struct ccviz_error *read_sample(struct reading *reading, struct cursor sample)
{
    uint64_t weight = reading->values.items[reading->shown];
    uint64_t count = reading->keeps_weights ? MAX(reading->values.items[reading->counted], 1) : 1;
    if (!weight)
        return NULL;
    struct event event = {.kind = EVENT_SAMPLE, .core = NO_CORE, .tid = TID_UNKNOWN};
    TRY(make_stack(reading, &event.stack));
    read_labels(reading, sample, &event);
    for (uint64_t i = 0; i < count; i++) {
        event.amount = weight / count + (i < weight % count);
        sink_emit(reading->sink, &event);
    }
    return NULL;
}

static struct ccviz_error *read_pprof(const struct input *input, const struct read_options *options,
                                      struct event_sink *sink)
{
    struct trace_facts *facts = sink->facts;
    AUTO(reading_free)
    struct reading reading = {sink, cursor_over(input->bytes, input->size, false), {facts}};
    struct cursor in = reading.profile;
    struct protobuf_field field;
    while (protobuf_next(&in, &field))
        continue;
    pprof_tables_read(&reading.tables, reading.profile);
    if (in.overran ||
        !reading.tables.strings.count) // the names come last, and nothing is of use without them
        return error_new("it is a pprof profile that is cut short or damaged; copy it again");
    facts->format = strings_intern(&facts->strings, pprof_reader.name);
    facts->sampling.untimed = true;
    facts_note_time(facts, NO_CORE, 0);
    TRY(choose_columns(&reading, options->event, facts));
    TRY(choose_form(&reading, facts));
    for (in = reading.profile; protobuf_next(&in, &field) && !sink->error;)
        if (field.number == PROFILE_SAMPLE && read_values(&reading, field.bytes))
            TRY(read_sample(&reading, field.bytes));
    if (reading.damaged)
        facts_damage(facts, "%s damaged sample%s or location%s could not be read",
                     format_count(reading.damaged).text, plural(reading.damaged), plural(reading.damaged));
    if (reading.negative)
        facts_damage(facts,
                     "it is a difference of two profiles, and its %s negative value%s are left out; give "
                     "both to `ccviz compare`",
                     format_count(reading.negative).text, plural(reading.negative));
    return NULL;
}

const struct reader pprof_reader = {"pprof", is_pprof, read_pprof};
