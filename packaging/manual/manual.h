// The manual is written once, through a markup: roff for the man page, Markdown for docs/commands.md.
#pragma once

#include "base/buffer.h"

// In prose, what stands between backquotes is code.
struct markup {
    void (*title)(struct buffer *out);
    void (*heading)(struct buffer *out, int level, const char *text); // level 1 or 2
    void (*paragraph)(struct buffer *out, const char *prose);
    void (*code)(struct buffer *out, const char *const *lines, size_t count);
    void (*list)(struct buffer *out, const char *terms, const char *meanings); // the headings of its items
    void (*item)(struct buffer *out, const char *term, const char *prose);
};

extern const struct markup roff_markup, markdown_markup;

void manual_write(struct buffer *out, const struct markup *markup);

// The function that packaging/completion.bash asks about the commands.
void completion_write(struct buffer *out);
