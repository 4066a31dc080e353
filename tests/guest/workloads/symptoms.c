// Threads that show one scheduling symptom or another, for the tests of distances and insights.
//     symptoms SPAN NAME:DOES:CORES...
// Hopping and serving threads print SPAN NAME STEPS MS: what they did, by their own count and clock.
// There is a thread for each word, and a marked span over them. CORES is like 2, 0-7 or, to hop between, 3/7.
#include <ccviz/marks.h>
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
    RUN_MS = 800,
    SAMPLED_MS = 300,
    HOPS = 100,
    MOST_THREADS = 32,
};

struct actor {
    char name[16], does[16];
    unsigned first_core, last_core;
    pthread_t thread;
};

static int64_t start_ms;
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_spinlock_t spinlock;
static sem_t ping, pong;
static _Atomic int rally_over;
static unsigned rallies;

static int64_t now_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static void compute(unsigned rounds)
{
    for (volatile unsigned i = 0; i < rounds; i++) {
    }
}

static cpu_set_t cores_between(unsigned first, unsigned last)
{
    cpu_set_t cores;
    CPU_ZERO(&cores);
    for (unsigned core = first; core <= last; core++)
        CPU_SET(core, &cores);
    return cores;
}

static void hop(const struct actor *actor)
{
    for (unsigned i = 0; i < HOPS; i++) {
        compute(100000);
        unsigned core = i % 2 ? actor->first_core : actor->last_core;
        cpu_set_t cores = cores_between(core, core);
        if (sched_setaffinity(0, sizeof cores, &cores) < 0)
            abort();
    }
}

static void work(void)
{
    compute(100000);
}

static void work_late(void)
{
    if (now_ms() - start_ms < RUN_MS / 2)
        nanosleep(&(struct timespec){.tv_nsec = RUN_MS / 2 * 1000000L}, NULL);
    work();
}

static void lock_often(void)
{
    for (unsigned i = 0; i < 1000; i++) {
        pthread_mutex_lock(&mutex);
        pthread_mutex_unlock(&mutex);
    }
}

static void allocate_often(void)
{
    for (unsigned i = 0; i < 1000; i++) {
        void *volatile block = malloc(2000 + i % 512);
        free(block);
    }
}

static void spin_for_lock(void)
{
    pthread_spin_lock(&spinlock);
    compute(100000);
    pthread_spin_unlock(&spinlock);
}

static void serve(void)
{
    sem_post(&ping);
    sem_wait(&pong);
    rallies++;
}

static void answer(void)
{
    for (; !rally_over; sem_post(&pong))
        sem_wait(&ping);
}

static const struct habit {
    const char *name;
    void (*step)(void);
    unsigned least_ms; // in which it must have run, so that a starved emulator still gives enough samples
} habits[] = {
    {"work", work, 0},
    {"late", work_late, 0},
    {"serve", serve, 0},
    {"answer", answer, 0},
    {"lock", lock_often, SAMPLED_MS},
    {"allocate", allocate_often, SAMPLED_MS},
    {"spin", spin_for_lock, SAMPLED_MS / 2},
};

static void repeat(const struct habit *habit)
{
    unsigned ran_ms = 0;
    for (int64_t before_ms = now_ms(); before_ms - start_ms < RUN_MS || ran_ms < habit->least_ms;) {
        habit->step();
        int64_t after_ms = now_ms();
        ran_ms += after_ms > before_ms;
        before_ms = after_ms;
    }
}

static void *act(void *argument)
{
    const struct actor *actor = argument;
    pthread_setname_np(pthread_self(), actor->name);
    if (strcmp(actor->does, "hop") == 0)
        hop(actor);
    for (size_t i = 0; i < sizeof habits / sizeof *habits; i++)
        if (strcmp(actor->does, habits[i].name) == 0)
            repeat(&habits[i]);
    if (strcmp(actor->does, "serve") == 0) {
        rally_over = 1;
        sem_post(&ping);
    }
    return NULL;
}

static int start(struct actor *actor, char *word)
{
    const char *name = strsep(&word, ":"), *does = strsep(&word, ":");
    if (!word)
        return -1;
    snprintf(actor->name, sizeof actor->name, "%s", name);
    snprintf(actor->does, sizeof actor->does, "%s", does);
    actor->first_core = strtoul(word, &word, 10);
    actor->last_core = *word ? strtoul(word + 1, NULL, 10) : actor->first_core;
    cpu_set_t cores = cores_between(actor->first_core, *word == '-' ? actor->last_core : actor->first_core);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setaffinity_np(&attributes, sizeof cores, &cores);
    return pthread_create(&actor->thread, &attributes, act, actor);
}

int main(int count, char **words)
{
    static struct actor actors[MOST_THREADS];
    pthread_spin_init(&spinlock, 0);
    sem_init(&ping, 0, 0);
    sem_init(&pong, 0, 0);
    if (count < 3)
        return 1;
    CCVIZ_MARK_SCOPE(words[1]);
    start_ms = now_ms();
    for (int i = 2; i < count; i++)
        if (i >= MOST_THREADS || start(&actors[i], words[i]) != 0)
            return 1;
    for (int i = 2; i < count; i++)
        pthread_join(actors[i].thread, NULL);
    for (int i = 2; i < count; i++)
        if (strcmp(actors[i].does, "hop") == 0 || strcmp(actors[i].does, "serve") == 0)
            printf("%s %s %u %ld\n", words[1], actors[i].name, rallies ?: HOPS, (long)(now_ms() - start_ms));
    return 0;
}
