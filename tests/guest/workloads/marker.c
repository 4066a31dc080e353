// Makes a known number of spans, on threads that are pinned to cores 1, 2 and so on. Thread N names its
// spans by the first 13 * N - 1 letters of the alphabet, repeated. With a FILE, it says "ready" and makes a
// moment every millisecond until that file is there.
// usage: marker THREADS SPANS [FILE]
#include <ccviz/marks.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    MOST_THREADS = 7,
    LETTERS_A_THREAD = 13,
    SPANS_A_BURST = 1000,
};

static long spans;

static void *mark(void *number)
{
    int core = *(int *)number;
    char name[MOST_THREADS * LETTERS_A_THREAD + 1] = "", thread[16];
    for (int i = 0; i < core * LETTERS_A_THREAD - 1; i++)
        name[i] = (char)('a' + i % 26);
    cpu_set_t cores;
    CPU_ZERO(&cores);
    CPU_SET(core, &cores);
    sched_setaffinity(0, sizeof cores, &cores);
    snprintf(thread, sizeof thread, "marker-%d", core);
    pthread_setname_np(pthread_self(), thread);
    for (long i = 1; i <= spans; i++) {
        CCVIZ_MARK_SCOPE(name);
        if (i % SPANS_A_BURST == 0)
            usleep(5000);
    }
    return NULL;
}

int main(int count, char **words)
{
    if (count < 3)
        return EXIT_FAILURE;
    int thread_count = (int)strtol(words[1], NULL, 10), numbers[MOST_THREADS];
    spans = strtol(words[2], NULL, 10);
    if (count > 3 && (puts("ready") < 0 || fflush(stdout)))
        return EXIT_FAILURE;
    for (; count > 3 && access(words[3], F_OK) != 0; usleep(1000))
        ccviz_mark("waiting");
    pthread_t threads[MOST_THREADS];
    for (int i = 0; i < thread_count && i < MOST_THREADS; i++) {
        numbers[i] = i + 1;
        pthread_create(&threads[i], NULL, mark, &numbers[i]);
    }
    for (int i = 0; i < thread_count && i < MOST_THREADS; i++)
        pthread_join(threads[i], NULL);
    puts("done");
}
