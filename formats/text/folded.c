// Reads folded stacks: "main;parse;read 12", one stack a line, outermost frame first.
#include "formats/reader.h"
#include "formats/text/frames.h"
#include "formats/text/lines.h"

enum {
    TELLING_LINES = 50
};

#define MOST_SAMPLES (INT64_C(1) << 53) // what JSON's readers can hold exactly

// Leaves the line as its stack alone.
static bool drop_count(struct span *line, int64_t *count)
{
    take_blanks(line);
    if (!drop_text(line, SPAN(".0")))
        drop_text(line, SPAN(".00"));
    return drop_number(line, INT64_MAX, count) && drop_blanks(line) && !span_is_empty(*line);
}

static bool is_skipped(struct span line)
{
    return span_is_empty(line) || is_remark(line);
}

static bool is_folded(const struct input *input)
{
    size_t lines = 0, stacks = 0, deep_stacks = 0;
    for (struct span text = text_of(input); !span_is_empty(text) && lines < TELLING_LINES;) {
        struct span line = take_line(&text);
        int64_t count;
        if (is_skipped(line))
            continue;
        if (span_find_byte(line, '\0') < line.end)
            return false;
        lines++;
        if (drop_count(&line, &count)) {
            stacks++;
            deep_stacks += span_find_byte(line, ';') < line.end;
        }
    }
    return deep_stacks ? stacks * 2 >= lines : stacks && stacks == lines;
}

// FlameGraph's tools and async-profiler mark a frame's kind with a suffix; DTrace puts "module`" before it.
static struct named_frame parse_frame(struct span text)
{
    struct named_frame frame = {.path = SPAN("")};
    if (drop_text(&text, SPAN("_[k]")))
        frame.kind = MODULE_KERNEL;
    else if (drop_text(&text, SPAN("_[j]")) || drop_text(&text, SPAN("_[1]")) ||
             drop_text(&text, SPAN("_[0]")))
        frame.kind = MODULE_JIT;
    else
        frame.inlined = drop_text(&text, SPAN("_[i]"));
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

// NO_STACK where it is too deep.
static uint32_t add_stack(struct trace_facts *facts, struct span text)
{
    uint32_t stack = NO_STACK;
    for (size_t depth = 1; !span_is_empty(text); depth++) {
        struct span frame = {text.at, span_find_byte(text, ';')};
        text.at = frame.end + (frame.end < text.end);
        if (depth > MAX_STACK_DEPTH)
            return NO_STACK;
        stack = stacks_push(&facts->stacks, stack, add_named_frame(facts, parse_frame(frame)));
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
    int64_t total = 0, count;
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
        if (!drop_count(&line, &count)) {
            if (is_unended)
                report_cut_line(number, facts);
            else if (total || is_deep) // not a title above the stacks
                bad_lines_add(&bad, number);
            continue;
        }
        if (count > MOST_SAMPLES - total)
            return error_new("its counts pass the limit of 2^53 at line %zu; scale them down", number);
        total += count;
        uint32_t stack = add_stack(facts, line);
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
    bad_lines_report(&bad, "a stack", facts);
    return NULL;
}

const struct reader folded_reader = {"folded stacks", is_folded, read_folded};
