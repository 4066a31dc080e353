// Blocks a known number of times on three locks: a global, a member of one, and one on the heap. It prints
// their addresses, then the kernel's count of its blocks while taking each. It also polls, with arguments
// that look like a futex's.
#include "burn.h"

#include <poll.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
    ROUNDS = 5,
    LOCKS = 3,
    LIKE_FUTEX_WAIT_BITSET = 9,
};

static pthread_mutex_t table = PTHREAD_MUTEX_INITIALIZER;
static struct {
    long counts[5];
    pthread_mutex_t lock;
} stats;
static pthread_mutex_t *locks[LOCKS] = {&table, &stats.lock};
static sem_t held, passed;
static pid_t waiter_tid;
static long blocks[LOCKS];

static long blocks_so_far(void)
{
    struct rusage usage;
    getrusage(RUSAGE_THREAD, &usage);
    return usage.ru_nvcsw;
}

static APART void take(pthread_mutex_t *lock)
{
    pthread_mutex_lock(lock);
    pthread_mutex_unlock(lock);
    NO_TAIL_CALL();
}

static APART void give(pthread_mutex_t *lock)
{
    pthread_mutex_unlock(lock);
    NO_TAIL_CALL();
}

static void *wait_for_each(void *unused)
{
    pthread_setname_np(pthread_self(), "waiter");
    waiter_tid = gettid();
    sem_post(&passed);
    for (int i = 0; i < ROUNDS * LOCKS; i++) {
        sem_wait(&held);
        long before = blocks_so_far();
        take(locks[i % LOCKS]);
        blocks[i % LOCKS] += blocks_so_far() - before;
        sem_post(&passed);
    }
    return unused;
}

// Until the other thread is asleep on this lock: the kernel then shows its system call's arguments.
static void await_waiter(const pthread_mutex_t *lock)
{
    char path[64], wanted[32], call[256] = "";
    snprintf(wanted, sizeof wanted, " %p ", (const void *)lock);
    snprintf(path, sizeof path, "/proc/self/task/%d/syscall", waiter_tid);
    while (!strstr(call, wanted)) {
        struct pollfd none[LIKE_FUTEX_WAIT_BITSET];
        memset(none, -1, sizeof none);
        poll(none, LIKE_FUTEX_WAIT_BITSET, 5);
        FILE *file = fopen(path, "r");
        if (!file || !fgets(call, sizeof call, file))
            exit(EXIT_FAILURE);
        fclose(file);
    }
}

int main(void)
{
    locks[2] = calloc(1, sizeof(pthread_mutex_t));
    pthread_t waiter;
    pthread_create(&waiter, NULL, wait_for_each, NULL);
    sem_wait(&passed);
    pthread_setname_np(pthread_self(), "holder");
    for (int i = 0; i < ROUNDS * LOCKS; i++) {
        pthread_mutex_lock(locks[i % LOCKS]);
        sem_post(&held);
        await_waiter(locks[i % LOCKS]);
        give(locks[i % LOCKS]);
        sem_wait(&passed);
    }
    BURN(20000000); // for the samples
    printf("%p %p %p\n%ld %ld %ld\n", (void *)locks[0], (void *)locks[1], (void *)locks[2], blocks[0],
           blocks[1], blocks[2]);
    return pthread_join(waiter, NULL);
}
