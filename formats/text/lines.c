// Accounts for the lines that a text reader cannot use.
#include "formats/text/lines.h"

#include <inttypes.h>

enum {
    PROMPT_BYTES = 256,
    ESCAPE = 0x1b,
};

void bad_lines_add(struct bad_lines *bad, uint64_t line)
{
    if (bad->count < COUNT_OF(bad->first))
        bad->first[bad->count] = line;
    bad->count++;
}

void bad_lines_merge(struct bad_lines *bad, const struct bad_lines *later, uint64_t lines_before)
{
    size_t listed = MIN(later->count, COUNT_OF(later->first));
    for (size_t i = 0; i < listed; i++)
        bad_lines_add(bad, lines_before + later->first[i]);
    bad->count += later->count - listed;
}

void bad_lines_report(const struct bad_lines *bad, const char *what, struct trace_facts *facts)
{
    if (!bad->count)
        return;
    AUTO_BUFFER struct buffer list = {0};
    for (size_t i = 0; i < MIN(bad->count, COUNT_OF(bad->first)); i++)
        buffer_printf(&list, "%s%" PRIu64, i ? ", " : "", bad->first[i]);
    facts_damage(facts, "%s %s like %s but could not be read: line%s %s%s", format_count(bad->count).text,
                 bad->count == 1 ? "line looks" : "lines look", what, plural(bad->count),
                 buffer_string(&list), bad->count > COUNT_OF(bad->first) ? " and more" : "");
}

void report_cut_line(uint64_t line, struct trace_facts *facts)
{
    facts_damage(facts, "the file ends in the middle of line %" PRIu64 ": it was cut short", line);
}

struct ccviz_error *line_too_long(uint64_t line)
{
    return error_new("line %" PRIu64 " is longer than the limit of %d bytes; remove it", line,
                     MAX_LINE_BYTES);
}

struct ccviz_error *stack_too_deep(uint64_t line)
{
    return error_new("the stack at line %" PRIu64 " is deeper than the limit of %d frames; remove it", line,
                     MAX_STACK_DEPTH);
}

static bool ends_prompt(struct span word)
{
    return !span_is_empty(word) && is_one_of(word.end[-1], "$#%>");
}

// "$ cat", "me@host:~$ cat", "[me@host ~]# cat", "PS C:\> type", "C:\>type"
static bool is_plain_remark(struct span line)
{
    take_blanks(&line);
    if (span_begins(line, SPAN("#")) || span_begins(line, SPAN("PS ")) ||
        span_find(span_start(line, 3), SPAN(":\\")))
        return true;
    struct span first = take_word(&line);
    take_blanks(&line);
    struct span second = take_word(&line);
    if (span_find(first, SPAN(";")))
        return false;
    bool names_host = span_find(first, SPAN("@")) || span_find(first, SPAN(":/"));
    return span_size(first) == 1 ? ends_prompt(first)
                                 : names_host && (ends_prompt(first) || ends_prompt(second));
}

// Leaves out colours, "ESC[01;32m", and a window's title, "ESC]0;…BEL".
static struct span without_escapes(struct span line, char plain[static PROMPT_BYTES])
{
    size_t size = 0;
    while (!span_is_empty(line) && size < PROMPT_BYTES) {
        if (take_text(&line, SPAN("\x1b]"))) {
            take_past(&line, SPAN("\a"));
        } else if (take_text(&line, SPAN("\x1b["))) {
            while (!span_is_empty(line) && *line.at++ < '@')
                continue;
        } else {
            plain[size++] = *line.at++;
        }
    }
    return (struct span){plain, plain + size};
}

bool is_remark(struct span line)
{
    char plain[PROMPT_BYTES];
    return is_plain_remark(
        memchr(line.at, ESCAPE, MIN(span_size(line), PROMPT_BYTES)) ? without_escapes(line, plain) : line);
}

// "bash-5.2#", "/sys/kernel/tracing #", "^C", or a theme's own sign after a colour.
bool is_closing_remark(struct span line)
{
    return is_remark(line) || span_equal(line, SPAN("^C")) || span_begins(line, SPAN("\x1b")) ||
           (!span_is_empty(line) && !is_blank(*line.at) && *line.at != '<' &&
            span_size(line) < PROMPT_BYTES && span_find_byte(line, ';') == line.end && ends_prompt(line));
}
