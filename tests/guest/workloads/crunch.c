// Four threads, worker-1 to worker-4, that each use a set amount of CPU time: on one core they take four
// times as long as on four, however fast the machine is.
//
//     crunch MILLISECONDS [one-core] [stay]
//
// With one-core each pins itself to the last core that it may use. When all have worked it prints the cores
// that any of them may then use, and how many those are. With stay they then sleep for good.
#include <pthread.h>
#include <sched.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum {
    WORKERS = 4
};

static double work_ms;
static bool one_core, stay;
static pthread_barrier_t done;
static cpu_set_t given, reached;
static pthread_mutex_t reached_lock = PTHREAD_MUTEX_INITIALIZER;

static double cpu_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static void pin_to_last_core(void)
{
    int last = CPU_SETSIZE - 1;
    while (!CPU_ISSET(last, &given))
        last--;
    cpu_set_t cores = {0};
    CPU_SET(last, &cores);
    sched_setaffinity(0, sizeof cores, &cores);
}

static void note_cores(void)
{
    cpu_set_t cores;
    sched_getaffinity(0, sizeof cores, &cores);
    pthread_mutex_lock(&reached_lock);
    CPU_OR(&reached, &reached, &cores);
    pthread_mutex_unlock(&reached_lock);
}

static void print_cores(void)
{
    printf("%d cores:", CPU_COUNT(&reached));
    for (int core = 0; core < CPU_SETSIZE; core++)
        if (CPU_ISSET(core, &reached))
            printf(" %d", core);
    printf("\n");
    fflush(stdout);
}

static void *work(void *name)
{
    pthread_setname_np(pthread_self(), name);
    if (one_core)
        pin_to_last_core();
    while (cpu_ms() < work_ms)
        for (volatile int i = 0; i < 100000; i++) {
        }
    note_cores();
    pthread_barrier_wait(&done);
    if (stay)
        pause();
    return NULL;
}

int main(int count, char **words)
{
    static char names[WORKERS][16];
    pthread_t workers[WORKERS];
    work_ms = count > 1 ? strtod(words[1], NULL) : 100;
    for (int i = 2; i < count; i++) {
        one_core |= strcmp(words[i], "one-core") == 0;
        stay |= strcmp(words[i], "stay") == 0;
    }
    sched_getaffinity(0, sizeof given, &given);
    pthread_barrier_init(&done, NULL, WORKERS + 1);
    for (int i = 0; i < WORKERS; i++) {
        snprintf(names[i], sizeof names[i], "worker-%d", i + 1);
        pthread_create(&workers[i], NULL, work, names[i]);
    }
    pthread_barrier_wait(&done);
    print_cores();
    for (int i = 0; i < WORKERS; i++)
        pthread_join(workers[i], NULL);
    return 0;
}
