// Finds an event's fields with libtraceevent. Its parser can crash on damaged text, so it is given only what
// it is needed for: the lines of the fields that are asked for, once they are seen to be well formed.
#include "formats/ftrace/event_format.h"

#include "base/buffer.h"
#include "base/text.h"

#include <event-parse.h>
#include <regex.h>
#include <string.h>

#define WORD "[A-Za-z_][A-Za-z0-9_]*"
#define FIELD_LINE                         \
    "^\tfield:(" WORD "(\\[\\])? )+(" WORD \
    ")(\\[[A-Za-z0-9_]*\\])?;\toffset:[0-9]{1,5};\tsize:[0-9]{1,5};(\tsigned:[01];)?$"

enum {
    NAME_GROUP = 3,
    LONGEST_FIELD_LINE = 200,
};

bool event_format_identify(const char *text, char **name, unsigned *id)
{
    const char *second = strchr(text, '\n');
    if (!starts_with(text, "name: ") || !second || !starts_with(second, "\nID: "))
        return false;
    unsigned long number = strtoul(second + strlen("\nID: "), NULL, 10);
    if (number > UINT16_MAX)
        return false;
    *id = number;
    *name = string_copy_part(text + strlen("name: "), second - text - strlen("name: "));
    return true;
}

static bool is_asked(const char *line, regmatch_t name, const char *const *names, size_t count)
{
    size_t length = name.rm_eo - name.rm_so;
    for (size_t i = 0; i < count; i++)
        if (names[i] && strlen(names[i]) == length && strncmp(line + name.rm_so, names[i], length) == 0)
            return true;
    return false;
}

static void keep_asked_lines(const char *text, const char *const *names, size_t count, struct buffer *kept)
{
    regex_t field_line;
    if (regcomp(&field_line, FIELD_LINE, REG_EXTENDED))
        out_of_memory();
    AUTO_FREE char *copy = string_copy(text);
    size_t lines = 0;
    for (char *rest = copy; rest && lines < count;) {
        const char *line = strsep(&rest, "\n");
        regmatch_t groups[NAME_GROUP + 1];
        if (strlen(line) <= LONGEST_FIELD_LINE &&
            regexec(&field_line, line, COUNT_OF(groups), groups, 0) == 0 &&
            is_asked(line, groups[NAME_GROUP], names, count)) {
            buffer_printf(kept, "%s\n", line);
            lines++;
        }
    }
    regfree(&field_line);
}

static struct field field_of(const struct tep_format_field *found)
{
    if (!found || found->offset < 0 || found->size < 0 || found->offset > UINT16_MAX - found->size)
        return (struct field){0};
    enum field_form form = found->flags & TEP_FIELD_IS_RELATIVE  ? FIELD_REL_LOC
                           : found->flags & TEP_FIELD_IS_DYNAMIC ? FIELD_DATA_LOC
                                                                 : FIELD_FIXED;
    return (struct field){found->offset, found->size, form};
}

struct ccviz_error *event_format_fields(const char *text, const char *const *names, size_t count,
                                        struct field *fields)
{
    AUTO_BUFFER struct buffer format = {0};
    buffer_text(&format, "name: event\nID: 1\nformat:\n\tfield:unsigned short "
                         "common_type;\toffset:0;\tsize:2;\tsigned:0;\n\n");
    keep_asked_lines(text, names, count, &format);
    buffer_text(&format, "\nprint fmt: \"\"\n");

    struct tep_handle *parser = tep_alloc();
    if (!parser)
        out_of_memory();
    struct tep_event *event = NULL;
    bool parsed = tep_parse_format(parser, &event, format.bytes, format.size, "sched") == 0 && event;
    for (size_t i = 0; parsed && i < count; i++)
        fields[i] = field_of(names[i] ? tep_find_any_field(event, names[i]) : NULL);
    tep_free(parser);
    return parsed ? NULL : error_new("its fields cannot be parsed");
}
