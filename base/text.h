// Text from a trace is any bytes. These functions make it safe to show, and measure it.
#pragma once

#include "base/buffer.h"

#define REPLACEMENT_CHARACTER 0xfffd

bool starts_with(const char *text, const char *prefix);
bool ends_with(const char *text, const char *suffix);

// The next code point, moving *at past it. A byte that is not valid UTF-8 gives U+FFFD.
uint32_t utf8_next(const char **at);
void utf8_add(struct buffer *out, uint32_t code_point);

void text_add_valid(struct buffer *out, const char *text);     // valid UTF-8, otherwise unchanged: for JSON
void text_add_printable(struct buffer *out, const char *text); // and control characters spelt out: \n, \x1b
void text_add_markup(struct buffer *out, const char *text);    // and escaped for XML, SVG and HTML
char *text_printable(const char *text);

// Both take printable text and count terminal columns.
size_t text_columns(const char *text);
char *text_shorten(const char *text, size_t columns); // ends in … where it was cut

// Picks the candidate that a mistyped word most likely meant. Start from {.word = …} and offer each.
struct suggestion {
    const char *word;
    const char *best; // NULL while none is close
    size_t distance;
};

void suggestion_offer(struct suggestion *suggestion, const char *candidate);
