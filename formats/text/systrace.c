// Takes the ftrace text out of Android systrace's HTML and JSON.
#include "formats/reader.h"
#include "formats/text/span.h"

#include <glib.h>
#include <strings.h>

// Skips blank lines, and the few lines of a prompt or a banner that may stand above the document.
static bool some_top_line(const struct input *input, bool (*starts_document)(struct span rest))
{
    struct span text = opening_of(input);
    for (int lines = 0; lines < 4 && !span_is_empty(text); lines += !span_is_empty(take_line(&text))) {
        take_blanks(&text);
        if (starts_document(text))
            return true;
    }
    return false;
}

static bool starts_html(struct span text)
{
    static const char *const starts[] = {"<!doctype html", "<html>", "<html ", "<head>", "<head "};
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (span_size(text) >= strlen(starts[i]) && strncasecmp(text.at, starts[i], strlen(starts[i])) == 0)
            return true;
    return false;
}

static bool is_html(const struct input *input)
{
    return some_top_line(input, starts_html);
}

static void take_white_space(struct span *text)
{
    while (take_blanks(text) || take_text(text, SPAN("\n")))
        continue;
}

static bool starts_json(struct span text)
{
    if (take_text(&text, SPAN("[")))
        take_white_space(&text);
    if (!take_text(&text, SPAN("{")))
        return false;
    take_white_space(&text);
    return take_text(&text, SPAN("\""));
}

static bool is_json(const struct input *input)
{
    return some_top_line(input, starts_json);
}

static uint32_t take_code_unit(struct span *text)
{
    struct span digits = span_start(*text, 4);
    uint64_t unit;
    take_hex(&digits, &unit);
    text->at = digits.at;
    return unit;
}

// What follows a backslash in a string of JSON or JavaScript.
static void add_escaped(struct buffer *out, struct span *text)
{
    static const char letters[] = "ntrbf", meanings[] = "\n\t\r\b\f";
    if (span_is_empty(*text))
        return;
    char letter = *text->at++;
    const char *known = letter ? strchr(letters, letter) : NULL;
    if (letter != 'u') {
        buffer_u8(out, known ? meanings[known - letters] : letter);
        return;
    }
    gunichar2 units[2] = {take_code_unit(text)};
    if (g_unichar_type(units[0]) == G_UNICODE_SURROGATE && take_text(text, SPAN("\\u")))
        units[1] = take_code_unit(text);
    gchar *character = g_utf16_to_utf8(units, COUNT_OF(units), NULL, NULL, NULL);
    buffer_text(out, character ?: "\uFFFD");
    g_free(character);
}

static void note_cut(struct trace_facts *facts)
{
    facts_damage(facts, "the file ends inside its trace data: it was cut short");
}

enum block {
    OUTSIDE,
    IN_SCRIPT,     // <script class="trace-data">: plain text
    IN_OLD_STRING, // var linuxPerfData: each line ends in \n\, and the last in ";
};

// Trims the line to its share of the trace, and gives the block that the next line is in.
static enum block trim_html_line(enum block block, struct span *line)
{
    struct span tag = *line;
    take_blanks(&tag);
    if (block == OUTSIDE) {
        line->end = line->at;
        if (take_text(&tag, SPAN("<script class=\"trace-data\"")))
            return IN_SCRIPT;
        return span_equal(tag, SPAN("var linuxPerfData = \"\\")) ? IN_OLD_STRING : OUTSIDE;
    }
    if (starts_json(tag)) { // another agent's events
        line->end = line->at;
        return OUTSIDE;
    }
    if (drop_text(line, SPAN("</script>")))
        return OUTSIDE;
    if (block == IN_SCRIPT)
        return block;
    bool last = drop_text(line, SPAN("\";"));
    drop_text(line, SPAN("\\"));
    drop_text(line, SPAN("\\n"));
    return last ? OUTSIDE : block;
}

// Lines that are not the trace's are left empty, so that a message has the page's own line number.
static struct ccviz_error *unwrap_html(const struct input *input, struct input_maker *inside,
                                       struct progress *progress, struct trace_facts *facts)
{
    enum block block = OUTSIDE;
    size_t released = 0, found_bytes = 0;
    for (struct span text = text_of(input); !span_is_empty(text);) {
        struct span line = take_line(&text);
        block = trim_html_line(block, &line);
        found_bytes += span_size(line);
        buffer_add(&inside->pending, line.at, span_size(line));
        buffer_u8(&inside->pending, '\n');
        TRY(input_maker_drain(inside));
        reading_reached(input, progress, &released, text.at);
    }
    if (!found_bytes)
        return error_new(
            "it is a web page with no systrace data in it; name the trace that it was made from");
    if (block != OUTSIDE)
        note_cut(facts);
    return NULL;
}

const struct reader systrace_html_reader = {"systrace HTML", is_html, .unwrap = unwrap_html};

static bool take_to_system_trace(struct span *text)
{
    const struct span key = SPAN("\"systemTraceEvents\"");
    for (const char *found; (found = span_find(*text, key));) {
        text->at = found + span_size(key);
        take_white_space(text);
        bool is_key = take_text(text, SPAN(":"));
        take_white_space(text);
        if (is_key && take_text(text, SPAN("\"")))
            return !span_begins(*text, SPAN("\""));
    }
    return false;
}

// The string may be gigabytes long, so it is copied out in passing and the document is never parsed whole.
static struct ccviz_error *unwrap_json(const struct input *input, struct input_maker *inside,
                                       struct progress *progress, struct trace_facts *facts)
{
    struct span text = text_of(input);
    if (!take_to_system_trace(&text))
        return error_new(
            "it is JSON with no kernel trace (\"systemTraceEvents\") in it; record with systrace "
            "or Perfetto, with the sched category on");
    for (size_t released = 0; !take_text(&text, SPAN("\""));) {
        if (span_is_empty(text)) {
            note_cut(facts);
            break;
        }
        struct span plain = span_start(text, READING_STEP_BYTES);
        plain.end = span_find_byte(plain, '\\');
        plain.end = text.at = span_find_byte(plain, '"');
        buffer_add(&inside->pending, plain.at, span_size(plain));
        if (take_text(&text, SPAN("\\")))
            add_escaped(&inside->pending, &text);
        TRY(input_maker_drain(inside));
        reading_reached(input, progress, &released, text.at);
    }
    return NULL;
}

const struct reader systrace_json_reader = {"systrace JSON", is_json, .unwrap = unwrap_json};
