// Means of repeated runs, and how far they can be trusted.
#include "analyzer/compare/statistics.h"

#include <math.h>

void moments_add(struct moments *moments, double value)
{
    double distance = value - moments->mean;
    moments->mean += distance / (double)++moments->count;
    moments->squares += distance * (value - moments->mean);
}

static double variance(struct moments moments)
{
    return moments.squares / (double)(moments.count - 1);
}

// The integral of cos(x)^power from 0 to `angle`, by Simpson's rule.
static double cosine_area(double angle, double power)
{
    const int steps = 512;
    double sum = 1 + pow(cos(angle), power);
    for (int step = 1; step < steps; step++)
        sum += (step % 2 ? 4 : 2) * pow(cos(angle * step / steps), power);
    return sum * angle / steps / 3;
}

// With t = √degrees · tan(angle), the density is in proportion to cos(angle)^(degrees - 1). Its area is
// concave, so Newton's method climbs from 0 to the angle without passing it.
double student_t(double confidence, double degrees)
{
    double half_area = sqrt(M_PI) / 2 * exp(lgamma(degrees / 2) - lgamma((degrees + 1) / 2));
    double angle = 0, step = 1;
    for (int round = 0; round < 100 && fabs(step) > 1e-12; round++) {
        step = (confidence * half_area - cosine_area(angle, degrees - 1)) / pow(cos(angle), degrees - 1);
        angle += step;
    }
    return sqrt(degrees) * tan(angle);
}

double mean_margin(struct moments moments, double confidence)
{
    if (moments.count < 2)
        return NAN;
    double count = (double)moments.count;
    return student_t(confidence, count - 1) * sqrt(variance(moments) / count);
}

double difference_margin(struct moments a, struct moments b, double confidence)
{
    if (!a.count || !b.count || isnan(a.mean + b.mean))
        return NAN;
    if (a.count == 1 || b.count == 1) {
        struct moments repeated = a.count == 1 ? b : a;
        return mean_margin(repeated, confidence) * sqrt((double)repeated.count + 1);
    }
    double of_a = variance(a) / (double)a.count, of_b = variance(b) / (double)b.count;
    if (of_a + of_b == 0)
        return 0;
    double share = of_a / (of_a + of_b);
    double degrees = 1 / (pow(share, 2) / (double)(a.count - 1) + pow(1 - share, 2) / (double)(b.count - 1));
    return student_t(confidence, degrees) * sqrt(of_a + of_b);
}
