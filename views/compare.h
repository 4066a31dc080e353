// A comparison as its flags ask for it. The command takes many runs a side; the view takes one.
#pragma once

#include "views/judging.h"

extern const struct flag basis_flags[];

struct comparing {
    struct judging judging;
    ARRAY(double) metrics; // of each trace, or none
    const char *mark_metric;
    char *metric_name;
    run_list runs[SIDES];
};

// Free it whether or not this fails.
MUST_CHECK struct ccviz_error *comparing_asked(const struct arguments *arguments, size_t traces,
                                               struct comparing *comparing);
void comparing_free(struct comparing *comparing);

// Those before come first. The trace may be let go afterwards.
void comparing_add(struct comparing *comparing, enum side side, struct compared_trace trace);

// The verdict borrows from `comparing`.
MUST_CHECK struct ccviz_error *comparing_conclude(struct comparing *comparing, struct verdict *verdict,
                                                  struct result **result);
