// ccviz's own threads, and the signals that end it.
#pragma once

#include "base/memory.h"

#include <pthread.h>
#include <signal.h>

// The thread takes no signals. False, with errno set and *thread untouched, where it cannot be started.
MUST_CHECK bool thread_start(pthread_t *thread, const char *name, void *(*body)(void *), void *context);

int64_t thread_cpu_ns(void); // the caller's

// Lets the caller run ahead of a busy target, where it may. Gives the nice value that it had.
int thread_raise_priority(void);

// SIGINT, SIGTERM and SIGQUIT; and SIGHUP unless it is ignored, as under nohup.
sigset_t ending_signals(void);
