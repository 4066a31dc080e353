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

// The first rule that matches a name holds, and the glob of `worker-1` also matches `worker-1-io`. This puts
// each such pool's own rule first. One that has none gets a copy of the last, which is for all other threads.
void rules_keep_pools_apart(rule_list *rules, const struct workload *workload, const struct model *model);

// Adds their table, the placement and the explanation. Where there is no rule, `refusal` says why.
void rules_describe(const rule_list *rules, const char *refusal, const struct model *model,
                    struct result *result);
void rules_free(rule_list *rules);
