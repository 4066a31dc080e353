// Parses formats with libtraceevent.
#include "formats/ftrace/event_format.h"

#include <event-parse.h>
#include <glib.h>

G_LOCK_DEFINE_STATIC(tokenizer); // libtraceevent's is global

// libtraceevent crashes on a damaged print format, and inside brackets on a byte that is not ASCII or on the
// text's end.
static char *safe_part(const char *text)
{
    size_t length = (strstr(text, "print fmt:") ?: text + strlen(text)) - text;
    char *part = string_format("%.*sprint fmt: \"\"\n", (int)MIN(length, INT16_MAX), text);
    for (char *at = part; *at; at++)
        if (!g_ascii_isprint(*at) && *at != '\t' && *at != '\n')
            *at = '?';
    return part;
}

struct tep_handle *event_parser_new(void)
{
    struct tep_handle *parser = tep_alloc();
    if (!parser)
        out_of_memory();
    return parser;
}

struct tep_event *event_format_parse(struct tep_handle *parser, const char *text)
{
    AUTO_FREE char *fields = safe_part(text);
    struct tep_event *event = NULL;
    G_LOCK(tokenizer);
    enum tep_errno failure = tep_parse_format(parser, &event, fields, strlen(fields), "ftrace");
    G_UNLOCK(tokenizer);
    return failure ? NULL : event;
}

struct field event_format_place(const struct tep_format_field *field)
{
    if (!field || field->offset < 0 || field->size < 0 || field->offset > UINT16_MAX - field->size)
        return (struct field){0};
    enum field_form form = field->flags & TEP_FIELD_IS_RELATIVE  ? FIELD_REL_LOC
                           : field->flags & TEP_FIELD_IS_DYNAMIC ? FIELD_DATA_LOC
                                                                 : FIELD_FIXED;
    return (struct field){field->offset, field->size, form};
}

size_t event_format_commit_size(const char *text)
{
    AUTO_FREE char *fields = safe_part(text);
    struct tep_handle *parser = event_parser_new();
    G_LOCK(tokenizer);
    tep_parse_header_page(parser, fields, strlen(fields), 0);
    G_UNLOCK(tokenizer);
    size_t size = tep_get_header_page_size(parser);
    tep_free(parser);
    return size;
}
