// Weighs the runs before a change against those after it.
#pragma once

#include "analyzer/compare/run.h"
#include "analyzer/compare/statistics.h"

enum side {
    BEFORE,
    AFTER,
    SIDES,
};

#define COST_NOT_GIVEN (-1)

// What the verdict goes by.
struct judging {
    int64_t cost_ns[DISTANCE_UNKNOWN + 1]; // the user's price of one cross-core switch, by its distance
    double least_effect_percent;           // NAN: the usual one, which is larger where the noise is unknown
    double confidence;
    bool higher_is_better;   // of the user's metric
    bool by_scheduler;       // even where there is an outcome
    const char *metric_name; // where it is a mark's figure: "the mean of 'request' (ms)"
};

extern const struct judging default_judging;

MUST_CHECK struct ccviz_error *judging_set_costs(struct judging *judging, const char *list); // "smt=1us,…"
MUST_CHECK struct ccviz_error *judging_set_least_effect(struct judging *judging, const char *percent);

// The user's price, else the measured one, else an assumed one.
struct crossing_price judging_price(const struct judging *judging, const struct prices *prices,
                                    enum distance distance);

// Of one figure. A side's mean is NAN unless all its runs know the figure.
struct change {
    double before, after;
    double margin; // the confidence interval of the difference reaches this far either way; NAN where unknown
};

static inline double change_amount(struct change change)
{
    return change.after - change.before;
}

double change_percent(struct change change); // infinite for a change from zero

enum ruling {
    RULING_BETTER,
    RULING_WORSE,
    RULING_TOO_SMALL, // this one and the rest are "unclear"
    RULING_WITHIN_NOISE,
    RULING_RAN_LESS,     // the scheduler's cost fell, but so did the running time, which may be work not done
    RULING_CONTRADICTED, // a single wall time says one thing, and the scheduler's cost the other
    RULING_NO_BASIS,
};

struct finding {
    enum figure basis;
    enum ruling ruling;
    // The change of the basis. For the scheduler's cost it is of running time and cost together, so that
    // twice next to nothing is still next to nothing.
    double effect_percent, margin_percent;
};

struct verdict {
    struct judging judging; // with the least effect that was used
    struct crossing_price prices[DISTANCE_UNKNOWN + 1];
    size_t run_counts[SIDES];
    bool complete;
    bool has_wakes, has_distances; // all runs do; otherwise no run's cost counts them
    struct change changes[FIGURE_COUNT];
    bool ran_less; // running time fell by more than the least effect, and than fewer crossings explain
    struct finding finding;
    struct finding by_scheduler; // what the scheduler's cost alone would say
};

// Each side needs at least one run.
struct verdict verdict_reach(const run_list *before, const run_list *after, const struct judging *judging);

const char *verdict_word(const struct verdict *verdict);  // "better", "worse" or "unclear"
const char *verdict_basis(const struct verdict *verdict); // "metric", "wall_time" or "scheduler_cost"
