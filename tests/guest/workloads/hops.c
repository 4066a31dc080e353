// Threads whose moves are known, and the kernel's own count of their switches.
//
//     hops N    on each SIGUSR1, plays a round of N steps; on SIGUSR2, exits with 7
//
// At first and after each round, once all threads sleep, it prints "ROUND NAME TID SWITCHES" for each, and
// then "done ROUND".
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    ANY_CORE = -1
};

static struct player {
    const char *name;
    int cores[2]; // it starts on the first, and each step takes it to the other
    pid_t tid;
    sem_t go;
} players[] = {
    {.name = "hopper", .cores = {0, 4}},
    {.name = "pinned", .cores = {5, 5}},
    {.name = "free-1", .cores = {ANY_CORE, ANY_CORE}},
    {.name = "free-2", .cores = {ANY_CORE, ANY_CORE}},
};

#define each_player(player) \
    for (struct player *player = players; player < players + sizeof players / sizeof *players; player++)

static long steps;
static sem_t rested;
static cpu_set_t usual_cores;

static void move_to(int core)
{
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(core == ANY_CORE ? 0 : core, &one);
    if (sched_setaffinity(0, sizeof one, core == ANY_CORE ? &usual_cores : &one) < 0)
        abort();
}

static _Noreturn void *play(void *context)
{
    struct player *player = context;
    player->tid = gettid();
    pthread_setname_np(pthread_self(), player->name);
    for (long step = 0;;) {
        sem_post(&rested);
        sem_wait(&player->go);
        for (long last = step + steps; step < last; usleep(500))
            if (player->cores[++step % 2] != ANY_CORE)
                move_to(player->cores[step % 2]);
    }
}

// The sum of the numbers that follow `label` in one of the thread's files.
static long read_number(pid_t tid, const char *file, const char *label)
{
    char line[256];
    snprintf(line, sizeof line, "/proc/self/task/%d/%s", tid, file);
    FILE *lines = fopen(line, "r");
    if (!lines)
        abort();
    long sum = 0;
    for (const char *at; fgets(line, sizeof line, lines);)
        sum += (at = strstr(line, label)) ? strtol(at + strlen(label), NULL, 10) : 0;
    fclose(lines);
    return sum;
}

static void report(int round)
{
    each_player(player) sem_wait(&rested);
    each_player(player)
    {
        while (read_number(player->tid, "syscall", "") != SYS_futex) // told only once it has left its core
            usleep(1000);
        printf("%d %s %d %ld\n", round, player->name, player->tid,
               read_number(player->tid, "status", "ctxt_switches:"));
    }
    printf("done %d\n", round);
    fflush(stdout);
}

int main(int count, char **words)
{
    steps = count > 1 ? strtol(words[1], NULL, 10) : 1;
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGUSR1);
    sigaddset(&signals, SIGUSR2);
    sigprocmask(SIG_BLOCK, &signals, NULL);
    sem_init(&rested, 0, 0);
    sched_getaffinity(0, sizeof usual_cores, &usual_cores);
    printf("pid %d uid %d\n", getpid(), getuid());
    each_player(player)
    {
        sem_init(&player->go, 0, 0);
        move_to(player->cores[0]); // so that it is born there
        pthread_create(&(pthread_t){0}, NULL, play, player);
    }
    report(0);
    for (int round = 1, signal; sigwait(&signals, &signal) == 0 && signal == SIGUSR1; round++) {
        each_player(player) sem_post(&player->go);
        report(round);
    }
    return 7;
}
