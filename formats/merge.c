// A tournament among the runs' first events: taking one replays only its own path, with no branch to
// mispredict.
#include "formats/merge.h"

#define ENDED (INT64_MAX - 1)

// A run, and the time of its first event.
struct player {
    int64_t time_ns;
    size_t leaf;
};

struct leaf {
    struct run run;
    size_t index; // as the caller knows it
};

struct merge {
    refill_run *refill;
    void *context;
    size_t leaf_count; // a power of two
    struct leaf *leaves;
    struct player *losers; // of each match; [0] is the winner of them all
};

static int64_t refilled_time_ns(struct merge *merge, struct leaf *leaf)
{
    while (leaf->run.at == leaf->run.end)
        if (!merge->refill(merge->context, leaf->index, &leaf->run))
            return ENDED;
    return MIN(leaf->run.at->time_ns, ENDED - 1);
}

struct merge *merge_start(size_t runs, refill_run *refill, void *context)
{
    struct merge *merge = allocate(1, sizeof *merge);
    *merge = (struct merge){refill, context, 1, allocate(runs, sizeof(struct leaf))};
    size_t playing = 0;
    for (size_t index = 0; index < runs; index++) {
        merge->leaves[playing] = (struct leaf){.index = index};
        playing += refilled_time_ns(merge, &merge->leaves[playing]) != ENDED;
    }
    while (merge->leaf_count < playing)
        merge->leaf_count *= 2;
    merge->losers = allocate(merge->leaf_count, sizeof *merge->losers);
    AUTO_FREE struct player *winners = allocate(2 * merge->leaf_count, sizeof *winners);
    for (size_t leaf = 0; leaf < merge->leaf_count; leaf++)
        winners[merge->leaf_count + leaf] =
            (struct player){leaf < playing ? refilled_time_ns(merge, &merge->leaves[leaf]) : ENDED, leaf};
    for (size_t match = merge->leaf_count - 1; match; match--) {
        bool right_wins = winners[2 * match + 1].time_ns < winners[2 * match].time_ns;
        winners[match] = winners[2 * match + right_wins];
        merge->losers[match] = winners[2 * match + !right_wins];
    }
    merge->losers[0] = winners[1];
    return merge;
}

size_t merge_next(struct merge *merge, struct event *restrict out, size_t capacity)
{
    struct player *losers = merge->losers;
    struct leaf *leaves = merge->leaves;
    int64_t time_ns = losers[0].time_ns;
    size_t winner = losers[0].leaf, leaf_count = merge->leaf_count, count = 0;
    for (; count < capacity && time_ns != ENDED; count++) {
        struct leaf *leaf = &leaves[winner];
        const struct event *event = leaf->run.at++;
        out[count] = *event;
        __builtin_prefetch(event + 8);
        time_ns =
            event + 1 < leaf->run.end ? MIN(event[1].time_ns, ENDED - 1) : refilled_time_ns(merge, leaf);
        for (size_t from = leaf_count + winner; from > 1; from /= 2) {
            // The waiting player came from the other side, so it wins a tie if this one comes from the right.
            struct player *waiting = &losers[from / 2];
            int64_t other_ns = waiting->time_ns;
            size_t swap = -(size_t)(other_ns < time_ns + (int64_t)(from & 1)) & (waiting->leaf ^ winner);
            waiting->time_ns = MAX(other_ns, time_ns);
            waiting->leaf ^= swap;
            time_ns = MIN(other_ns, time_ns);
            winner ^= swap;
        }
    }
    losers[0] = (struct player){time_ns, winner};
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
