// The manual as docs/commands.md.
#include "packaging/manual/manual.h"

#include <string.h>

// Outside code, whatever Markdown would act on is escaped. A table's cell needs its bars escaped in code too.
static void add_prose(struct buffer *out, const char *text, bool in_cell)
{
    for (bool in_code = false; *text; text++) {
        in_code ^= *text == '`';
        if ((in_cell && *text == '|') || (!in_code && strchr("*<[\\", *text)))
            buffer_text(out, "\\");
        buffer_u8(out, *text);
    }
}

static void title(struct buffer *out)
{
    buffer_text(out,
                "# Commands\n\n<!-- `make docs` writes this page from the tables in cli/ and views/. -->\n"
                "This page is also `man ccviz`.\n");
}

static void heading(struct buffer *out, int level, const char *text)
{
    buffer_printf(out, "\n%s %s\n", level == 1 ? "##" : "###", text);
}

static void paragraph(struct buffer *out, const char *prose)
{
    buffer_text(out, "\n");
    add_prose(out, prose, false);
    buffer_text(out, "\n");
}

static void code(struct buffer *out, const char *const *lines, size_t count)
{
    buffer_text(out, "\n");
    for (size_t i = 0; i < count; i++)
        buffer_printf(out, "    %s\n", lines[i]);
}

static void list(struct buffer *out, const char *terms, const char *meanings)
{
    buffer_printf(out, "\n| %s | %s |\n|---|---|\n", terms, meanings);
}

static void item(struct buffer *out, const char *term, const char *prose)
{
    AUTO_FREE char *cell = string_format("`%s`", term);
    buffer_text(out, "| ");
    add_prose(out, cell, true);
    buffer_text(out, " | ");
    add_prose(out, prose, true);
    buffer_text(out, " |\n");
}

const struct markup markdown_markup = {title, heading, paragraph, code, list, item};
