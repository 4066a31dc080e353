// Does nothing but compute: a thread for each core sorts numbers. Prints the seconds that it took.
// usage: sorting ROUNDS
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum {
    NUMBERS = 20000
};

static long rounds;

static int compare(const void *left, const void *right)
{
    return *(const int *)left - *(const int *)right;
}

static void *sort(void *memory)
{
    int *numbers = memory;
    unsigned seed = 1;
    for (long round = 0; round < rounds; round++) {
        for (int i = 0; i < NUMBERS; i++)
            numbers[i] = rand_r(&seed);
        qsort(numbers, NUMBERS, sizeof *numbers, compare);
    }
    return NULL;
}

int main(int count, char **words)
{
    static pthread_t threads[CPU_SETSIZE];
    static int numbers[CPU_SETSIZE][NUMBERS];
    rounds = count > 1 ? strtol(words[1], NULL, 10) : 0;
    cpu_set_t allowed;
    sched_getaffinity(0, sizeof allowed, &allowed);
    struct timespec start, end;
    clock_gettime(CLOCK_MONOTONIC, &start);
    for (int i = 0; i < CPU_COUNT(&allowed); i++)
        if (pthread_create(&threads[i], NULL, sort, numbers[i]))
            return EXIT_FAILURE;
    for (int i = 0; i < CPU_COUNT(&allowed); i++)
        pthread_join(threads[i], NULL);
    clock_gettime(CLOCK_MONOTONIC, &end);
    printf("took %f s\n", (double)(end.tv_sec - start.tv_sec) + (double)(end.tv_nsec - start.tv_nsec) / 1e9);
    return EXIT_SUCCESS;
}
