// Means of repeated runs, and how far they can be trusted.
#pragma once

#include "base/memory.h"

#define USUAL_CONFIDENCE 0.95

// All zeros has no values. One NAN among them makes every answer NAN.
struct moments {
    size_t count;
    double mean;
    double squares; // the sum of squared distances from the mean
};

void moments_add(struct moments *moments, double value);

// The t that Student's distribution stays within, either way, with this probability. `degrees` is at least 1.
double student_t(double confidence, double degrees);

// Half the width of the confidence interval of the mean. NAN from fewer than two values.
double mean_margin(struct moments moments, double confidence);

// The same for the difference of two means, by Welch's method. A single value is taken to be as noisy as the
// other side's; two single values give NAN.
double difference_margin(struct moments a, struct moments b, double confidence);
