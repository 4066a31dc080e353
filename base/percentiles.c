// Percentiles of durations, by nearest rank.
#include "base/percentiles.h"

#include "base/map.h"

// Moves the value of that rank, from 0, to its place: none before it is larger, and none after it smaller.
static int64_t select_rank(int64_t *values, ptrdiff_t count, ptrdiff_t rank)
{
    for (ptrdiff_t low = 0, high = count - 1, round = 0; low < high; round++) {
        int64_t pivot = values[low + hash_mix(round, count) % (high - low + 1)];
        ptrdiff_t i = low, j = high;
        while (i <= j) {
            while (values[i] < pivot)
                i++;
            while (values[j] > pivot)
                j--;
            if (i <= j) {
                int64_t held = values[i];
                values[i++] = values[j];
                values[j--] = held;
            }
        }
        if (j < rank)
            low = i;
        if (rank < i)
            high = j;
    }
    return values[rank];
}

struct percentiles percentiles_of(duration_list *durations)
{
    if (!durations->count)
        return (struct percentiles){0};
    ptrdiff_t count = (ptrdiff_t)durations->count, p99_count = count - count / 100;
    int64_t p99_ns = select_rank(durations->items, count, p99_count - 1);
    return (struct percentiles){select_rank(durations->items, p99_count, (count - 1) / 2), p99_ns};
}

enum {
    BUCKET_BITS = 6,
    BUCKETS = 1 << BUCKET_BITS, // in an octave. Octaves 0 and 1 have one for each nanosecond
};

static uint64_t *octave_of(struct duration_histogram *histogram, unsigned octave)
{
    histogram->octaves = histogram->octaves ?: allocate(HISTOGRAM_OCTAVES, sizeof *histogram->octaves);
    return histogram->octaves[octave] = histogram->octaves[octave] ?: allocate(BUCKETS, sizeof(uint64_t));
}

void histogram_take(struct duration_histogram *histogram, duration_list *durations)
{
    array_each (ns, durations) {
        unsigned octave = *ns < BUCKETS ? 0 : 64 - BUCKET_BITS - __builtin_clzll(*ns);
        octave_of(histogram, octave)[(*ns >> (octave ? octave - 1 : 0)) % BUCKETS]++;
    }
    histogram->count += durations->count;
    array_free(durations);
}

void histogram_merge(struct duration_histogram *sum, const struct duration_histogram *more)
{
    for (unsigned octave = 0; more->octaves && octave < HISTOGRAM_OCTAVES; octave++)
        for (unsigned bucket = 0; more->octaves[octave] && bucket < BUCKETS; bucket++)
            octave_of(sum, octave)[bucket] += more->octaves[octave][bucket];
    sum->count += more->count;
}

// The middle of the bucket that holds that rank, from 0.
static int64_t histogram_rank(const struct duration_histogram *histogram, uint64_t rank)
{
    for (unsigned octave = 0; octave < HISTOGRAM_OCTAVES; octave++) {
        for (int64_t bucket = 0; histogram->octaves[octave] && bucket < BUCKETS; bucket++) {
            if (rank < histogram->octaves[octave][bucket])
                return octave ? ((BUCKETS + bucket) << (octave - 1)) + (INT64_C(1) << (octave - 1)) / 2
                              : bucket;
            rank -= histogram->octaves[octave][bucket];
        }
    }
    return 0;
}

struct percentiles histogram_percentiles(const struct duration_histogram *histogram)
{
    uint64_t count = histogram->count;
    if (!count)
        return (struct percentiles){0};
    return (struct percentiles){histogram_rank(histogram, (count - 1) / 2),
                                histogram_rank(histogram, count - count / 100 - 1)};
}

void histogram_free(struct duration_histogram *histogram)
{
    for (unsigned octave = 0; histogram->octaves && octave < HISTOGRAM_OCTAVES; octave++)
        free(histogram->octaves[octave]);
    free(STEAL(histogram->octaves));
}
