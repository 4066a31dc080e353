// A selection's samples, summed by stack once, so that each view of them costs its stacks and not its
// samples.
#pragma once

#include "analyzer/model/selection.h"
#include "analyzer/profile/tree.h"

#define HOW_TO_SAMPLE                                                                                  \
    "`ccviz record -- CMD` takes them, unless --no-samples is given or `ccviz doctor` finds sampling " \
    "barred; so does `perf record -g`"

enum profile_kind {
    PROFILE_CPU,
    PROFILE_OFF_CPU, // where threads blocked, weighted by how long
};

struct stack_weight {
    uint32_t process; // its leader; threads whose process is unknown are grouped by name, under the first
    uint32_t thread;
    uint32_t stack; // may be NO_STACK
    struct weight weight;
};

// It borrows the model and the selection. Once open it is only read.
struct profile {
    const struct model *model;
    const struct selection *selection;
    enum profile_kind kind;
    struct weight total;               // may be zero
    ARRAY(struct stack_weight) stacks; // by process, then stack, then thread
    struct tree tree;                  // a root for each process, then functions; nothing is folded
    struct cost *functions;            // by function id, of which there are function_count()
};

// An error, which says how to record them, where the whole trace has no samples (or no wait stacks).
MUST_CHECK struct ccviz_error *profile_open(struct profile *profile, const struct model *model,
                                            const struct selection *selection, enum profile_kind kind);
void profile_close(struct profile *profile); // accepts all zeros

#define AUTO_PROFILE AUTO(profile_close)

double profile_percent(const struct profile *profile, struct weight weight); // of its total; 0 of nothing
double profile_ms(const struct profile *profile, struct weight weight);      // NAN unless amounts are time

// What every view of samples starts from: selection_result, the totals, and whatever makes them incomplete.
NEVER_NULL struct result *profile_result(const struct profile *profile);

// Builds a tree like profile->tree with labels[frame] for its labels.
void profile_tree(const struct profile *profile, const uint32_t *labels, uint32_t no_stack_label,
                  struct tree *tree);

struct weight sample_weight(const struct model *model, const struct sample *sample);
