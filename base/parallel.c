// A small pool of threads that the waiting caller helps.
#include "base/parallel.h"

#include "base/array.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <unistd.h>

enum {
    MOST_JOBS = 64
};

struct pool {
    pthread_mutex_t lock;
    pthread_cond_t submitted, finished;
    struct task *first, *last;
    bool stopping;
    ARRAY(pthread_t) workers;
};

unsigned parallel_jobs(void)
{
    const char *asked = getenv("CCVIZ_JOBS");
    long jobs = asked ? strtol(asked, NULL, 10) : 0;
    cpu_set_t allowed;
    if (jobs <= 0)
        jobs = sched_getaffinity(0, sizeof allowed, &allowed) ? sysconf(_SC_NPROCESSORS_ONLN)
                                                              : CPU_COUNT(&allowed);
    return CLAMP_TO(jobs, 1, MOST_JOBS);
}

// Called, and returns, with the lock held.
static void run_first(struct pool *pool)
{
    struct task *task = pool->first;
    pool->first = task->next;
    pthread_mutex_unlock(&pool->lock);
    task->run(task);
    pthread_mutex_lock(&pool->lock);
    task->done = true;
    pthread_cond_broadcast(&pool->finished);
}

static void *serve(void *context)
{
    struct pool *pool = context;
    pthread_mutex_lock(&pool->lock);
    while (!pool->stopping) {
        if (pool->first)
            run_first(pool);
        else
            pthread_cond_wait(&pool->submitted, &pool->lock);
    }
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

struct pool *pool_start(size_t jobs)
{
    struct pool *pool = allocate(1, sizeof *pool);
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->submitted, NULL);
    pthread_cond_init(&pool->finished, NULL);
    // Where no thread can be had, pool_await does the work.
    pthread_t worker;
    for (; jobs > 1 && pthread_create(&worker, NULL, serve, pool) == 0; jobs--)
        array_push(&pool->workers, worker);
    return pool;
}

void pool_submit(struct pool *pool, struct task *task)
{
    pthread_mutex_lock(&pool->lock);
    task->done = false;
    task->next = NULL;
    *(pool->first ? &pool->last->next : &pool->first) = task;
    pool->last = task;
    pthread_mutex_unlock(&pool->lock);
    pthread_cond_signal(&pool->submitted);
}

void pool_await(struct pool *pool, struct task *task)
{
    pthread_mutex_lock(&pool->lock);
    while (!task->done) {
        if (pool->first)
            run_first(pool);
        else
            pthread_cond_wait(&pool->finished, &pool->lock);
    }
    pthread_mutex_unlock(&pool->lock);
}

void pool_stop(struct pool **pool)
{
    AUTO_FREE struct pool *stopped = STEAL(*pool);
    if (!stopped)
        return;
    pthread_mutex_lock(&stopped->lock);
    stopped->stopping = true;
    pthread_mutex_unlock(&stopped->lock);
    pthread_cond_broadcast(&stopped->submitted);
    array_each (worker, &stopped->workers)
        pthread_join(*worker, NULL);
    array_free(&stopped->workers);
}

struct loop {
    void (*work)(void *context, size_t index);
    void *context;
    size_t count;
    atomic_size_t next;
};

struct loop_task {
    struct task task;
    struct loop *loop;
};

static void run_loop(struct task *task)
{
    struct loop *loop = ((struct loop_task *)task)->loop;
    for (size_t index; (index = atomic_fetch_add(&loop->next, 1)) < loop->count;)
        loop->work(loop->context, index);
}

void parallel_for(size_t count, void (*work)(void *context, size_t index), void *context)
{
    struct loop loop = {work, context, count};
    struct loop_task tasks[MOST_JOBS];
    size_t jobs = MIN(parallel_jobs(), count);
    AUTO(pool_stop) struct pool *pool = pool_start(jobs);
    for (size_t i = 0; i < jobs; i++) {
        tasks[i] = (struct loop_task){{run_loop}, &loop};
        pool_submit(pool, &tasks[i].task);
    }
    for (size_t i = 0; i < jobs; i++)
        pool_await(pool, &tasks[i].task);
}
