// A tournament among the runs' first events: taking one replays only its own path, with no branch to
// mispredict. A player is one number, its event's time above its leaf's number, so a match is one comparison.
#include "formats/merge.h"

typedef unsigned __int128 player;

#define ENDED (~(player)0)

struct leaf {
    struct run run;
    size_t index; // as the caller knows it
};

struct merge {
    refill_run *refill;
    void *context;
    struct leaf *leaves;
    size_t leaf_count; // a power of two
    player *losers;    // of each match; [0] is the winner of them all
};

static bool has_event(const struct merge *merge, struct leaf *leaf)
{
    while (leaf->run.at == leaf->run.end)
        if (!merge->refill(merge->context, leaf->index, &leaf->run))
            return false;
    return true;
}

static inline player player_of(const struct merge *merge, size_t leaf)
{
    return (player)((uint64_t)merge->leaves[leaf].run.at->time_ns ^ (uint64_t)INT64_MIN) << 64 | leaf;
}

struct merge *merge_start(size_t runs, refill_run *refill, void *context)
{
    struct merge *merge = allocate(1, sizeof *merge);
    *merge = (struct merge){refill, context, allocate(runs, sizeof(struct leaf)), 1};
    size_t playing = 0;
    for (size_t index = 0; index < runs; index++) {
        struct leaf *leaf = &merge->leaves[playing];
        *leaf = (struct leaf){.index = index};
        playing += has_event(merge, leaf);
    }
    while (merge->leaf_count < playing)
        merge->leaf_count *= 2;
    size_t leaf_count = merge->leaf_count;
    merge->losers = allocate(leaf_count, sizeof *merge->losers);
    AUTO_FREE player *winners = allocate(2 * leaf_count, sizeof *winners);
    for (size_t leaf = 0; leaf < leaf_count; leaf++)
        winners[leaf_count + leaf] = leaf < playing ? player_of(merge, leaf) : ENDED;
    for (size_t match = leaf_count - 1; match; match--) {
        winners[match] = MIN(winners[2 * match], winners[2 * match + 1]);
        merge->losers[match] = MAX(winners[2 * match], winners[2 * match + 1]);
    }
    merge->losers[0] = winners[1];
    return merge;
}

size_t merge_next(struct merge *merge, struct event *restrict out, size_t capacity)
{
    const struct merge copy = *merge; // so that it stays in registers
    player winner = copy.losers[0];
    size_t count = 0;
    for (; count < capacity && winner != ENDED; count++) {
        size_t leaf = (size_t)winner;
        struct run *run = &copy.leaves[leaf].run;
        __builtin_prefetch(run->at + 16);
        out[count] = *run->at++;
        winner = run->at < run->end || has_event(merge, &copy.leaves[leaf]) ? player_of(&copy, leaf) : ENDED;
        for (size_t match = (copy.leaf_count + leaf) / 2; match; match /= 2) {
            player waiting = copy.losers[match];
            copy.losers[match] = MAX(waiting, winner);
            winner = MIN(waiting, winner);
        }
    }
    copy.losers[0] = winner;
    return count;
}

void merge_free(struct merge **merge)
{
    if (*merge) {
        free((*merge)->leaves);
        free((*merge)->losers);
    }
    free(STEAL(*merge));
}
