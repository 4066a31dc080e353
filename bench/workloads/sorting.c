// Does nothing but compute: a thread for each core sorts numbers. Prints the seconds that it took, and for
// how many of them a thread was held up, on average. That figure varies far less with the machine's mood.
// usage: sorting ROUNDS
#include "bench/workloads/clock.h"

#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    NUMBERS = 20000,
    STEPS_BETWEEN_LOOKS = 128, // under a microsecond
};

#define LEAST_HOLD_UP_S 3e-6

static long rounds;
static _Atomic long all_held_up_ns;
static __thread double looked_s, held_up_s;

static inline void step(void)
{
    static __thread unsigned steps;
    if (++steps % STEPS_BETWEEN_LOOKS)
        return;
    double before_s = looked_s;
    looked_s = now_s();
    if (looked_s - before_s > LEAST_HOLD_UP_S)
        held_up_s += looked_s - before_s;
}

static int compare(const void *left, const void *right)
{
    step();
    return *(const int *)left - *(const int *)right;
}

static void *sort(void *memory)
{
    int *numbers = memory;
    unsigned seed = 1;
    looked_s = now_s();
    for (long round = 0; round < rounds; round++) {
        for (int i = 0; i < NUMBERS; i++, step())
            numbers[i] = rand_r(&seed);
        qsort(numbers, NUMBERS, sizeof *numbers, compare);
    }
    all_held_up_ns += (long)(held_up_s * 1e9);
    return NULL;
}

int main(int count, char **words)
{
    static pthread_t threads[CPU_SETSIZE];
    static int numbers[CPU_SETSIZE][NUMBERS];
    rounds = count > 1 ? strtol(words[1], NULL, 10) : 0;
    cpu_set_t allowed;
    sched_getaffinity(0, sizeof allowed, &allowed);
    double start_s = now_s();
    for (int i = 0; i < CPU_COUNT(&allowed); i++)
        if (pthread_create(&threads[i], NULL, sort, numbers[i]))
            return EXIT_FAILURE;
    for (int i = 0; i < CPU_COUNT(&allowed); i++)
        pthread_join(threads[i], NULL);
    printf("took %f s, held up %f s\n", now_s() - start_s,
           (double)all_held_up_ns / 1e9 / CPU_COUNT(&allowed));
    return EXIT_SUCCESS;
}
