// Numbers with units, to and from text. Nothing here depends on the locale.
#pragma once

#include "base/error.h"

#define NS_PER_US INT64_C(1000)
#define NS_PER_MS INT64_C(1000000)
#define NS_PER_S INT64_C(1000000000)
// For a sum of many threads' times, which may pass 292 years: it stops there.
static inline int64_t add_capped(int64_t sum_ns, int64_t more_ns)
{
    return __builtin_add_overflow(sum_ns, more_ns, &sum_ns) ? INT64_MAX : sum_ns;
}

#define LONGEST_DURATION_NS \
    (INT64_MAX / 4) // 73 years: parse_duration stops there, so that sums with times fit

// Returned by value, so it can be used in place: printf("%s", format_count(n).text).
struct short_text {
    char text[40];
};

struct short_text format_count(int64_t count);      // 1,234,567
struct short_text format_duration(int64_t ns);      // three or four digits: 1.234 s, 56.7 ms, 890 ns
struct short_text format_seconds(int64_t ns);       // exact, as --zoom takes it: 2.5s, 0.000000317s
struct short_text format_size(uint64_t size_bytes); // 12.3 MB

static inline const char *plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}

// A decimal number with no sign, kept exact until its unit is known.
struct decimal {
    uint64_t whole;
    uint64_t billionths;
};

// Each moves *at past what it read.
bool take_decimal(const char **at, struct decimal *number);
int64_t take_time_unit(const char **at); // in nanoseconds; 0 where there is none

bool decimal_scale(struct decimal number, int64_t unit, int64_t *scaled); // false where it is too large

MUST_CHECK struct ccviz_error *parse_duration(const char *text,
                                              int64_t *ns); // 10s, 250ms, 2m; bare is seconds
MUST_CHECK struct ccviz_error *parse_size(const char *text, int64_t *size_bytes); // 64M, 1.5GB; K is 1024
MUST_CHECK struct ccviz_error *parse_integer(const char *text, int64_t least, int64_t most, int64_t *value);

int64_t monotonic_ns(void);
