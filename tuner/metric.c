// Finds the user's own figure in what a program prints.
#include "tuner/metric.h"

#include "base/buffer.h"
#include "base/text.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

#define DIGITS "0123456789"

static char *with_digits_spelt_out(const char *pattern)
{
    struct buffer out = {0};
    bool in_brackets = false;
    for (const char *at = pattern; *at;) {
        size_t length = *at == '\\' && at[1] ? 2 : 1;
        if (starts_with(at, "\\d"))
            buffer_text(&out, in_brackets ? "0-9" : "[0-9]");
        else
            buffer_add(&out, at, length);
        in_brackets = *at == '[' || (in_brackets && *at != ']');
        at += length;
    }
    return buffer_steal(&out);
}

struct ccviz_error *metric_compile(struct metric *metric, const char *pattern)
{
    AUTO_FREE char *posix = with_digits_spelt_out(pattern);
    int failure = regcomp(&metric->compiled, posix, REG_EXTENDED | REG_NEWLINE);
    if (!failure && *pattern) {
        metric->pattern = pattern;
        return NULL;
    }
    char cause[100] = "it is empty";
    if (failure)
        regerror(failure, &metric->compiled, cause, sizeof cause);
    else
        regfree(&metric->compiled);
    return error_usage("'%s' is not a regular expression (%s): write it like 'requests/s: ([0-9.]+)'",
                       pattern, cause);
}

void metric_free(struct metric *metric)
{
    if (metric->pattern)
        regfree(&metric->compiled);
    metric->pattern = NULL;
}

// Commas that part thousands are passed over. A dash is a sign unless it joins the number to a word.
static double first_number(const char *text)
{
    const char *at = text + strcspn(text, DIGITS);
    if (!*at)
        return NAN;
    at -= at > text && at[-1] == '.';
    at -= at > text && at[-1] == '-' && (at - 1 == text || !isalnum((unsigned char)at[-2]));
    AUTO_BUFFER struct buffer plain = {0};
    for (; *at; at++)
        if (*at != ',' || strspn(at + 1, DIGITS) != 3)
            buffer_add(&plain, at, 1);
    double value = strtod(buffer_string(&plain), NULL);
    return isfinite(value) ? value : NAN;
}

double metric_find(const struct metric *metric, const char *text)
{
    double last = NAN;
    regoff_t length = (regoff_t)strlen(text);
    for (regoff_t from = 0; from < length;) {
        regmatch_t parts[2] = {{from, length}};
        if (regexec(&metric->compiled, text, COUNT_OF(parts), parts, REG_STARTEND) != 0)
            break;
        regmatch_t part = parts[1].rm_so >= 0 ? parts[1] : parts[0];
        AUTO_FREE char *found = string_copy_part(text + part.rm_so, part.rm_eo - part.rm_so);
        double value = first_number(found);
        last = isnan(value) ? last : value;
        from = MAX(parts[0].rm_eo, from + 1);
    }
    return last;
}
