// Makes a million marks a second, or as many as it can, on two threads and in bursts of a thousand. Prints
// the seconds that it took, and what a mark took: the mean, and in the median burst. usage: marking MARKS
#include "bench/workloads/clock.h"

#include <ccviz/marks.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    THREADS = 2,
    MARKS_A_BURST = 1000,
    MARKS_A_SECOND = 1000000,
    MOST_BURSTS = 1 << 16,
};

static long bursts; // of each thread
static double start_s, burst_s[MOST_BURSTS];

static void *mark(void *times)
{
    for (long burst = 0; burst < bursts; burst++) {
        double early_s = start_s + (double)burst * THREADS * MARKS_A_BURST / MARKS_A_SECOND - now_s();
        if (early_s > 0)
            usleep((unsigned)(early_s * 1e6));
        double before_s = now_s();
        for (int i = 0; i < MARKS_A_BURST / 2; i++) {
            ccviz_mark_begin("request");
            ccviz_mark_end("request");
        }
        ((double *)times)[burst] = now_s() - before_s;
    }
    return NULL;
}

static int by_value(const void *left, const void *right)
{
    return (*(const double *)left > *(const double *)right) -
           (*(const double *)left < *(const double *)right);
}

int main(int count, char **words)
{
    bursts = count > 1 ? strtol(words[1], NULL, 10) / THREADS / MARKS_A_BURST : 0;
    if (bursts < 1 || bursts * THREADS > MOST_BURSTS)
        return EXIT_FAILURE;
    pthread_t threads[THREADS];
    start_s = now_s();
    for (int i = 0; i < THREADS; i++)
        if (pthread_create(&threads[i], NULL, mark, burst_s + i * bursts))
            return EXIT_FAILURE;
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    double took_s = now_s() - start_s, sum_s = 0;
    qsort(burst_s, bursts * THREADS, sizeof *burst_s, by_value);
    for (long i = 0; i < bursts * THREADS; i++)
        sum_s += burst_s[i];
    printf("took %f s, mean %f ns, median %f ns\n", took_s,
           sum_s * 1e9 / (double)(bursts * THREADS * MARKS_A_BURST),
           burst_s[bursts * THREADS / 2] * 1e9 / MARKS_A_BURST);
    return EXIT_SUCCESS;
}
