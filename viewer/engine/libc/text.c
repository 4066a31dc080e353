// The conversions that the routes take from libraries with no build for WebAssembly.
#include "base/memory.h"

#include <errno.h>
#include <glib.h>
#include <microhttpd.h>

gchar *g_base64_encode(const void *bytes, size_t size)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    const uint8_t *in = bytes;
    char *text = allocate(size / 3 + 2, 4), *out = text;
    for (size_t at = 0; at < size; at += 3) {
        uint32_t group =
            in[at] << 16 | (at + 1 < size ? in[at + 1] << 8 : 0) | (at + 2 < size ? in[at + 2] : 0);
        for (size_t digit = 0; digit < 4; digit++)
            *out++ = at + digit <= size ? digits[group >> (18 - 6 * digit) & 63] : (char)'=';
    }
    return text;
}

char *g_strstrip(char *text)
{
    size_t blanks = strspn(text, " \t\n\v\f\r"), length = strlen(text + blanks);
    while (length && isspace((guchar)text[blanks + length - 1]))
        length--;
    memmove(text, text + blanks, length);
    text[length] = '\0';
    return text;
}

bool g_ascii_string_to_signed(const char *text, int base, gint64 least, gint64 most, gint64 *number,
                              void *no_error)
{
    (void)no_error;
    char *end;
    errno = 0;
    *number = strtoll(text, &end, base);
    return end != text && !*end && !isspace((guchar)*text) && !errno && *number >= least && *number <= most;
}

bool g_ascii_string_to_unsigned(const char *text, int base, guint64 least, guint64 most, guint64 *number,
                                void *no_error)
{
    (void)no_error;
    errno = 0;
    *number = strtoull(text, NULL, base);
    bool is_digits = *text && !text[strspn(text, base == 16 ? "0123456789abcdefABCDEF" : "0123456789")];
    return is_digits && !errno && *number >= least && *number <= most;
}

size_t MHD_http_unescape(char *text)
{
    char *out = text;
    for (const char *in = text; *in; in++) {
        bool is_escape = *in == '%' && isxdigit((unsigned char)in[1]) && isxdigit((unsigned char)in[2]);
        *out++ = is_escape ? (char)strtol((char[]){in[1], in[2], 0}, NULL, 16) : *in;
        in += is_escape ? 2 : 0;
    }
    *out = '\0';
    return out - text;
}
