// Starts a program in two steps, so that it can be watched from its first instruction: the child is forked
// and waits, and on its release it execs.
#pragma once

#include "base/array.h"
#include "base/error.h"

#include <signal.h>
#include <sys/types.h>

enum {
    EXIT_OWN_FAILURE = 125,
    EXIT_CANNOT_RUN = 126,
    EXIT_NOT_FOUND = 127,
};

// Someone for root to act for. All zeros is the caller itself.
struct account {
    uid_t uid;
    gid_t gid;
    char *name, *home; // NULL for a uid that the machine does not list
    ARRAY(gid_t) groups;
};

// `user` is a name or a uid. With NULL it is whoever called sudo, if anyone did.
MUST_CHECK struct ccviz_error *account_find(struct account *account, const char *user);
void account_free(struct account *account);

#define AUTO_ACCOUNT AUTO(account_free)

struct launch_options {
    char *const *program;          // its words, ending in NULL
    const struct account *account; // may be NULL
    const sigset_t *signal_mask;   // NULL keeps the caller's
    // Runs in the child once it has changed user, and may make only async-signal-safe calls. May be NULL.
    void (*prepare)(void *context);
    void *context;
};

// All zeros has no child.
struct launch {
    pid_t pid;
    int channel; // to the child while it waits, else -1
    const char *name;
};

MUST_CHECK struct ccviz_error *launch_hold(struct launch *launch, const struct launch_options *options);

// The waiting child forks another in its place, as the caller's own child, and ends. So whatever was set up
// on the first, however slowly, holds for a process that is new. Not for a launch with `prepare`.
MUST_CHECK struct ccviz_error *launch_renew(struct launch *launch);

// Returns once the child has exec'ed. If it could not, it is reaped, and *status is what a shell would give.
MUST_CHECK struct ccviz_error *launch_release(struct launch *launch, int *status);

void launch_cancel(struct launch *launch); // ends and reaps a child that still waits, and no other

#define AUTO_LAUNCH AUTO(launch_cancel)

int shell_status(int wait_status); // the exit status, or 128 plus the signal

// The words as one line that a shell would split into the same words.
NEVER_NULL char *shell_quoted(char *const *words);
