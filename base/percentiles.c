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
