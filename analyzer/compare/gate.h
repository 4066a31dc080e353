// A condition on a comparison, for a build to fail on:
//
//     cross_core_percent>+5    rose by more than 5, in its own unit
//     run_ms_per_s<-10%        fell by more than a tenth
//     wait_p99_us>800          is above 800 after the change
//     verdict=worse
#pragma once

#include "analyzer/compare/verdict.h"

enum gate_kind {
    GATE_VERDICT,
    GATE_LEVEL,
    GATE_CHANGE,
    GATE_RELATIVE_CHANGE,
};

struct gate {
    const char *text; // borrowed
    enum gate_kind kind;
    enum figure figure;
    char relation; // '<' or '>'
    bool or_equal;
    double limit;
};

MUST_CHECK struct ccviz_error *gate_parse(struct gate *gate, const char *text);

// *reason, which the caller frees, says how the condition is met, or is NULL. A figure that the traces do not
// give is an error, so that a gate never passes for want of data.
MUST_CHECK struct ccviz_error *gate_check(const struct gate *gate, const struct verdict *verdict,
                                          char **reason);
