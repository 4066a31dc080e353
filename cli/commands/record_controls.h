// What steers a recording from outside: signals, keys, and the ends of children. A thread of its own waits
// for them.
#pragma once

#include "collector/record.h"

#include <signal.h>
#include <termios.h>

// The program that ccviz launched. All zeros is none.
struct child {
    const char *name;
    pid_t pid;
    bool is_alone; // so any other child is one that it left behind
    int64_t start_ns, end_ns;
    int status;
    _Atomic bool ended;
};

static inline bool child_is_running(const struct child *child)
{
    return child->pid && !child->ended;
}

// All zeros is stopped.
struct controls {
    bool is_started;
    pthread_mutex_t lock; // over `recorder`
    struct recorder *recorder;
    struct child child;
    bool interrupted;
    int signals, quit;
    bool has_keys;
    struct termios usual_terminal;
    pthread_t thread;
};

// Call it before any thread is made: from then on those signals wait for the controls. Gives the mask before.
sigset_t controls_block_signals(void);

// `child` may be NULL. Keys are read only where there is no child to want the terminal.
MUST_CHECK struct ccviz_error *controls_start(struct controls *controls, struct recorder *recorder,
                                              const struct child *child);
void controls_release_recorder(struct controls *controls); // so that it can be closed while the child runs on

// Where there is a child, this waits for its end.
void controls_stop(struct controls *controls);
