// The rules of an advised placement, and their wording.
#pragma once

#include "analyzer/advice/workload.h"

struct rule {
    const struct pool *pool; // NULL for all other threads
    struct core_set cores;
    bool has_seats;
    double load; // at its peak, of all that share those cores by this choice
    char *evidence;
};

typedef ARRAY(struct rule) rule_list;

// Adds their table, the placement and the explanation. Where there is no rule, `refusal` says why.
void rules_describe(const rule_list *rules, const char *refusal, const struct model *model,
                    struct result *result);
void rules_free(rule_list *rules);
