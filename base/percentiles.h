// Percentiles of durations, by nearest rank.
#pragma once

#include "base/array.h"

typedef ARRAY(int64_t) duration_list;

struct percentiles {
    int64_t median_ns, p99_ns;
};

void durations_sort(duration_list *durations); // of which none is negative

// Reorders the list. All zeros where it is empty.
struct percentiles percentiles_of(duration_list *durations);
struct percentiles percentiles_of_lists(const duration_list *lists, size_t count); // pooled

enum {
    HISTOGRAM_OCTAVES = 58,
    HISTOGRAM_ERROR_PERCENT = 1, // at most, of a percentile
};

// For more durations than can be kept: counts by size, 64 to each doubling. All zeros is empty.
struct duration_histogram {
    uint64_t **octaves;
    uint64_t count;
};

void histogram_take(struct duration_histogram *histogram, duration_list *durations); // and empties the list
void histogram_merge(struct duration_histogram *sum, const struct duration_histogram *more);
struct percentiles histogram_percentiles(const struct duration_histogram *histogram);
void histogram_free(struct duration_histogram *histogram);
