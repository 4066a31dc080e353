// Where a program's threads should run, as the user words it. Rules are parted by semicolons:
//
//     worker-*=2-5;logger=0      [NAME_GLOB=]WHERE; the first rule that matches a thread's name holds
//
// WHERE is a list of cores or one of the words below; `spread:4-7` confines the word to those cores.
//     all      every core               cache    one last-level cache     node    one NUMA node
//     compact  one core a thread, near  spread   one core a thread, far apart
#pragma once

#include "base/core_set.h"
#include "events/topology.h"

struct placement_rule {
    char *names; // a glob; NULL matches every thread
    struct core_set cores;
    ARRAY(uint16_t) seats; // for one core a thread: `cores`, in the order in which they are handed out
};

// All zeros has no rule, and leaves every thread as it is.
struct placement {
    ARRAY(struct placement_rule) rules;
};

// Adds the rules, for that machine and within those cores. Where the machine is unknown both are NULL,
// and only lists of cores can be taken.
MUST_CHECK struct ccviz_error *placement_parse_for(struct placement *placement, const char *rules,
                                                   const struct topology *topology,
                                                   const struct core_set *allowed);

const struct placement_rule *placement_rule_for(const struct placement *placement,
                                                const char *name); // or NULL
bool placement_equal(const struct placement *a, const struct placement *b);
void placement_free(struct placement *placement);

#define AUTO_PLACEMENT AUTO(placement_free)
