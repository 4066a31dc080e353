// A stretch of text that has no NUL after it, and the small moves that every text parser makes on one.
#pragma once

#include "base/bounds.h"
#include "base/units.h"
#include "formats/input.h"

#include <string.h>

struct span {
    const char *at, *end;
};

#define SPAN(literal) ((struct span){(literal), &(literal)[sizeof(literal) - 1]})
#define SPAN_ARGUMENTS(span) (int)span_size(span), (span).at // for "%.*s"

static inline size_t span_size(struct span span)
{
    return span.end - span.at;
}

static inline bool span_is_empty(struct span span)
{
    return span.at == span.end;
}

static inline struct span span_of(const char *text)
{
    return (struct span){text, text + strlen(text)};
}

static inline struct span span_start(struct span span, size_t most)
{
    return (struct span){span.at, span.at + MIN(span_size(span), most)};
}

static inline bool span_equal(struct span a, struct span b)
{
    return span_size(a) == span_size(b) && (span_is_empty(a) || memcmp(a.at, b.at, span_size(b)) == 0);
}

static inline const char *span_find(struct span span, struct span part) // NULL where it is not there
{
    return memmem(span.at, span_size(span), part.at, span_size(part));
}

static inline const char *span_find_byte(struct span span, char byte) // the span's end where it is not there
{
    return (const char *)memchr(span.at, byte, span_size(span)) ?: span.end;
}

static inline bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline bool is_blank(char c)
{
    return c == ' ' || c == '\t' || c == '\r';
}

static inline bool is_one_of(char c, const char *set)
{
    return c && strchr(set, c);
}

static inline int hex_digit(char c) // -1 for any other character
{
    return is_digit(c) ? c - '0' : (c | 0x20) >= 'a' && (c | 0x20) <= 'f' ? (c | 0x20) - 'a' + 10 : -1;
}

// Each take_ moves the span's start past what it finds, and each drop_ moves its end. One that finds nothing
// leaves the span as it was.

static inline bool take_text(struct span *span, struct span text)
{
    bool found = span_size(*span) >= span_size(text) && memcmp(span->at, text.at, span_size(text)) == 0;
    span->at += found ? span_size(text) : 0;
    return found;
}

static inline bool drop_text(struct span *span, struct span text)
{
    size_t size = span_size(text);
    bool found = span_size(*span) >= size && memcmp(span->end - size, text.at, size) == 0;
    span->end -= found ? size : 0;
    return found;
}

static inline bool span_begins(struct span span, struct span text)
{
    return take_text(&span, text);
}

static inline bool take_past(struct span *span, struct span text) // wherever it first occurs
{
    const char *found = span_find(*span, text);
    span->at = found ? found + span_size(text) : span->at;
    return found;
}

static inline bool take_blanks(struct span *span)
{
    const char *start = span->at;
    while (span->at < span->end && is_blank(*span->at))
        span->at++;
    return span->at > start;
}

static inline struct span skip_blanks(struct span span)
{
    take_blanks(&span);
    return span;
}

static inline bool drop_blanks(struct span *span)
{
    const char *end = span->end;
    while (span->at < span->end && is_blank(span->end[-1]))
        span->end--;
    return span->end < end;
}

static inline struct span take_word(struct span *span)
{
    struct span word = {span->at, span->at};
    while (word.end < span->end && !is_blank(*word.end))
        word.end++;
    span->at = word.end;
    return word;
}

static inline struct span drop_word(struct span *span)
{
    struct span word = {span->end, span->end};
    while (word.at > span->at && !is_blank(word.at[-1]))
        word.at--;
    span->end = word.at;
    return word;
}

static inline struct span drop_digits(struct span *span)
{
    struct span digits = {span->end, span->end};
    while (digits.at > span->at && is_digit(digits.at[-1]))
        digits.at--;
    span->end = digits.at;
    return digits;
}

static inline struct span drop_hex_digits(struct span *span)
{
    struct span digits = {span->end, span->end};
    while (digits.at > span->at && hex_digit(digits.at[-1]) >= 0)
        digits.at--;
    span->end = digits.at;
    return digits;
}

// Decimal, with no sign, up to `most`.
static inline bool take_number(struct span *span, int64_t most, int64_t *number)
{
    const char *at = span->at;
    uint64_t value = 0;
    for (; at < span->end && is_digit(*at); at++)
        value = value * 10 + (*at - '0');
    if (at == span->at || at - span->at > 19 || value > (uint64_t)most)
        return false;
    span->at = at;
    *number = value;
    return true;
}

static inline bool drop_number(struct span *span, int64_t most, int64_t *number)
{
    struct span rest = *span, digits = drop_digits(&rest);
    if (!take_number(&digits, most, number))
        return false;
    *span = rest;
    return true;
}

static inline bool take_hex(struct span *span, uint64_t *number)
{
    const char *start = span->at;
    for (*number = 0; span->at < span->end && hex_digit(*span->at) >= 0; span->at++)
        *number = *number << 4 | hex_digit(*span->at);
    return span->at > start;
}

// The next line, without its line ending and the blanks before that.
static inline struct span take_line(struct span *text)
{
    struct span line = {text->at, span_find_byte(*text, '\n')};
    text->at = line.end + (line.end < text->end);
    drop_blanks(&line);
    return line;
}

// Whether the line just taken from the text had no line ending.
static inline bool line_was_unended(struct span rest)
{
    return rest.at[-1] != '\n' && rest.at[-1] != '\r';
}

// All of an input but a byte-order mark.
static inline struct span text_of(const struct input *input)
{
    struct span text = {(const char *)input->bytes, (const char *)input->bytes + input->size};
    take_text(&text, SPAN("\xef\xbb\xbf"));
    return text;
}

// As much as it takes to tell a text's format, whatever stands above the trace.
static inline struct span opening_of(const struct input *input)
{
    return span_start(text_of(input), MAX_PREAMBLE_BYTES);
}
