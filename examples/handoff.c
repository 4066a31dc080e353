// Two threads that hand each request back and forth, as a front end and a back end do. They never run at
// once, so on one core they spare the wake-up of another. docs/affinity.md follows it from a trace to a
// placement.
//
//     handoff [REQUESTS [COUNT_FILE]]
//
// It prints its throughput at the end. 0 requests is without end. COUNT_FILE always holds the number done so
// far.
#include <ccviz/marks.h>
#include <fcntl.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

enum {
    MESSAGE_WORDS = 512,
    COUNT_EVERY = 64,
};

static sem_t asked, answered;
static volatile unsigned long message[MESSAGE_WORDS];

static void rewrite_message(void)
{
    for (size_t i = 0; i < MESSAGE_WORDS; i++)
        message[i] = message[i] * 31 + i;
}

static void await(sem_t *turn)
{
    while (sem_wait(turn) != 0)
        continue;
}

static void *answer_requests(void *unused)
{
    (void)unused;
    pthread_setname_np(pthread_self(), "backend");
    for (;;) {
        await(&asked);
        rewrite_message();
        sem_post(&answered);
    }
    return NULL;
}

static double now_s(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

int main(int count, char **words)
{
    long requests = count > 1 ? strtol(words[1], NULL, 10) : 100000;
    int count_file = count > 2 ? open(words[2], O_WRONLY | O_CREAT | O_TRUNC, 0666) : -1;
    if (count > 2 && count_file < 0) {
        perror(words[2]);
        return EXIT_FAILURE;
    }
    sem_init(&asked, 0, 0);
    sem_init(&answered, 0, 0);
    pthread_setname_np(pthread_self(), "frontend");
    pthread_create(&(pthread_t){0}, NULL, answer_requests, NULL);

    double start_s = now_s();
    for (long done = 0; !requests || done < requests; done++) {
        CCVIZ_MARK_SCOPE("request");
        rewrite_message();
        sem_post(&asked);
        await(&answered);
        if (count_file >= 0 && done % COUNT_EVERY == 0 && lseek(count_file, 0, SEEK_SET) == 0)
            dprintf(count_file, "%ld\n", done);
    }
    printf("throughput: %.0f requests/s\n", (double)requests / (now_s() - start_s));
    return EXIT_SUCCESS;
}
