// Reads folded stacks: "main;parse;read 12", one stack a line, outermost frame first.
#include "formats/reader.h"
#include "formats/text/frames.h"
#include "formats/text/lines.h"

#include <glib.h>
#include <math.h>

enum {
    TELLING_LINES = 50,
    LONGEST_COUNT = 40,
    LARGEST_SCALE = 1000000000,
};

#define MOST_SAMPLES (INT64_C(1) << 53) // what JSON's readers can hold exactly

// What a first pass learns of the counts.
struct counting {
    bool is_differential; // every line has two: before and after
    double scale;         // the power of ten that makes them whole
};

// "12", "0.25" or "1.5e+06". Leaves the line as what stands before it.
static bool drop_count(struct span *line, double *count)
{
    struct span rest = *line, word = drop_word(&rest), digits = word;
    int64_t whole;
    if (span_is_empty(word) || !is_digit(*word.at) || span_size(word) > LONGEST_COUNT)
        return false;
    if (take_number(&digits, INT64_MAX, &whole) && span_is_empty(digits)) {
        *count = whole > MOST_SAMPLES ? INFINITY : (double)whole;
    } else {
        char text[LONGEST_COUNT + 1] = {0}, *end;
        memcpy(text, word.at, span_size(word));
        *count = g_ascii_strtod(text, &end);
        if (end != text + span_size(word) || strpbrk(text, "xX"))
            return false;
    }
    if (!drop_blanks(&rest)) // even an empty stack has a blank after it
        return false;
    *line = rest;
    return true;
}

static bool is_skipped(struct span line)
{
    return span_is_empty(line) || is_remark(line);
}

static bool is_folded(const struct input *input)
{
    size_t lines = 0, stacks = 0, deep_stacks = 0, padded = 0, empty = 0;
    for (struct span text = text_of(input); !span_is_empty(text) && lines < TELLING_LINES;) {
        struct span line = take_line(&text);
        double count;
        if (is_skipped(line))
            continue;
        if (span_find_byte(line, '\0') < line.end)
            return false;
        lines++;
        if (drop_count(&line, &count)) {
            stacks++;
            padded += !span_is_empty(line) && is_blank(*line.at); // as in a table
            empty += span_is_empty(line);
            deep_stacks += span_find_byte(line, ';') < line.end;
        }
    }
    return deep_stacks ? stacks * 2 >= lines : stacks > empty && stacks == lines && padded * 2 <= stacks;
}

static struct counting learn_counting(const struct input *input)
{
    struct counting counting = {true, 1};
    double total = 0, count, earlier;
    size_t released = 0;
    for (struct span text = text_of(input); !span_is_empty(text);) {
        struct span line = take_line(&text);
        if (is_skipped(line) || !drop_count(&line, &count))
            continue;
        counting.is_differential &= drop_count(&line, &earlier);
        total += count;
        while (counting.scale < LARGEST_SCALE &&
               fabs(count * counting.scale - round(count * counting.scale)) > count * counting.scale * 1e-12)
            counting.scale *= 10;
        reading_reached(input, NULL, &released, text.at);
    }
    while (counting.scale > 1 && total * counting.scale > (double)MOST_SAMPLES / 2)
        counting.scale /= 10;
    return counting;
}

static void report_counting(struct counting counting, struct trace_facts *facts)
{
    if (counting.is_differential)
        facts_warn(facts,
                   "it is a differential profile, with two counts a line; the second ones are shown. To see "
                   "the change, give the two original files to `ccviz compare`");
    if (counting.scale > 1)
        facts_warn(facts, "its counts are fractions, and are shown multiplied by %s",
                   format_count((int64_t)counting.scale).text);
}

