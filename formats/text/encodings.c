// Text as other systems save it: UTF-16, as from PowerShell's `>`, and lines that end in a bare CR.
#include "formats/reader.h"
#include "formats/text/span.h"

#include <errno.h>
#include <iconv.h>

enum {
    STEP_BYTES = 1 << 20
};

static bool is_utf16(const struct input *input)
{
    return input->size >= 2 && (!memcmp(input->bytes, "\xff\xfe", 2) || !memcmp(input->bytes, "\xfe\xff", 2));
}

static void close_converter(iconv_t *converter)
{
    iconv_close(*converter);
}

static struct ccviz_error *unwrap_utf16(const struct input *input, struct input_maker *inside,
                                        struct progress *progress, struct trace_facts *facts)
{
    iconv_t opened = iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)opened == -1)
        return error_errno("it is UTF-16, which this system's iconv cannot convert; save it as UTF-8");
    AUTO(close_converter) iconv_t converter = opened;
    char *in = (char *)input->bytes;
    for (size_t left = input->size, released = 0; left;) {
        char *out = buffer_room(&inside->pending, STEP_BYTES);
        size_t room = STEP_BYTES;
        int failure = iconv(converter, &in, &left, &out, &room) == (size_t)-1 ? errno : 0;
        buffer_advance(&inside->pending, STEP_BYTES - room);
        if (failure == EILSEQ)
            return error_new("its UTF-16 is damaged at byte %zu; save it again as UTF-8", input->size - left);
        if (failure == EINVAL) {
            facts_damage(facts, "its UTF-16 ends in the middle of a character: it was cut short");
            break;
        }
        TRY(input_maker_drain(inside));
        reading_reached(input, progress, &released, in);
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
