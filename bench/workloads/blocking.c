// A server that blocks after every request: on each core, two threads take turns, through semaphores. Prints
// the seconds that it took, and how often its threads blocked.
// usage: blocking REQUESTS STEPS_A_REQUEST
#include "bench/workloads/clock.h"

#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>

enum {
    CALL_DEPTH = 8
};

struct worker {
    pthread_t thread;
    sem_t turn;
    int core;
    struct worker *partner;
} __attribute__((aligned(128)));

static long requests, steps;

static __attribute__((noinline)) void serve(struct worker *worker, int depth)
{
    volatile unsigned long state[16] = {1};
    if (depth) {
        serve(worker, depth - 1);
    } else {
        sem_wait(&worker->turn);
        for (long step = 0; step < steps; step++)
            state[0] = state[0] * 6364136223846793005 + 1;
        sem_post(&worker->partner->turn);
    }
    state[1] = state[0];
}

static void *work(void *context)
{
    struct worker *worker = context;
    cpu_set_t core = {0};
    CPU_SET(worker->core, &core);
    sched_setaffinity(0, sizeof core, &core);
    sched_setscheduler(0, SCHED_BATCH, &(struct sched_param){0}); // so a waker goes on until it blocks
    for (long request = 0; request < requests; request++)
        serve(worker, CALL_DEPTH);
    return NULL;
}

int main(int count, char **words)
{
    static struct worker workers[2 * CPU_SETSIZE];
    if (count < 3)
        return EXIT_FAILURE;
    cpu_set_t allowed;
    sched_getaffinity(0, sizeof allowed, &allowed);
    int made = 0;
    for (int core = 0; core < CPU_SETSIZE; core++)
        for (int side = 0; side < 2 && CPU_ISSET(core, &allowed); side++, made++) {
            workers[made] = (struct worker){.core = core, .partner = &workers[made ^ 1]};
            sem_init(&workers[made].turn, 0, side);
        }
    requests = strtol(words[1], NULL, 10) / (made ?: 1);
    steps = strtol(words[2], NULL, 10);
    double start_s = now_s();
    for (int i = 0; i < made; i++)
        if (pthread_create(&workers[i].thread, NULL, work, &workers[i]))
            return EXIT_FAILURE;
    for (int i = 0; i < made; i++)
        pthread_join(workers[i].thread, NULL);
    double took_s = now_s() - start_s;
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    printf("took %f s, blocked %ld times\n", took_s, usage.ru_nvcsw);
    return EXIT_SUCCESS;
}
