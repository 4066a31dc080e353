// A radix sort. Unlike a merge it has no branch to mispredict, and costs the same for any number of cores.
#include "formats/time_order.h"

enum {
    MOST_DIGIT_BITS = 11,
    LEAST_DIGIT_BITS = 4,
};

static unsigned bits_of(uint64_t value)
{
    return value ? 64 - __builtin_clzll(value) : 0;
}

// Keys count from the earliest time. Gives the largest.
static uint64_t place_runs(struct time_order *order, const struct run *runs, size_t run_count)
{
    int64_t earliest_ns = INT64_MAX;
    size_t count = 0;
    for (const struct run *run = runs; run < runs + run_count; run++) {
        count += run->end - run->at;
        if (run->at < run->end)
            earliest_ns = MIN(earliest_ns, MAX(run->floor_ns, run->at->time_ns));
    }
    order->placed.count = order->spare.count = 0;
    array_reserve(&order->placed, count);
    array_reserve(&order->spare, count);
    order->placed.count = order->spare.count = count;
    struct placed_event *placed = order->placed.items;
    uint64_t largest = 0;
    for (const struct run *run = runs; run < runs + run_count; run++) {
        int64_t time_ns = run->floor_ns;
        for (const struct event *event = run->at, *end = run->end; event < end; event++) {
            time_ns = MAX(time_ns, event->time_ns);
            *placed++ = (struct placed_event){(uint64_t)time_ns - (uint64_t)earliest_ns, event};
        }
        if (run->at < run->end)
            largest = MAX(largest, placed[-1].key);
    }
    return largest;
}

static void sort_by_digit(struct time_order *order, unsigned shift, unsigned bits)
{
    const struct placed_event *first = order->placed.items, *end = first + order->placed.count;
    uint32_t places[1 << MOST_DIGIT_BITS], mask = (1U << bits) - 1;
    memset(places, 0, sizeof *places << bits);
#pragma GCC unroll 4
    for (const struct placed_event *placed = first; placed < end; placed++)
        places[placed->key >> shift & mask]++;
    for (uint32_t digit = 0, total = 0; digit <= mask; digit++) {
        uint32_t count = places[digit];
        places[digit] = total;
        total += count;
    }
    struct placed_event *sorted = order->spare.items;
#pragma GCC unroll 4
    for (const struct placed_event *placed = first; placed < end; placed++)
        sorted[places[placed->key >> shift & mask]++] = *placed;
    __auto_type unsorted = order->placed;
    order->placed = order->spare;
    order->spare = unsorted;
}

void time_order_runs(struct time_order *order, const struct run *runs, size_t run_count)
{
    unsigned key_bits = bits_of(place_runs(order, runs, run_count));
    if (run_count < 2)
        return;
    unsigned widest = CLAMP_TO(bits_of(order->placed.count), LEAST_DIGIT_BITS, MOST_DIGIT_BITS);
    for (unsigned shift = 0, left = howmany(key_bits, widest); left; left--) {
        unsigned bits = howmany(key_bits - shift, left);
        sort_by_digit(order, shift, bits);
        shift += bits;
    }
}

void time_order_free(struct time_order *order)
{
    array_free(&order->placed);
    array_free(&order->spare);
}
