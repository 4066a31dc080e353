// Percentiles of durations, by nearest rank.
#include "base/percentiles.h"

#include "base/map.h"

// By one byte after another, from the lowest.
void durations_sort(duration_list *durations)
{
    uint64_t bits = 0;
    array_each (ns, durations)
        bits |= *ns;
    AUTO_ARRAY duration_list spare = {0};
    array_extend(&spare, durations->count);
    for (unsigned shift = 0; shift < 64 && bits >> shift; shift += 8) {
        size_t places[UINT8_MAX + 2] = {0};
        array_each (ns, durations)
            places[(uint8_t)(*ns >> shift) + 1]++;
        for (size_t byte = 1; byte <= UINT8_MAX; byte++)
            places[byte] += places[byte - 1];
        array_each (ns, durations)
            spare.items[places[(uint8_t)(*ns >> shift)]++] = *ns;
        duration_list sorted = spare;
        spare = *durations;
        *durations = sorted;
    }
}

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

enum {
    BUCKET_BITS = 6,
    BUCKETS = 1 << BUCKET_BITS, // in an octave. Octaves 0 and 1 have one for each nanosecond
    FEWEST_COUNTED = 256,       // fewer durations are not worth counting by bucket
};

// Among those of all octaves.
static inline unsigned bucket_of(int64_t ns)
{
    uint64_t size = MAX(ns, 0);
    unsigned shift = 63 - BUCKET_BITS - __builtin_clzll(size | BUCKETS);
    return shift * BUCKETS + (size >> shift);
}

static uint64_t median_rank(uint64_t count)
{
    return (count - 1) / 2;
}

static uint64_t p99_rank(uint64_t count)
{
    return count - count / 100 - 1;
}

// The bucket that holds a rank, and the rank within it.
struct finalists {
    unsigned bucket;
    uint64_t rank;
    duration_list durations;
};

static struct finalists finalists_for(const uint64_t *counts, uint64_t rank)
{
    unsigned bucket = 0;
    for (; rank >= counts[bucket]; bucket++)
        rank -= counts[bucket];
    return (struct finalists){bucket, rank};
}

static int64_t take_winner(struct finalists *finalists)
{
    AUTO_ARRAY duration_list durations = finalists->durations;
    return select_rank(durations.items, (ptrdiff_t)durations.count, (ptrdiff_t)finalists->rank);
}

// Selecting mispredicts a branch for every other value, so counts by bucket first narrow the field.
struct percentiles percentiles_of_lists(const duration_list *lists, size_t count)
{
    uint64_t counts[HISTOGRAM_OCTAVES * BUCKETS] = {0}, total = 0;
    for (size_t i = 0; i < count; total += lists[i++].count)
        array_each (ns, &lists[i])
            counts[bucket_of(*ns)]++;
    if (!total)
        return (struct percentiles){0};
    struct finalists median = finalists_for(counts, median_rank(total)),
                     p99 = finalists_for(counts, p99_rank(total));
    for (const duration_list *list = lists; list < lists + count; list++) {
        array_each (ns, list) {
            if (bucket_of(*ns) == median.bucket)
                array_push(&median.durations, *ns);
            if (bucket_of(*ns) == p99.bucket)
                array_push(&p99.durations, *ns);
        }
    }
    return (struct percentiles){take_winner(&median), take_winner(&p99)};
}

struct percentiles percentiles_of(duration_list *durations)
{
    ptrdiff_t count = (ptrdiff_t)durations->count;
    if (count >= FEWEST_COUNTED)
        return percentiles_of_lists(durations, 1);
    if (!count)
        return (struct percentiles){0};
    ptrdiff_t high = (ptrdiff_t)p99_rank(count);
    int64_t p99_ns = select_rank(durations->items, count, high);
    return (struct percentiles){select_rank(durations->items, high + 1, (ptrdiff_t)median_rank(count)),
                                p99_ns};
}

static uint64_t *octave_of(struct duration_histogram *histogram, unsigned octave)
{
    histogram->octaves = histogram->octaves ?: allocate(HISTOGRAM_OCTAVES, sizeof *histogram->octaves);
    return histogram->octaves[octave] = histogram->octaves[octave] ?: allocate(BUCKETS, sizeof(uint64_t));
}

void histogram_take(struct duration_histogram *histogram, duration_list *durations)
{
    array_each (ns, durations)
        octave_of(histogram, bucket_of(*ns) / BUCKETS)[bucket_of(*ns) % BUCKETS]++;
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
    return (struct percentiles){histogram_rank(histogram, median_rank(count)),
                                histogram_rank(histogram, p99_rank(count))};
}

void histogram_free(struct duration_histogram *histogram)
{
    for (unsigned octave = 0; histogram->octaves && octave < HISTOGRAM_OCTAVES; octave++)
        free(histogram->octaves[octave]);
    free(STEAL(histogram->octaves));
}
