// Making text from a trace safe to show, and measuring it.
#include "base/text.h"

#include <locale.h>
#include <pthread.h>
#include <string.h>
#include <wchar.h>

bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool ends_with(const char *text, const char *suffix)
{
    size_t length = strlen(text), suffix_length = strlen(suffix);
    return length >= suffix_length && strcmp(text + length - suffix_length, suffix) == 0;
}

uint32_t utf8_next(const char **at)
{
    static const uint32_t least_of_length[] = {0, 0, 0x80, 0x800, 0x10000};
    const uint8_t *bytes = (const uint8_t *)(*at)++;
    if (bytes[0] < 0x80)
        return bytes[0];
    if (bytes[0] < 0xc0 || bytes[0] >= 0xf8)
        return REPLACEMENT_CHARACTER;
    int length = bytes[0] >= 0xf0 ? 4 : bytes[0] >= 0xe0 ? 3 : 2;
    uint32_t point = bytes[0] & 0x7f >> length;
    for (int i = 1; i < length; i++, ++*at) {
        if ((bytes[i] & 0xc0) != 0x80)
            return REPLACEMENT_CHARACTER;
        point = point << 6 | (bytes[i] & 0x3f);
    }
    bool valid = point >= least_of_length[length] && point <= 0x10ffff && (point < 0xd800 || point > 0xdfff);
    return valid ? point : REPLACEMENT_CHARACTER;
}

void utf8_add(struct buffer *out, uint32_t code_point)
{
    int followers = code_point < 0x80 ? 0 : code_point < 0x800 ? 1 : code_point < 0x10000 ? 2 : 3;
    buffer_u8(out, followers ? 0xff80 >> followers | code_point >> 6 * followers : code_point);
    while (followers--)
        buffer_u8(out, 0x80 | (code_point >> 6 * followers & 0x3f));
}

void text_add_valid(struct buffer *out, const char *text)
{
    while (*text)
        utf8_add(out, utf8_next(&text));
}

// These break a line, reorder the text around them, or are barred from XML.
static bool disturbs_layout(uint32_t point)
{
    return (point >= 0x2028 && point <= 0x202e) || (point >= 0x2066 && point <= 0x2069) || point == 0xfffe ||
           point == 0xffff;
}

static void add_printable(struct buffer *out, uint32_t point)
{
    if (point == '\n' || point == '\t' || point == '\r')
        buffer_text(out, point == '\n' ? "\\n" : point == '\t' ? "\\t" : "\\r");
    else if (point < 0x20 || (point >= 0x7f && point < 0xa0))
        buffer_printf(out, "\\x%02x", point);
    else if (disturbs_layout(point))
        buffer_printf(out, "\\u%04x", point);
    else
        utf8_add(out, point);
}

void text_add_printable(struct buffer *out, const char *text)
{
    while (*text)
        add_printable(out, utf8_next(&text));
}

void text_add_markup(struct buffer *out, const char *text)
{
    static const char *const entities[] = {
        ['<'] = "&lt;", ['>'] = "&gt;", ['&'] = "&amp;", ['"'] = "&quot;", ['\''] = "&#39;",
    };
    while (*text) {
        uint32_t point = utf8_next(&text);
        if (point < COUNT_OF(entities) && entities[point])
            buffer_text(out, entities[point]);
        else
            add_printable(out, point);
    }
}

char *text_printable(const char *text)
{
    struct buffer out = {0};
    text_add_printable(&out, text);
    return buffer_steal(&out);
}

static locale_t utf8_locale;

static void load_utf8_locale(void)
{
    utf8_locale = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
}

static size_t point_columns(uint32_t point)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (point < 0x300)
        return 1;
    pthread_once(&once, load_utf8_locale);
    locale_t previous = uselocale(utf8_locale);
    int columns = wcwidth((wchar_t)point);
    uselocale(previous);
    return columns < 0 ? 1 : columns;
}

size_t text_columns(const char *text)
{
    size_t columns = 0;
    while (*text)
        columns += point_columns(utf8_next(&text));
    return columns;
}

char *text_shorten(const char *text, size_t columns)
{
    if (text_columns(text) <= columns)
        return string_copy(text);
    const char *kept = text, *next = text;
    for (size_t used = 0; (used += point_columns(utf8_next(&next))) < columns;)
        kept = next;
    return string_format("%.*s…", (int)(kept - text), text);
}

// Insertions, deletions, replacements and swaps of neighbours.
static size_t edit_distance(const char *a, const char *b)
{
    enum {
        LONGEST = 48
    };
    size_t rows = strnlen(a, LONGEST), columns = strnlen(b, LONGEST), cost[LONGEST + 1][LONGEST + 1] = {0};
    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            if (!i || !j) {
                cost[i][j] = i + j;
                continue;
            }
            cost[i][j] =
                MIN(MIN(cost[i - 1][j], cost[i][j - 1]) + 1, cost[i - 1][j - 1] + (a[i - 1] != b[j - 1]));
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                cost[i][j] = MIN(cost[i][j], cost[i - 2][j - 2] + 1);
        }
    }
    return cost[rows][columns];
}

void suggestion_offer(struct suggestion *suggestion, const char *candidate)
{
    size_t length = strlen(suggestion->word);
    bool is_start = length >= 3 && starts_with(candidate, suggestion->word);
    size_t distance = is_start ? 1 : edit_distance(suggestion->word, candidate);
    if (distance <= 1 + length / 4 && (!suggestion->best || distance < suggestion->distance)) {
        suggestion->best = candidate;
        suggestion->distance = distance;
    }
}
