// A tournament among the runs' first events: taking one replays only its own path, with no branch to
// mispredict.
#include "formats/merge.h"

// An event's time above its run's index, so that one comparison orders both.
typedef __int128 rank;

#define ENDED ((rank)INT64_MAX << 64 | UINT64_MAX)

struct merge {
    refill_run *refill;
    void *context;
    size_t leaves; // a power of two
    struct run *runs;
    rank *losers; // of each match; [0] is the winner of them all
};

static rank refilled_rank(struct merge *merge, size_t index)
{
    struct run *run = &merge->runs[index];
    while (run->at == run->end)
        if (!merge->refill(merge->context, index, run))
            return ENDED;
    return (rank)((__uint128_t)run->at->time_ns << 64 | index);
}

struct merge *merge_start(size_t runs, refill_run *refill, void *context)
{
    size_t leaves = 1;
    while (leaves < runs)
        leaves *= 2;
    struct merge *merge = allocate(1, sizeof *merge);
    *merge = (struct merge){refill, context, leaves, allocate(leaves, sizeof(struct run)),
                            allocate(leaves, sizeof(rank))};
    AUTO_FREE rank *winners = allocate(2 * leaves, sizeof *winners);
    for (size_t index = 0; index < leaves; index++)
        winners[leaves + index] = index < runs ? refilled_rank(merge, index) : ENDED;
    for (size_t match = leaves - 1; match; match--) {
        winners[match] = MIN(winners[2 * match], winners[2 * match + 1]);
        merge->losers[match] = MAX(winners[2 * match], winners[2 * match + 1]);
    }
    merge->losers[0] = winners[1];
    return merge;
}

size_t merge_next(struct merge *merge, struct event *out, size_t capacity)
{
    rank *losers = merge->losers, winner = losers[0];
    size_t count = 0;
    for (; count < capacity && winner != ENDED; count++) {
        size_t index = (uint64_t)winner;
        struct run *run = &merge->runs[index];
        out[count] = *run->at++;
        __builtin_prefetch(run->at + 8);
        winner = run->at < run->end ? (rank)((__uint128_t)run->at->time_ns << 64 | index)
                                    : refilled_rank(merge, index);
        for (size_t match = (merge->leaves + index) / 2; match; match /= 2) {
            rank other = losers[match], swap = -(rank)(other < winner) & (other ^ winner);
            losers[match] = other ^ swap;
            winner ^= swap;
        }
    }
    losers[0] = winner;
    return count;
}

void merge_free(struct merge **merge)
{
    if (*merge) {
        free((*merge)->runs);
        free((*merge)->losers);
    }
    free(STEAL(*merge));
}
