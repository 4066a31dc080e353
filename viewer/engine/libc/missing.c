// What ccviz uses of glibc and wasi-libc lacks, and the work of base/parallel.h on the engine's one thread.
#include "base/parallel.h"

#include "viewer/engine/libc/missing.h"

#include <errno.h>

struct order {
    size_t size;
    int (*compare)(const void *, const void *, void *);
    void *context;
};

static void merge(const struct order *by, const char *from, char *to, size_t middle, size_t end)
{
    const char *left = from, *right = from + middle;
    for (char *next = to; next < to + end; next += by->size) {
        bool takes_left =
            right == from + end || (left < from + middle && by->compare(left, right, by->context) <= 0);
        const char **taken = takes_left ? &left : &right;
        memcpy(next, *taken, by->size);
        *taken += by->size;
    }
}

void stable_sort_with(void *items, size_t count, size_t size,
                      int (*compare)(const void *, const void *, void *), void *context)
{
    AUTO_FREE char *spare = allocate(count, size);
    char *from = items, *to = spare;
    size_t bytes = count * size;
    for (size_t run = size; run < bytes; run *= 2) {
        for (size_t at = 0; at < bytes; at += 2 * run)
            merge(&(struct order){size, compare, context}, from + at, to + at, MIN(run, bytes - at),
                  MIN(2 * run, bytes - at));
        char *merged = to;
        to = from;
        from = merged;
    }
    if (from != items)
        memcpy(items, from, bytes);
}

static int compare_plainly(const void *left, const void *right, void *context)
{
    int (**compare)(const void *, const void *) = context;
    return (*compare)(left, right);
}

void stable_sort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *))
{
    stable_sort_with(items, count, size, compare_plainly, &compare);
}

char *last_path_part(const char *path)
{
    char *slash = strrchr(path, '/');
    return slash ? slash + 1 : (char *)path;
}

char *realpath(const char *path, char *resolved)
{
    (void)path, (void)resolved;
    errno = ENOENT;
    return NULL;
}

unsigned parallel_jobs(void)
{
    return 1;
}

void parallel_for(size_t count, void (*work)(void *context, size_t index), void *context)
{
    for (size_t index = 0; index < count; index++)
        work(context, index);
}

struct pool *pool_start(size_t jobs)
{
    (void)jobs;
    return allocate(1, 1);
}

void pool_submit(struct pool *pool, struct task *task)
{
    (void)pool;
    task->run(task);
    task->done = true;
}

void pool_await(struct pool *pool, struct task *task)
{
    (void)pool, (void)task;
}

void pool_stop(struct pool **pool)
{
    free(STEAL(*pool));
}
