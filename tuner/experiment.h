// Tries placements on a program, again and again and in changing order.
#pragma once

#include "analyzer/compare/run.h"
#include "base/progress.h"
#include "tuner/trial.h"

#define AS_IS "as-is"
#define ADVISED "advised"

struct candidate {
    char *name;  // its rules, AS_IS or ADVISED
    char *rules; // NULL for AS_IS
    struct placement placement;
    run_list runs;               // the timed ones: they know the outcome alone
    run_list recorded;           // one more, for the scheduler's figures; empty where there is none
    struct ccviz_error *failure; // of a trial; it is tried no further
    struct ccviz_error *warning; // from placing its threads
};

// Start from a plan and the counts.
struct experiment {
    struct trial_plan plan;
    int64_t warmups, rounds;
    bool records, wants_advice;
    ARRAY(struct candidate) candidates; // the first is AS_IS
    ARRAY(char *) notes;                // on placements that were left out
    struct ccviz_error *unrecorded;     // why the recorded runs are missing
    int signal;                         // that cut it short, or 0
};

// Adds AS_IS, the user's own and, if asked, the usual ones; but none that comes to the same as another.
MUST_CHECK struct ccviz_error *experiment_choose(struct experiment *experiment, const char *const *own,
                                                 size_t own_count, bool with_usual);

// Adds what `ccviz advise` makes of a recording of the program as it is, or a note on why there is none.
void experiment_add_advised(struct experiment *experiment, const struct model *model,
                            const struct ccviz_error *unrecorded);

void experiment_word_notes(struct buffer *out, const struct experiment *experiment);

// The fields and warnings that every ranking has. The result has its closing text already.
void experiment_describe(struct result *result, const struct experiment *experiment,
                         const struct candidate *winner);

// An error where there is nothing to rank. It leaves no process behind.
MUST_CHECK struct ccviz_error *experiment_run(struct experiment *experiment, struct progress *progress);
void experiment_free(struct experiment *experiment);

// Which of `count` candidates has this turn in this round.
size_t turn_taker(size_t count, size_t round, size_t turn);
