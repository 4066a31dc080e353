// Decides which of some placements is better than a live server as it is, in as few periods as it can.
//
// Each round gives every contender one period, in a fresh random order. If a contender is no different from
// the server as it is, the difference of their two scores is then as likely to be negative as positive,
// whatever the drift and autocorrelation. A bet on its sign is fair, and by Ville's inequality the stake
// grows twentyfold in at most 5% of such races, however often one looks. So the race can stop at any time.
#pragma once

#include "analyzer/compare/statistics.h"
#include "base/array.h"

enum outcome {
    OUTCOME_OPEN, // still in the race, or unclear at its end
    OUTCOME_BETTER,
    OUTCOME_WORSE,
    OUTCOME_ABANDONED, // after one period that was much worse
    OUTCOME_NO_GAIN,   // any gain is under the least effect
    OUTCOME_FAILED,    // it could not be scored
};

struct contender {
    enum outcome outcome;
    struct moments scores;
    struct moments gains; // over the server as it is, round by round, as a share of the two scores' mean
    double stake_on_better, stake_on_worse;
    double score; // in the current round; NAN before its turn
};

// Fill in all above the contenders.
struct race {
    size_t count; // the first is the server as it is
    int64_t warmups, most_rounds;
    bool higher_is_better;
    double least_effect, confidence; // both as shares
    uint32_t seed;
    // Runs one period. False ends the race; a NAN score puts that contender out of it.
    bool (*score)(void *context, size_t contender, double *score);
    void *context;

    ARRAY(struct contender) contenders;
    int64_t rounds;
    size_t winner; // 0 where none is clearly better
    double worst_as_is;
};

void race_run(struct race *race);
void race_free(struct race *race);

// The change of a contender's score from the server as it is, as a share of that.
double race_change(const struct race *race, const struct contender *contender);
