// usage: mishaps STEP VALUE... Takes the steps in order, so that a script can stage a fault at a known point.
#include <err.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    HOPS = 20
};

static long number(const char *text)
{
    return strtol(text, NULL, 10);
}

static pthread_t start(void *(*run)(void *), void *argument)
{
    pthread_t thread;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, 64 << 10);
    if (pthread_create(&thread, &attributes, run, argument) != 0)
        errx(1, "cannot start a thread");
    return thread;
}

static void take_name(char *name)
{
    pthread_setname_np(pthread_self(), name);
}

static void tell(char *path)
{
    FILE *file = fopen(path, "w");
    if (!file || fprintf(file, "%d\n", getpid()) < 0 || fclose(file) != 0)
        err(1, "%s", path);
}

static void await(char *path)
{
    while (access(path, F_OK) != 0)
        usleep(50000);
}

static void pin(char *core)
{
    cpu_set_t only;
    CPU_ZERO(&only);
    CPU_SET(number(core), &only);
    if (sched_setaffinity(0, sizeof only, &only) != 0)
        err(1, "core %s", core);
}

static void *hop_about(void *cores)
{
    char name[16];
    snprintf(name, sizeof name, "hop-%s", (char *)cores);
    take_name(name);
    for (int i = 0; i < HOPS; i++)
        pin(i % 2 ? cores : strchr(cores, '-') + 1);
    return NULL;
}

// The thread is born pinned, so its hops are its only cross-core switches.
static void hop(char *cores)
{
    pin(cores);
    pthread_join(start(hop_about, cores), NULL);
}

static void nap(char *count)
{
    for (long left = number(count); left > 0; left--)
        usleep(100);
}

static void nap_until(char *path)
{
    while (access(path, F_OK) != 0)
        usleep(100);
}

static int leave(void *unused)
{
    return unused != NULL;
}

// As vfork does: copying the address space 10,000 times would take the emulator minutes.
static void fork_many(char *count)
{
    static _Alignas(16) char stack[16 << 10];
    for (long left = number(count); left > 0; left--) {
        pid_t child =
            clone(leave, stack + sizeof stack, CLONE_VM | CLONE_VFORK | CLONE_FILES | SIGCHLD, NULL);
        if (child < 0 || waitpid(child, NULL, 0) != child)
            err(1, "cannot fork");
    }
}

static pthread_barrier_t gate;

static void *stand_by(void *unused)
{
    take_name("crowd");
    for (;;)
        pthread_barrier_wait(&gate);
    return unused;
}

static void gather(char *count)
{
    pthread_barrier_init(&gate, NULL, number(count) + 1);
    for (long left = number(count); left > 0; left--)
        start(stand_by, NULL);
    pthread_barrier_wait(&gate);
}

static void stir(char *times)
{
    for (long left = number(times); left > 0; left--)
        pthread_barrier_wait(&gate);
}

static void become_daemon(char *name)
{
    if (daemon(1, 0) != 0)
        err(1, "cannot become a daemon");
    take_name(name);
}

static void crash(char *signal_number)
{
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    raise(number(signal_number));
}

static const struct {
    const char *name;
    void (*take)(char *value);
} steps[] = {
    {"name", take_name},       // NAME
    {"tell", tell},            // FILE: writes its pid there
    {"await", await},          // FILE: until it exists
    {"pin", pin},              // CORE
    {"hop", hop},              // A-B: a new thread, hop-A-B, changes between the two cores 20 times
    {"nap", nap},              // COUNT
    {"nap-until", nap_until},  // FILE
    {"fork", fork_many},       // COUNT: children that exit at once
    {"gather", gather},        // COUNT: threads named crowd, which sleep
    {"stir", stir},            // TIMES: wakes them all
    {"daemon", become_daemon}, // NAME: goes on in a child with a session of its own
    {"crash", crash},          // SIGNAL
};

int main(int count, char **words)
{
    for (int at = 1; at + 1 < count; at += 2) {
        size_t step = 0;
        while (strcmp(steps[step].name, words[at]) != 0)
            if (++step == sizeof steps / sizeof *steps)
                errx(2, "there is no step '%s'", words[at]);
        steps[step].take(words[at + 1]);
    }
}
