// A set of logical cores, and the kernel's way to write one: "0-3,8". All zeros is empty.
#pragma once

#include "base/bounds.h"
#include "base/error.h"

struct core_set {
    uint64_t words[MAX_CORES / 64];
};

static inline bool core_set_has(const struct core_set *set, unsigned core)
{
    return core < MAX_CORES && set->words[core / 64] >> core % 64 & 1;
}

static inline void core_set_add(struct core_set *set, unsigned core)
{
    if (core < MAX_CORES)
        set->words[core / 64] |= UINT64_C(1) << core % 64;
}

unsigned core_set_count(const struct core_set *set);
unsigned core_set_rank(const struct core_set *set, unsigned core); // how many of its cores are below that one
unsigned core_set_next(const struct core_set *set, unsigned from); // MAX_CORES where there is none
bool core_set_equal(const struct core_set *a, const struct core_set *b);

#define core_set_each(core, set) \
    for (unsigned core = core_set_next(set, 0); core < MAX_CORES; core = core_set_next(set, core + 1))

// Adds the list's cores to the set. White space may follow the list.
MUST_CHECK struct ccviz_error *core_set_parse(struct core_set *set, const char *list);
char *core_set_format(const struct core_set *set);
