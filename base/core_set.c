// A set of logical cores.
#include "base/core_set.h"

#include "base/buffer.h"

#include <ctype.h>
#include <string.h>

unsigned core_set_count(const struct core_set *set)
{
    unsigned count = 0;
    for (size_t i = 0; i < COUNT_OF(set->words); i++)
        count += __builtin_popcountll(set->words[i]);
    return count;
}

unsigned core_set_next(const struct core_set *set, unsigned from)
{
    for (; from < MAX_CORES; from = (from / 64 + 1) * 64) {
        uint64_t rest = set->words[from / 64] >> from % 64;
        if (rest)
            return from + __builtin_ctzll(rest);
    }
    return MAX_CORES;
}

bool core_set_equal(const struct core_set *a, const struct core_set *b)
{
    return memcmp(a, b, sizeof *a) == 0;
}

static bool take_core(const char **at, unsigned long *core)
{
    if (!isdigit((unsigned char)**at))
        return false;
    char *end;
    *core = strtoul(*at, &end, 10);
    *at = end;
    return *core < MAX_CORES;
}

static bool take_span(struct core_set *set, const char **at)
{
    unsigned long first, last;
    if (!take_core(at, &first))
        return false;
    last = first;
    if (**at == '-' && (++*at, !take_core(at, &last) || last < first))
        return false;
    while (first <= last)
        core_set_add(set, first++);
    return true;
}

struct ccviz_error *core_set_parse(struct core_set *set, const char *list)
{
    for (const char *at = list; take_span(set, &at); at++) {
        if (!at[strspn(at, " \t\r\n")])
            return NULL;
        if (*at != ',')
            break;
    }
    return error_usage("'%s' is not a list of cores: write it like 0-3,8, with numbers below %d", list,
                       MAX_CORES);
}

char *core_set_format(const struct core_set *set)
{
    struct buffer list = {0};
    core_set_each (core, set) {
        bool starts = !core_set_has(set, core - 1), ends = !core_set_has(set, core + 1);
        if (starts)
            buffer_printf(&list, "%s%u", list.size ? "," : "", core);
        else if (ends)
            buffer_printf(&list, "-%u", core);
    }
    return buffer_steal(&list);
}

unsigned core_set_rank(const struct core_set *set, unsigned core)
{
    unsigned rank = __builtin_popcountll(set->words[core / 64] & ((UINT64_C(1) << core % 64) - 1));
    for (unsigned word = 0; word < core / 64; word++)
        rank += __builtin_popcountll(set->words[word]);
    return rank;
}
