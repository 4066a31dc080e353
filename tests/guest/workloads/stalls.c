// Programs with one planted cause of slowness each, and some with none, for the tests of why, path and locks.
//     stalls SCENE...
// Each scene is a marked span of its name. Work is counted in the thread's own CPU time, and threads have
// cores of their own, so that a busy host stretches a scene without changing its cause.
#include "tests/guest/workloads/burn.h"

#include <ccviz/marks.h>
#include <poll.h>
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum {
    TEAM = 3,
    ROUNDS = 8,
    ITEMS = 25,
    QUEUE_LENGTH = 2,
    STALL_MS = 400,
};

pthread_mutex_t table = PTHREAD_MUTEX_INITIALIZER, journal = PTHREAD_MUTEX_INITIALIZER,
                counters = PTHREAD_MUTEX_INITIALIZER, config = PTHREAD_MUTEX_INITIALIZER,
                pool_lock = PTHREAD_MUTEX_INITIALIZER;
pthread_rwlock_t catalog = PTHREAD_RWLOCK_INITIALIZER;
static pthread_cond_t pool_work = PTHREAD_COND_INITIALIZER;
static pthread_barrier_t barrier;
static sem_t first_held, second_held;
static int jobs_given, pipe_ends[2], socket_ends[2];
static struct queue {
    sem_t filled, room;
} parsed, packed;

static long thread_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

#define WORK(ms)                                                  \
    for (long until_ = thread_ms() + (ms); thread_ms() < until_;) \
    BURN(100000)

#define SLEEP(ms) (usleep((ms)*1000), (void)0)

APART static void flush_journal(void)
{
    pthread_mutex_lock(&journal);
    sem_post(&first_held);
    SLEEP(STALL_MS);
    pthread_mutex_unlock(&journal);
    NO_TAIL_CALL();
}

APART static void reindex(void)
{
    sem_wait(&first_held);
    pthread_mutex_lock(&table);
    sem_post(&second_held);
    pthread_mutex_lock(&journal);
    pthread_mutex_unlock(&journal);
    pthread_mutex_unlock(&table);
    NO_TAIL_CALL();
}

APART static void lookup(void)
{
    CCVIZ_MARK_SCOPE("request");
    pthread_mutex_lock(&table);
    BURN(10000);
    pthread_mutex_unlock(&table);
}

static sem_t warmed_up;

static void janitor(void)
{
    sem_wait(&warmed_up);
    flush_journal();
}

static void serve(void)
{
    for (int i = 0; i < ITEMS; i++)
        lookup();
    sem_post(&warmed_up);
    sem_wait(&second_held);
    lookup();
}

// It is running when the hog, which shares its core, takes that away.
APART static void reload(void)
{
    pthread_mutex_lock(&config);
    sem_post(&second_held);
    sem_post(&first_held);
    WORK(2);
    pthread_mutex_unlock(&config);
    NO_TAIL_CALL();
}

static void hog(void)
{
    if (sched_setscheduler(0, SCHED_FIFO, &(struct sched_param){1}) < 0)
        abort();
    sem_post(&warmed_up);
    sem_wait(&first_held);
    WORK(STALL_MS);
}

static void owner(void)
{
    sem_wait(&warmed_up);
    reload();
}

APART static void read_config(void)
{
    sem_wait(&second_held);
    pthread_mutex_lock(&config);
    pthread_mutex_unlock(&config);
    NO_TAIL_CALL();
}

APART static void update_shared(void)
{
    for (int i = 0; i < ITEMS; i++) {
        pthread_mutex_lock(&counters);
        WORK(8);
        pthread_mutex_unlock(&counters);
        SLEEP(3);
    }
}

APART static void solve(long ms)
{
    WORK(ms);
}

APART static void merge(void)
{
    WORK(90);
}

static void solve_rounds(long ms, int merges)
{
    for (int i = 0; i < ROUNDS; i++) {
        solve(ms);
        pthread_barrier_wait(&barrier);
        if (merges > 0)
            merge();
        if (merges >= 0)
            pthread_barrier_wait(&barrier);
    }
}

// clang-format off
static void leader(void) { solve_rounds(40, 1); }
static void follower(void) { solve_rounds(60, 0); }
static void long_share(void) { solve_rounds(130, -1); }
static void short_share(void) { solve_rounds(30, -1); }
// clang-format on

APART static void stage(struct queue *from, long ms, struct queue *to)
{
    for (int i = 0; i < ITEMS; i++) {
        if (from) {
            sem_wait(&from->filled);
            sem_post(&from->room);
        }
        WORK(ms);
        if (to) {
            sem_wait(&to->room);
            sem_post(&to->filled);
        }
    }
}

// clang-format off
static void parse(void) { stage(NULL, 12, &parsed); }
static void compress(void) { stage(&parsed, 80, &packed); }
static void store(void) { stage(&packed, 12, NULL); }
// clang-format on

static void feed_pool(void)
{
    for (int i = 0; i < ROUNDS; i++) {
        SLEEP(i == ROUNDS / 2 ? STALL_MS : 10);
        pthread_mutex_lock(&pool_lock);
        jobs_given++;
        pthread_mutex_unlock(&pool_lock);
        pthread_cond_broadcast(&pool_work);
    }
}

static void idle_in_pool(void)
{
    pthread_mutex_lock(&pool_lock);
    while (jobs_given < ROUNDS)
        pthread_cond_wait(&pool_work, &pool_lock);
    pthread_mutex_unlock(&pool_lock);
}

