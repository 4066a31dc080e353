// The manual as a man page.
#include "base/text.h"
#include "cli/help.h"
#include "packaging/manual/manual.h"

#include <ctype.h>

// Hyphens and quotes are spelt so that they stay ASCII, and can be pasted into a shell.
static void add_line(struct buffer *out, const char *text, bool is_prose)
{
    static const char *const escapes[] = {['\\'] = "\\e",  ['-'] = "\\-",   ['\''] = "\\(aq", ['"'] = "\\(dq",
                                          ['`'] = "\\(ga", ['~'] = "\\(ti", ['^'] = "\\(ha"};
    bool in_code = false;
    buffer_text(out, *text == '.' ? "\\&" : "");
    while (*text) {
        uint32_t point = utf8_next(&text);
        if (point == '`' && is_prose)
            buffer_text(out, (in_code = !in_code) ? "\\fB" : "\\fR");
        else if (point < COUNT_OF(escapes) && escapes[point])
            buffer_text(out, escapes[point]);
        else if (point == 0x2026) // an ellipsis, which an ASCII terminal would drop
            buffer_text(out, "...");
        else
            buffer_printf(out, point < 0x80 ? "%c" : "\\[u%04X]", point);
    }
    buffer_text(out, "\n");
}

static void title(struct buffer *out)
{
    buffer_text(out, ".TH CCVIZ 1 \"\" \"ccviz " CCVIZ_VERSION "\" \"User Commands\"\n"
                     ".nr HY 0\n.nh\n.ds AD l\n.ad l\n"
                     ".SH NAME\nccviz \\- " HELP_PURPOSE "\n");
}

static void heading(struct buffer *out, int level, const char *text)
{
    buffer_text(out, level == 1 ? ".SH " : ".SS ");
    for (; *text; text++)
        buffer_u8(out, level == 1 ? toupper(*text) : *text);
    buffer_text(out, "\n");
}

static void paragraph(struct buffer *out, const char *prose)
{
    buffer_text(out, ".PP\n");
    add_line(out, prose, true);
}

static void code(struct buffer *out, const char *const *lines, size_t count)
{
    buffer_text(out, ".RS 4\n.EX\n");
    for (size_t i = 0; i < count; i++)
        add_line(out, lines[i], false);
    buffer_text(out, ".EE\n.RE\n");
}

static void list(struct buffer *out, const char *terms, const char *meanings)
{
    (void)out, (void)terms, (void)meanings; // a man page's lists have no headings
}

static void item(struct buffer *out, const char *term, const char *prose)
{
    buffer_text(out, ".TP 12\n.B ");
    add_line(out, term, false);
    add_line(out, prose, true);
}

const struct markup roff_markup = {title, heading, paragraph, code, list, item};
