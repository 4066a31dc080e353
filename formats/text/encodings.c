// Text as other systems save it: UTF-16, as from PowerShell's `>`, and lines that end in a bare CR.
#include "base/cursor.h"
#include "formats/reader.h"
#include "formats/text/span.h"
#include "formats/text/utf16.h"

enum {
    BYTE_ORDER_MARK = 0xfeff,
    TELLING_UNITS = 8,
    STEP_BYTES = 1 << 20,
};

// It has a byte-order mark, or starts with some ASCII.
static bool reads_as_utf16(const struct input *input, bool swapped)
{
    struct cursor in = cursor_over(input->bytes, input->size, swapped);
    for (int i = 0; i < TELLING_UNITS; i++) {
        uint16_t unit = cursor_u16(&in);
        if (unit < '\t' || unit > '~')
            return i == 0 && unit == BYTE_ORDER_MARK;
    }
    return true;
}

static bool is_utf16(const struct input *input)
{
    return reads_as_utf16(input, false) || reads_as_utf16(input, true);
}

static struct ccviz_error *unwrap_utf16(const struct input *input, struct input_maker *inside,
                                        struct progress *progress, struct trace_facts *facts)
{
    if (input->size % sizeof(uint16_t))
        facts_damage(facts, "its UTF-16 ends in the middle of a character: it was cut short");
    struct cursor in = cursor_over(input->bytes, input->size, !reads_as_utf16(input, false));
    for (size_t released = 0; cursor_left(&in) >= sizeof(uint16_t);) {
        uint16_t unit = cursor_u16(&in), second = utf16_starts_pair(unit) ? cursor_u16(&in) : 0;
        utf8_add(&inside->pending, utf16_code_point(unit, second));
        TRY(input_maker_drain(inside));
        reading_reached(input, progress, &released, in.at);
    }
    return NULL;
}

const struct reader utf16_reader = {"UTF-16", is_utf16, .unwrap = unwrap_utf16};

static bool has_bare_crs(const struct input *input)
{
    struct span opening = opening_of(input);
    return span_find_byte(opening, '\n') == opening.end && span_find_byte(opening, '\r') < opening.end &&
           span_find_byte(opening, '\0') == opening.end;
}

static struct ccviz_error *unwrap_bare_crs(const struct input *input, struct input_maker *inside,
                                           struct progress *progress, struct trace_facts *facts)
{
    (void)facts;
    struct span text = text_of(input);
    for (size_t released = 0; !span_is_empty(text);) {
        struct span step = span_start(text, STEP_BYTES);
        char *room = buffer_room(&inside->pending, span_size(step));
        for (; text.at < step.end; text.at++)
            *room++ = *text.at == '\r' ? '\n' : *text.at;
        buffer_advance(&inside->pending, span_size(step));
        TRY(input_maker_drain(inside));
        reading_reached(input, progress, &released, text.at);
    }
    return NULL;
}

const struct reader bare_cr_reader = {"lines that end in CR", has_bare_crs, .unwrap = unwrap_bare_crs};
