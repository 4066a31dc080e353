// usage: shares ROUNDS. A thread spends 50%, 30% and 20% of its time in three functions, the second of them
// called back by qsort.
#include "burn.h"

#include <pthread.h>
#include <stdlib.h>

enum {
    TENTH = 500000
};

// Aligned alike, so that their loops run equally fast.
#define SHARE APART __attribute__((aligned(256)))

static SHARE void half(void)
{
    BURN(5 * TENTH);
}

static SHARE int compare_slowly(const void *left, const void *right)
{
    BURN(3 * TENTH);
    return *(const int *)left - *(const int *)right;
}

static SHARE void fifth(void)
{
    BURN(2 * TENTH);
}

static APART void *work(void *rounds)
{
    for (long round = 0; round < *(long *)rounds; round++) {
        int pair[] = {2, 1};
        half();
        qsort(pair, 2, sizeof *pair, compare_slowly);
        fifth();
    }
    return NULL;
}

int main(int count, char **words)
{
    long rounds = count > 1 ? strtol(words[1], NULL, 10) : 100;
    pthread_t thread;
    return pthread_create(&thread, NULL, work, &rounds) || pthread_join(thread, NULL);
}
