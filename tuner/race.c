// Runs the rounds of a race, and keeps the bets.
#include "tuner/race.h"

#include <glib.h>
#include <math.h>

#define LARGEST_BET 0.9 // of the stake, so that one bad round does not end its chances
#define MUCH_WORSE 0.3

enum {
    ROUNDS_BEFORE_GIVING_UP = 8
};

// Swapping the two scores changes just its sign.
static double gain(const struct race *race, double score, double as_is)
{
    double mean = (fabs(score) + fabs(as_is)) / 2;
    return mean > 0 ? (race->higher_is_better ? score - as_is : as_is - score) / mean : 0;
}

double race_change(const struct race *race, const struct contender *contender)
{
    double rise = race->higher_is_better ? contender->gains.mean : -contender->gains.mean;
    return rise / (1 - rise / 2);
}

// For Gaussian gains this is the best bet, given their mean and variance. It takes those from earlier rounds
// alone, and is an odd function of this round's gain: that is what keeps it fair.
static double winnings(struct moments earlier, double direction, double gained)
{
    if (earlier.count < 2)
        return 1 + LARGEST_BET / 2 * direction * COMPARE(gained, 0);
    double variance = earlier.squares / (double)(earlier.count - 1) + 1e-12;
    double expected = fmax(direction * earlier.mean, sqrt(variance) / 2);
    return 1 + LARGEST_BET * tanh(direction * gained * expected / variance);
}

// Giving up costs no false win, so Student's 95% factor for the fewest rounds will do for all.
static double highest_likely_gain(struct moments gains)
{
    double count = (double)gains.count;
    return gains.mean + 2.4 * sqrt(gains.squares / (count - 1) / count);
}

static void settle_bets(const struct race *race, struct contender *contender)
{
    double gained = gain(race, contender->score, race->contenders.items[0].score);
    contender->stake_on_better *= winnings(contender->gains, 1, gained);
    contender->stake_on_worse *= winnings(contender->gains, -1, gained);
    moments_add(&contender->gains, gained);
    // Each contender is one more chance of a false win, so the bar is higher by their number.
    double bar = (double)(race->count - 1) / (1 - race->confidence);
    if (contender->stake_on_better >= bar && contender->gains.mean >= race->least_effect)
        contender->outcome = OUTCOME_BETTER;
    else if (contender->stake_on_worse >= bar && -contender->gains.mean >= race->least_effect)
        contender->outcome = OUTCOME_WORSE;
    else if (contender->gains.count >= ROUNDS_BEFORE_GIVING_UP &&
             highest_likely_gain(contender->gains) < race->least_effect)
        contender->outcome = OUTCOME_NO_GAIN;
}

static bool is_racing(const struct contender *contender)
{
    return contender->outcome == OUTCOME_OPEN || contender->outcome == OUTCOME_BETTER;
}

static bool run_period(struct race *race, size_t index)
{
    struct contender *contender = &race->contenders.items[index];
    if (!race->score(race->context, index, &contender->score))
        return false;
    if (isnan(contender->score)) {
        contender->outcome = OUTCOME_FAILED;
        return index != 0;
    }
    moments_add(&contender->scores, contender->score);
    if (index == 0 && (isnan(race->worst_as_is) || gain(race, contender->score, race->worst_as_is) < 0))
        race->worst_as_is = contender->score;
    if (index != 0 && gain(race, contender->score, race->worst_as_is) < -MUCH_WORSE) {
        contender->outcome = OUTCOME_ABANDONED;
        moments_add(&contender->gains, gain(race, contender->score, race->contenders.items[0].scores.mean));
    }
    return true;
}

static bool run_round(struct race *race, GRand *random)
{
    AUTO_FREE size_t *order = allocate(race->count, sizeof *order);
    for (size_t i = 0; i < race->count; i++) {
        size_t other = g_rand_int_range(random, 0, (gint32)i + 1);
        order[i] = order[other];
        order[other] = i;
    }
    for (size_t turn = 0; turn < race->count; turn++)
        if (is_racing(&race->contenders.items[order[turn]]) && !run_period(race, order[turn]))
            return false;
    for (size_t i = 1; i < race->count; i++)
        if (is_racing(&race->contenders.items[i]))
            settle_bets(race, &race->contenders.items[i]);
    race->rounds++;
    return true;
}

// True once the one that leads is clearly better, or none is left.
static bool is_decided(struct race *race)
{
    const struct contender *all = race->contenders.items;
    size_t leader = 0;
    race->winner = 0;
    for (size_t i = 1; i < race->count; i++) {
        if (is_racing(&all[i]) && (!leader || all[i].gains.mean > all[leader].gains.mean))
            leader = i;
        if (all[i].outcome == OUTCOME_BETTER &&
            (!race->winner || all[i].gains.mean > all[race->winner].gains.mean))
            race->winner = i;
    }
    return leader == race->winner;
}

void race_run(struct race *race)
{
    for (size_t i = 0; i < race->count; i++)
        array_push(&race->contenders, {.stake_on_better = 1, .stake_on_worse = 1});
    race->worst_as_is = NAN;
    for (int64_t i = 0; i < race->warmups; i++)
        if (!run_period(race, 0))
            return;
    GRand *random = g_rand_new_with_seed(race->seed);
    while (!is_decided(race) && race->rounds < race->most_rounds && run_round(race, random))
        continue;
    g_rand_free(random);
}

void race_free(struct race *race)
{
    array_free(&race->contenders);
}