static void read_one(int descriptor)
{
    char byte;
    if (read(descriptor, &byte, 1) != 1)
        abort();
}

static void write_one(int descriptor)
{
    if (write(descriptor, "", 1) != 1)
        abort();
}

// clang-format off
static void on_pipe(void) { sem_post(&warmed_up); read_one(pipe_ends[0]); }
static void on_socket(void) { sem_post(&warmed_up); read_one(socket_ends[0]); }
static void on_poll(void) { poll(NULL, 0, STALL_MS); }
// clang-format on

static void on_child(void)
{
    if (fork() == 0) {
        SLEEP(STALL_MS);
        _exit(0);
    }
    wait(NULL);
}

static void on_timer(void)
{
    sem_wait(&warmed_up);
    sem_wait(&warmed_up);
    SLEEP(STALL_MS);
    write_one(pipe_ends[1]);
    write_one(socket_ends[1]);
}

APART static void browse(void)
{
    sem_wait(&first_held);
    sem_post(&warmed_up);
    CCVIZ_MARK_SCOPE("browse");
    pthread_rwlock_rdlock(&catalog);
    pthread_rwlock_unlock(&catalog);
}

APART static void amend(void)
{
    sem_wait(&first_held);
    sem_post(&warmed_up);
    pthread_rwlock_wrlock(&catalog);
    pthread_rwlock_unlock(&catalog);
    NO_TAIL_CALL();
}

APART static void restock(void)
{
    pthread_rwlock_wrlock(&catalog);
    sem_post(&first_held);
    sem_post(&first_held);
    read_one(socket_ends[0]);
    pthread_rwlock_unlock(&catalog);
    NO_TAIL_CALL();
}

APART static void forward(void)
{
    read_one(pipe_ends[0]);
    write_one(socket_ends[1]);
    NO_TAIL_CALL();
}

APART static void run_job(void)
{
    sem_wait(&warmed_up);
    sem_wait(&warmed_up);
    if (fork() == 0) {
        pthread_setname_np(pthread_self(), "job");
        SLEEP(STALL_MS);
        _exit(0);
    }
    wait(NULL);
    write_one(pipe_ends[1]);
    NO_TAIL_CALL();
}

static const struct role {
    const char *scene, *name;
    void (*play)(void);
    int core;
} roles[] = {
    {"chain", "janitor", janitor, 2},       {"chain", "indexer", reindex, 4},
    {"chain", "worker-0", serve, 6},        {"inverted", "hog", hog, 2},
    {"inverted", "reader", read_config, 4}, {"inverted", "owner", owner, 2},
    {"hot", "worker-0", update_shared, 2},  {"hot", "worker-1", update_shared, 4},
    {"hot", "worker-2", update_shared, 6},  {"serial", "worker-0", leader, 2},
    {"serial", "worker-1", follower, 4},    {"serial", "worker-2", follower, 6},
    {"uneven", "worker-0", short_share, 2}, {"uneven", "worker-1", long_share, 4},
    {"uneven", "worker-2", short_share, 6}, {"pipeline", "parse", parse, 2},
    {"pipeline", "compress", compress, 4},  {"pipeline", "store", store, 6},
    {"idle", "feeder", feed_pool, 2},       {"idle", "pool-0", idle_in_pool, 4},
    {"idle", "pool-1", idle_in_pool, 6},    {"reasons", "pipe", on_pipe, 2},
    {"reasons", "network", on_socket, 3},   {"reasons", "poll", on_poll, 4},
    {"reasons", "child", on_child, 5},      {"reasons", "timer", on_timer, 6},
    {"relay", "browser", browse, 2},        {"relay", "stocker", restock, 3},
    {"relay", "proxy", forward, 4},         {"relay", "launcher", run_job, 5},
    {"relay", "editor", amend, 6},
};

enum {
    ROLES = sizeof roles / sizeof *roles
};

static void *play(void *argument)
{
    const struct role *role = argument;
    pthread_setname_np(pthread_self(), role->name);
    role->play();
    return NULL;
}

static void run_scene(const char *scene)
{
    CCVIZ_MARK_SCOPE(scene);
    pthread_t threads[ROLES];
    size_t count = 0;
    for (const struct role *role = roles; role < roles + ROLES; role++) {
        cpu_set_t cores;
        CPU_ZERO(&cores);
        CPU_SET(role->core, &cores);
        pthread_attr_t attributes;
        pthread_attr_init(&attributes);
        pthread_attr_setaffinity_np(&attributes, sizeof cores, &cores);
        if (strcmp(role->scene, scene) == 0 &&
            pthread_create(&threads[count++], &attributes, play, (void *)role) != 0)
            abort();
        pthread_attr_destroy(&attributes);
    }
    while (count)
        pthread_join(threads[--count], NULL);
}

int main(int count, char **words)
{
    sem_t *empty[] = {&first_held, &second_held, &warmed_up, &parsed.filled, &packed.filled};
    for (size_t i = 0; i < sizeof empty / sizeof *empty; i++)
        sem_init(empty[i], 0, 0);
    sem_init(&parsed.room, 0, QUEUE_LENGTH);
    sem_init(&packed.room, 0, QUEUE_LENGTH);
    pthread_barrier_init(&barrier, NULL, TEAM);
    if (pipe(pipe_ends) < 0 || socketpair(AF_UNIX, SOCK_STREAM, 0, socket_ends) < 0)
        return 1;
    for (int i = 1; i < count; i++)
        run_scene(words[i]);
    return 0;
}
