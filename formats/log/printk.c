// Undoes the kernel's vbin_printf. libtraceevent does it too, but reads past the end of a record that is
// short.
#include "formats/log/printk.h"

#include <glib.h>
#include <inttypes.h>

enum {
    WIDEST = 128,
    LONGEST_MESSAGE = 4000,
};

void printk_formats_read(struct printk_formats *formats, struct cursor text)
{
    AUTO_FREE char *lines = string_copy_part((const char *)text.at, cursor_left(&text));
    for (char *rest = lines; rest;) {
        char *line = strsep(&rest, "\n"), *open = strchr(line, '"'), *close = strrchr(line, '"');
        if (open == close)
            continue;
        *close = '\0';
        g_autofree char *format = g_str_has_suffix(open, "\\") ? g_strdup(open + 1) : g_strcompress(open + 1);
        map_put(&formats->by_address, strtoull(line, NULL, 16), strings_intern(&formats->texts, format));
    }
}

void printk_formats_free(struct printk_formats *formats)
{
    strings_free(&formats->texts);
    map_free(&formats->by_address);
}

static uint64_t take_argument(struct cursor *arguments, size_t size)
{
    cursor_skip(arguments, -cursor_position(arguments) % MIN(size, sizeof(uint32_t)));
    return cursor_uint(arguments, size);
}

// Moves *at past a width or a precision. -1 where there is none.
static int take_width(const char **at, struct cursor *arguments)
{
    char *end;
    if (**at == '*') {
        ++*at;
        uint32_t width = take_argument(arguments, sizeof width);
        return (int)MIN(width, WIDEST);
    }
    if (!g_ascii_isdigit(**at))
        return -1;
    unsigned long width = strtoul(*at, &end, 10);
    *at = end;
    return (int)MIN(width, WIDEST);
}

static size_t take_size(const char **at, size_t long_size)
{
    const char *letters = *at;
    size_t count = strspn(letters, "hlLzZt");
    *at += count;
    if (!count)
        return sizeof(uint32_t);
    if (*letters == 'h')
        return count > 1 ? 1 : 2;
    return count > 1 || *letters == 'L' ? sizeof(uint64_t) : long_size;
}

// `at` is just after the %. Gives what follows the conversion.
static const char *add_conversion(const char *at, size_t long_size, struct cursor *arguments,
                                  struct buffer *out)
{
    AUTO_FREE char *flags = string_copy_part(at, strspn(at, "-+ #0"));
    at += strlen(flags);
    int width = take_width(&at, arguments), precision = -1;
    if (*at == '.') {
        at++;
        precision = take_width(&at, arguments);
    }
    width = MAX(width, 0) * (strchr(flags, '-') ? -1 : 1);
    size_t size = take_size(&at, long_size);
    if (*at == 's') {
        buffer_printf(out, "%*.*s", width, precision, cursor_string(arguments));
    } else if (*at == 'c') {
        buffer_printf(out, "%*c", width, (char)take_argument(arguments, 1) ?: ' ');
    } else if (*at == 'p') {
        buffer_printf(out, "0x%" PRIx64, take_argument(arguments, long_size));
        while (g_ascii_isalnum(at[1]))
            at++;
    } else if (*at && strchr("diuxXo", *at)) {
        unsigned unused = *at == 'd' || *at == 'i' ? 64 - 8 * size : 0;
        AUTO_FREE char *format = string_format("%%%s*.*ll%c", flags, *at);
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-nonliteral" // it is made of checked parts
        buffer_printf(out, format, width, precision,
                      (long long)(take_argument(arguments, size) << unused) >> unused);
#pragma GCC diagnostic pop
    } else {
        buffer_text(out, "%");
    }
    return at + (*at != '\0');
}

void printk_message(const struct printk_formats *formats, uint64_t address, struct cursor *arguments,
                    struct buffer *out)
{
    uint32_t format = map_get(&formats->by_address, address);
    if (format == MAP_ABSENT) {
        buffer_printf(out, "(the trace lacks the format at 0x%" PRIx64 ")", address);
        return;
    }
    size_t start = out->size;
    for (const char *at = strings_text(&formats->texts, format);
         *at && out->size - start < LONGEST_MESSAGE;) {
        size_t before = out->size;
        if (*at == '%' && arguments)
            at = add_conversion(at + 1, formats->long_size, arguments, out);
        else
            buffer_add(out, at++, 1);
        if (arguments && arguments->overran) {
            out->size = before;
            buffer_text(out, "(cut short)");
            return;
        }
    }
}
