// Confidence intervals, against the printed tables of Student's t and cases worked out on paper.
#include "analyzer/compare/statistics.h"
#include "tests/unit/test.h"

#include <math.h>

#define MOMENTS(...) moments_of((double[]){__VA_ARGS__}, COUNT_OF(((double[]){__VA_ARGS__})))

static struct moments moments_of(const double *values, size_t count)
{
    struct moments moments = {0};
    while (count--)
        moments_add(&moments, *values++);
    return moments;
}

TEST(t_agrees_with_the_published_table)
{
    static const double levels[] = {0.90, 0.95, 0.99};
    static const struct {
        double degrees, t[COUNT_OF(levels)];
    } table[] = {
        {1, {6.314, 12.706, 63.657}}, {2, {2.920, 4.303, 9.925}},   {3, {2.353, 3.182, 5.841}},
        {4, {2.132, 2.776, 4.604}},   {5, {2.015, 2.571, 4.032}},   {10, {1.812, 2.228, 3.169}},
        {30, {1.697, 2.042, 2.750}},  {100, {1.660, 1.984, 2.626}}, {1e6, {1.645, 1.960, 2.576}},
    };
    for (size_t row = 0; row < COUNT_OF(table); row++)
        for (size_t level = 0; level < COUNT_OF(levels); level++)
            EXPECT_NEAR(student_t(levels[level], table[row].degrees), table[row].t[level], 0.0006);
}

TEST(the_margin_of_a_mean_is_t_standard_errors)
{
    // The variance is 2.5, so the standard error is √0.5.
    EXPECT_NEAR(mean_margin(MOMENTS(1, 2, 3, 4, 5), 0.95), 2.776 * sqrt(0.5), 0.001);
    CU_ASSERT(isnan(mean_margin(MOMENTS(7), 0.95)));
}

TEST(large_values_keep_their_small_spread)
{
    EXPECT_NEAR(mean_margin(MOMENTS(1e12 + 1, 1e12 + 2, 1e12 + 3), 0.95), 4.303 / sqrt(3), 0.001);
}

TEST(welch_pools_the_degrees_of_equally_noisy_sides_and_not_of_unequal_ones)
{
    EXPECT_NEAR(difference_margin(MOMENTS(1, 2, 3), MOMENTS(11, 12, 13), 0.95), 2.776 * sqrt(2.0 / 3), 0.001);
    EXPECT_NEAR(difference_margin(MOMENTS(1, 2, 3), MOMENTS(9, 9, 9, 9), 0.95), 4.303 * sqrt(1.0 / 3), 0.001);
}

TEST(a_single_run_is_as_noisy_as_the_other_side)
{
    EXPECT_NEAR(difference_margin(MOMENTS(5), MOMENTS(1, 2, 3), 0.95), 4.303 * sqrt(1 + 1.0 / 3), 0.001);
    CU_ASSERT(isnan(difference_margin(MOMENTS(5), MOMENTS(6), 0.95)));
}

static double normal(uint64_t *seed)
{
    double sum = -6;
    for (int i = 0; i < 12; i++)
        sum += test_random(seed, 1000000) / 1e6;
    return sum;
}

TEST(one_interval_in_twenty_misses)
{
    uint64_t seed = 1;
    int misses = 0;
    for (int round = 0; round < 2000; round++) {
        struct moments a = {0}, b = {0};
        for (int run = 0; run < 5; run++) {
            moments_add(&a, normal(&seed));
            moments_add(&b, 3 * normal(&seed));
        }
        misses += fabs(a.mean - b.mean) > difference_margin(a, b, 0.95);
    }
    EXPECT_NEAR(misses, 100, 30);
}