// FlameGraph's tools and async-profiler mark a frame's kind with a suffix; DTrace puts "module`" before it.
static struct named_frame parse_frame(struct span text, enum module_kind callers_kind)
{
    struct named_frame frame = {.path = SPAN("")};
    if (drop_text(&text, SPAN("_[k]")))
        frame.kind = MODULE_KERNEL;
    else if (drop_text(&text, SPAN("_[j]")) || drop_text(&text, SPAN("_[1]")) ||
             drop_text(&text, SPAN("_[0]")))
        frame.kind = MODULE_JIT;
    frame.inlined = drop_text(&text, SPAN("_[i]"));
    if (frame.inlined && frame.kind == MODULE_USER)
        frame.kind = callers_kind;
    const char *tick = span_find_byte(text, '`');
    // .NET's generic types, "List`1", have a digit after theirs.
    if (tick > text.at && text.end - tick > 1 &&
        (!is_digit(tick[1]) || span_begins((struct span){tick, text.end}, SPAN("`0x")))) {
        frame.path = (struct span){text.at, tick};
        text.at = tick + 1;
    }
    frame.function = text;
    return frame;
}

// A method may be interpreted, compiled and inlined in one profile, and is still one function: it keeps the
// kind that it first had. Only the kernel's functions stand apart from their namesakes.
static enum module_kind settle_kind(struct map *kinds, const struct named_frame *frame)
{
    uint64_t key = hash_bytes(frame->function.at, span_size(frame->function));
    if (frame->kind == MODULE_KERNEL)
        return frame->kind;
    if (map_get(kinds, key) == MAP_ABSENT)
        map_put(kinds, key, frame->kind);
    return map_get(kinds, key);
}

// NO_STACK where it is too deep. An empty one is a frame with no name.
static uint32_t add_stack(struct trace_facts *facts, struct map *kinds, struct span text)
{
    uint32_t stack = NO_STACK;
    struct named_frame frame = {0};
    take_blanks(&text);
    for (size_t depth = 1; depth == 1 || !span_is_empty(text); depth++) {
        struct span name = {text.at, span_find_byte(text, ';')};
        text.at = name.end + (name.end < text.end);
        if (depth > MAX_STACK_DEPTH)
            return NO_STACK;
        frame = parse_frame(name, frame.kind);
        frame.kind = settle_kind(kinds, &frame);
        stack = stacks_push(&facts->stacks, stack, add_named_frame(facts, frame));
    }
    return stack;
}

static struct ccviz_error *read_folded(const struct input *input, const struct read_options *options,
                                       struct event_sink *sink)
{
    struct trace_facts *facts = sink->facts;
    facts->format = strings_intern(&facts->strings, folded_reader.name);
    facts->sampling = (struct sampling){.amount_is_count = true, .untimed = true};
    facts_note_time(facts, NO_CORE, 0);
    struct bad_lines bad = {0};
    struct counting counting = learn_counting(input);
    AUTO(map_free) struct map kinds = {0};
    int64_t total = 0;
    size_t number = 0, released = 0;
    for (struct span text = text_of(input); !span_is_empty(text) && !sink->error;) {
        struct span line = take_line(&text);
        bool is_unended = line_was_unended(text);
        number++;
        if (span_size(line) > MAX_LINE_BYTES)
            return line_too_long(number);
        if (is_skipped(line))
            continue;
        bool is_deep = span_find_byte(line, ';') < line.end;
        double written, earlier;
        if (!drop_count(&line, &written)) {
            if (is_unended && !is_closing_remark(line))
                report_cut_line(number, facts);
            else if (!is_unended && (total || is_deep)) // not a title above the stacks
                bad_lines_add(&bad, number);
            continue;
        }
        if (counting.is_differential)
            drop_count(&line, &earlier);
        if (written * counting.scale > (double)(MOST_SAMPLES - total))
            return error_new("its counts pass the limit of 2^53 at line %zu; scale them down", number);
        int64_t count = llround(written * counting.scale);
        total += count;
        uint32_t stack = add_stack(facts, &kinds, line);
        if (stack == NO_STACK)
            return stack_too_deep(number);
        if (count)
            sink_emit(sink, &(struct event){.kind = EVENT_SAMPLE,
                                            .core = NO_CORE,
                                            .tid = TID_UNKNOWN,
                                            .stack = stack,
                                            .amount = count});
        reading_reached(input, options->progress, &released, text.at);
    }
    facts_count_events(facts, "samples", total);
    report_counting(counting, facts);
    bad_lines_report(&bad, "a stack", facts);
    return NULL;
}

const struct reader folded_reader = {"folded stacks", is_folded, read_folded};
