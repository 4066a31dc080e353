// Numbers with units, to and from text.
#include "base/units.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

struct short_text format_count(int64_t count)
{
    char digits[24];
    int length = snprintf(digits, sizeof digits, "%" PRId64, count);
    struct short_text out = {0};
    for (int from = 0, to = 0; from < length; from++) {
        if (from > (count < 0) && (length - from) % 3 == 0)
            out.text[to++] = ',';
        out.text[to++] = digits[from];
    }
    return out;
}

struct short_text format_duration(int64_t ns)
{
    struct short_text out;
    double size = fabs((double)ns);
    if (size < 1e3) {
        snprintf(out.text, sizeof out.text, ns ? "%" PRId64 " ns" : "%" PRId64, ns);
        return out;
    }
    // The thresholds sit where rounding would print 1000.0.
    const char *name = size < 999.95e3 ? "µs" : size < 999.95e6 ? "ms" : "s";
    double unit = size < 999.95e3 ? 1e3 : size < 999.95e6 ? 1e6 : 1e9;
    int decimals = size / unit >= 9.995 ? 1 : unit == 1e9 ? 3 : 2;
    snprintf(out.text, sizeof out.text, "%.*f %s", decimals, (double)ns / unit, name);
    return out;
}

struct short_text format_seconds(int64_t ns)
{
    struct short_text out;
    int length = snprintf(out.text, sizeof out.text - 1, "%s%" PRId64 ".%09" PRId64, ns < 0 ? "-" : "",
                          imaxabs(ns / NS_PER_S), imaxabs(ns % NS_PER_S));
    while (out.text[length - 1] == '0')
        length--;
    length -= out.text[length - 1] == '.';
    memcpy(out.text + length, "s", 2);
    return out;
}

struct short_text format_size(uint64_t size_bytes)
{
    static const char *const names[] = {"bytes", "kB", "MB", "GB", "TB"};
    double size = (double)size_bytes;
    size_t unit = 0;
    for (; size >= 999.95 && unit + 1 < COUNT_OF(names); unit++)
        size /= 1000;
    struct short_text out;
    snprintf(out.text, sizeof out.text, "%.*f %s", unit ? 1 : 0, size, names[unit]);
    return out;
}

bool take_decimal(const char **at, struct decimal *number)
{
    const char *next = *at;
    int digits = 0;
    *number = (struct decimal){0};
    for (; isdigit((unsigned char)*next); next++, digits++)
        number->whole = number->whole > INT64_MAX / 10 ? UINT64_MAX : number->whole * 10 + (*next - '0');
    if (*next == '.')
        for (uint64_t place = NS_PER_S / 10; isdigit((unsigned char)*++next); place /= 10, digits++)
            number->billionths += place * (*next - '0');
    if (digits)
        *at = next;
    return digits;
}

int64_t take_time_unit(const char **at)
{
    static const struct {
        const char *name;
        int64_t ns;
    } units[] = {
        {"ns", 1},       {"us", NS_PER_US},      {"µs", NS_PER_US},    {"ms", NS_PER_MS},
        {"s", NS_PER_S}, {"min", 60 * NS_PER_S}, {"m", 60 * NS_PER_S}, {"h", 3600 * NS_PER_S},
    };
    const char *next = *at + strspn(*at, " ");
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        size_t length = strlen(units[i].name);
        if (strncmp(next, units[i].name, length) == 0) {
            *at = next + length;
            return units[i].ns;
        }
    }
    return 0;
}

bool decimal_scale(struct decimal number, int64_t unit, int64_t *scaled)
{
    __int128 exact = (__int128)number.whole * unit + (__int128)number.billionths * unit / NS_PER_S;
    *scaled = (int64_t)exact;
    return exact <= INT64_MAX / 2; // leaves room to add two
}

struct ccviz_error *parse_duration(const char *text, int64_t *ns)
{
    const char *at = text;
    struct decimal number;
    if (take_decimal(&at, &number) && decimal_scale(number, take_time_unit(&at) ?: NS_PER_S, ns) && !*at) {
        *ns = MIN(*ns, LONGEST_DURATION_NS);
        return NULL;
    }
    return error_usage("'%s' is not a duration: write it like 10s, 250ms or 2m", text);
}

struct ccviz_error *parse_size(const char *text, int64_t *size_bytes)
{
    static const char prefixes[] = "KMGT";
    const char *at = text;
    struct decimal number;
    if (take_decimal(&at, &number)) {
        const char *prefix = *at ? strchr(prefixes, toupper((unsigned char)*at)) : NULL;
        const char *rest = at + (prefix != NULL);
        int64_t unit = prefix ? INT64_C(1) << 10 * (prefix - prefixes + 1) : 1;
        if ((!*rest || !strcasecmp(rest, "B") || !strcasecmp(rest, "iB")) &&
            decimal_scale(number, unit, size_bytes))
            return NULL;
    }
    return error_usage("'%s' is not a size: write it like 512K, 64M or 2G", text);
}

struct ccviz_error *parse_integer(const char *text, int64_t least, int64_t most, int64_t *value)
{
    char *end;
    errno = 0;
    *value = strtoll(text, &end, 10);
    if (end != text && !*end && !errno && *value >= least && *value <= most)
        return NULL;
    return error_usage("'%s' is not a whole number from %" PRId64 " to %" PRId64, text, least, most);
}

int64_t monotonic_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * NS_PER_S + now.tv_nsec;
}
