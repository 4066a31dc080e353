// Reads the values of given flags.
#include "base/flags.h"

#include "base/units.h"

const struct flag *flag_at(const struct flag *const *lists, size_t list_count, size_t index)
{
    for (size_t list = 0; list < list_count; list++)
        for (const struct flag *flag = lists[list]; flag && flag->name; flag++)
            if (index-- == 0)
                return flag;
    return NULL;
}

void arguments_free(struct arguments *arguments)
{
    array_free(&arguments->flags);
    array_free(&arguments->operands);
}

const char *flag_text(const struct arguments *arguments, const char *name)
{
    const char *value = NULL;
    array_each (flag, &arguments->flags)
        if (strcmp(flag->name, name) == 0)
            value = flag->value;
    return value;
}

bool flag_given(const struct arguments *arguments, const char *name)
{
    return flag_text(arguments, name);
}

text_array flag_texts(const struct arguments *arguments, const char *name)
{
    text_array values = {0};
    array_each (flag, &arguments->flags)
        if (strcmp(flag->name, name) == 0)
            array_push(&values, flag->value);
    return values;
}

struct ccviz_error *flag_integer(const struct arguments *arguments, const char *name, int64_t least,
                                 int64_t most, int64_t *value)
{
    const char *text = flag_text(arguments, name);
    return text ? error_within(parse_integer(text, least, most, value), "--%s", name) : NULL;
}

struct ccviz_error *flag_duration(const struct arguments *arguments, const char *name, int64_t *value_ns)
{
    const char *text = flag_text(arguments, name);
    return text ? error_within(parse_duration(text, value_ns), "--%s", name) : NULL;
}

struct ccviz_error *flag_size(const struct arguments *arguments, const char *name, int64_t *value_bytes)
{
    const char *text = flag_text(arguments, name);
    return text ? error_within(parse_size(text, value_bytes), "--%s", name) : NULL;
}

struct ccviz_error *flag_choice(const struct arguments *arguments, const char *name, const char *choices,
                                int *index)
{
    const char *text = flag_text(arguments, name);
    if (!text)
        return NULL;
    AUTO_FREE char *copy = string_copy(choices);
    *index = 0;
    for (char *rest = copy; rest; ++*index)
        if (strcmp(strsep(&rest, "|"), text) == 0)
            return NULL;
    return error_usage("--%s takes %s, not '%s'", name, choices, text);
}
