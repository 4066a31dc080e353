// The processes of a trial: starting them, taking their output, timing their end, and leaving none behind.
// While it is open the caller adopts orphans, reaps every child, and gets no signal to end: `signal` says so.
#pragma once

#include "base/buffer.h"
#include "collector/launch.h"
#include "collector/process_tree.h"

#include <signal.h>

struct job {
    struct launch launch;
    int pipe;             // its standard output and error, or -1
    struct buffer output; // the last megabytes
    int64_t start_ns, end_ns;
    bool ended;
    int status; // as wait gives it
};

enum {
    JOB_PROGRAM,
    JOB_LOAD,
    JOB_COUNT,
};

struct supervisor {
    struct job jobs[JOB_COUNT];
    int signal;  // the one that asked to end, or 0
    int signals; // a signalfd
    sigset_t usual_signals;
    struct process_tree strangers; // children that the caller had before, which are left alone
};

MUST_CHECK struct ccviz_error *supervisor_open(struct supervisor *supervisor);
void supervisor_close(struct supervisor *supervisor);

// The job has no terminal and no input, and waits to exec until it is released.
MUST_CHECK struct ccviz_error *supervisor_spawn(struct supervisor *supervisor, struct job *job,
                                                char *const *program, const struct account *account);
MUST_CHECK struct ccviz_error *job_release(struct job *job);

NEVER_NULL char *job_last_words(const struct job *job); // which most often say what went wrong
MUST_CHECK struct ccviz_error *job_check(const struct job *job,
                                         const char *who); // fails where it ended badly

// Until the job ends, the program fails, a signal comes or the deadline passes.
void supervisor_await(struct supervisor *supervisor, const struct job *job, int64_t deadline_ns);

// Asks every descendant to end, and after a while makes it.
void supervisor_end_all(struct supervisor *supervisor);
void supervisor_forget_jobs(struct supervisor *supervisor);
