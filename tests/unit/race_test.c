// The live experiment's error rates, on simulated noise with drift and autocorrelation.
#include "tests/unit/test.h"
#include "tuner/race.h"

#include <glib.h>
#include <math.h>

enum {
    RACES = 2000,
    CONTENDERS = 6, // the server as it is, and five others
};

// Its throughput has 5% of noise that carries over from period to period, a slow wave of 10%, and a slope.
struct server {
    GRand *random;
    double noise, phase, slope;
    size_t periods;
    double effects[CONTENDERS];
    size_t periods_of[CONTENDERS];
};

static double gaussian(GRand *random)
{
    return sqrt(-2 * log(1 - g_rand_double(random))) * cos(2 * M_PI * g_rand_double(random));
}

static bool serve(void *context, size_t contender, double *score)
{
    const double carried = 0.7;
    struct server *server = context;
    double now = (double)server->periods++;
    server->periods_of[contender]++;
    server->noise = carried * server->noise + 0.05 * sqrt(1 - carried * carried) * gaussian(server->random);
    *score = 1000 * (1 + server->effects[contender]) *
             exp(server->noise + 0.1 * sin(server->phase + now / 10) + server->slope * now);
    return true;
}

struct tally {
    size_t wins[CONTENDERS], periods_of[CONTENDERS], rounds;
};

static struct tally run_races(size_t count, double effect_of_second)
{
    struct tally tally = {0};
    GRand *random = g_rand_new_with_seed(1);
    for (uint32_t seed = 0; seed < RACES; seed++) {
        struct server server = {random, .phase = g_rand_double_range(random, 0, 2 * M_PI),
                                .slope = g_rand_double_range(random, -0.002, 0.002),
                                .effects[1] = effect_of_second};
        struct race race = {count, 2, 30, true, 0.01, USUAL_CONFIDENCE, seed, serve, &server};
        race_run(&race);
        tally.wins[race.winner]++;
        tally.rounds += race.rounds;
        for (size_t i = 0; i < count; i++)
            tally.periods_of[i] += server.periods_of[i];
        race_free(&race);
    }
    g_rand_free(random);
    return tally;
}

TEST(identical_placements_have_a_winner_in_at_most_5_percent_of_races)
{
    CU_ASSERT(run_races(2, 0).wins[0] >= RACES * 95 / 100);
    CU_ASSERT(run_races(CONTENDERS, 0).wins[0] >= RACES * 95 / 100);
}

TEST(a_gain_of_10_percent_is_found_in_at_least_80_percent_of_races_and_early)
{
    for (size_t count = 2; count <= CONTENDERS; count += 4) {
        struct tally tally = run_races(count, 0.1);
        CU_ASSERT(tally.wins[1] >= RACES * 80 / 100);
        CU_ASSERT(tally.rounds < (size_t)RACES * 20);
    }
}

TEST(a_placement_that_halves_the_throughput_gets_one_period)
{
    struct tally tally = run_races(2, -0.5);
    EXPECT_INT(tally.periods_of[1], RACES);
    EXPECT_INT(tally.wins[1], 0);
}
