// ccviz's own threads, and the signals that end it.
#include "collector/own_threads.h"

#include "base/units.h"

#include <errno.h>
#include <sys/resource.h>
#include <time.h>

bool thread_start(pthread_t *thread, const char *name, void *(*body)(void *), void *context)
{
    sigset_t all, usual;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &usual);
    pthread_t started;
    int cause = pthread_create(&started, NULL, body, context);
    pthread_sigmask(SIG_SETMASK, &usual, NULL);
    if (!cause) {
        pthread_setname_np(started, name);
        *thread = started;
    }
    errno = cause;
    return !cause;
}

int64_t thread_cpu_ns(void)
{
    struct timespec used;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    return used.tv_sec * NS_PER_S + used.tv_nsec;
}

int thread_raise_priority(void)
{
    int before = getpriority(PRIO_PROCESS, 0);
    setpriority(PRIO_PROCESS, 0, PRIO_MIN);
    return before;
}

sigset_t ending_signals(void)
{
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGINT);
    sigaddset(&signals, SIGTERM);
    sigaddset(&signals, SIGQUIT);
    struct sigaction hangup;
    if (sigaction(SIGHUP, NULL, &hangup) == 0 && hangup.sa_handler != SIG_IGN)
        sigaddset(&signals, SIGHUP);
    return signals;
}
